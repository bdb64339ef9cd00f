PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint docs proofs bench

run: .venv/has-package
	@$(BIN)/cvxsvm

test: .venv/has-test
	$(BIN)/pytest

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: .venv/has-docs
	$(BIN)/sphinx-build -W --keep-going -b html docs docs/_build/html

proofs:
	$(MAKE) -C proofs

bench: .venv/has-bench
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/crossover.py
	$(BIN)/python benchmarks/accuracy.py

.venv/has-package: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

# Each other target installs the extra of its own name.
.venv/has-%: .venv/has-package
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@
