BIN := .venv/bin
NODE_BIN := lint/node_modules/.bin
# An environment that works is kept, unless PYTHON names another version.
PYTHON ?= $(if $(wildcard .venv/has-package),$(BIN)/python,python3)
ifneq ($(shell $(PYTHON) -V 2>&1),$(shell $(BIN)/python -V 2>&1 || true))
.PHONY: .venv/has-package
AFRESH := --clear
endif

# uv needs no interpreter of the version that it resolves for, and is not to fetch one.
export UV_PYTHON_DOWNLOADS := never
PYTHONS := 3.11 3.12 3.13 3.14
PLATFORMS := x86_64-pc-windows-msvc x86_64-apple-darwin aarch64-apple-darwin \
	x86_64-manylinux_2_28 aarch64-manylinux_2_28

.PHONY: run test slow browser equivalence floors wheels lint docs proofs verify test-coq bench

run: .venv/has-package
	@$(BIN)/cvxsvm

test: .venv/has-test
	$(BIN)/pytest -n auto -m 'not slow'

slow: .venv/has-test
	$(BIN)/pytest -n auto -m slow

# The playground's installed page, and its widget in JupyterLab. It needs Chromium.
browser: .venv/has-browser
	$(BIN)/pytest tests/browser

equivalence: .venv/has-package
	$(BIN)/cvxsvm suite

# The tests at the lowest versions that pyproject.toml allows, then the reader's on a later pandas 2.
floors: .venv/has-installs
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/floors
	$(BIN)/uv pip install --quiet --python .venv/floors --resolution lowest-direct --editable '.[test]'
	.venv/floors/bin/pytest -n auto -m 'not slow' --disable-warnings
	$(BIN)/uv pip install --quiet --python .venv/floors pandas==2.2.3
	.venv/floors/bin/pytest -n auto -m 'not slow' --disable-warnings tests/app/cli

# pip takes the newest release even if it must be compiled. So resolve as pip would, and then ask
# for a wheel of each version that was chosen.
wheels: .venv/has-installs
	@set -e; for platform in $(PLATFORMS); do for python in $(PYTHONS); do \
		resolve="$(BIN)/uv pip compile --quiet --python-platform $$platform --python-version $$python"; \
		$$resolve pyproject.toml > .venv/chosen.txt; \
		$$resolve --only-binary :all: .venv/chosen.txt > /dev/null; \
		echo "$$platform, Python $$python: wheels alone"; \
	done; done

lint: .venv/has-lint lint/node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(NODE_BIN)/eslint --config lint/eslint.config.js --max-warnings 0 cvxsvm
	$(NODE_BIN)/tsc --project lint
	$(NODE_BIN)/prettier --check --print-width 100 'cvxsvm/**/static/*'

docs: .venv/has-docs
	$(BIN)/sphinx-build -W --keep-going -b html docs docs/_build/html

proofs:
	$(MAKE) -C proofs

# The name reaches the script as it was typed, whatever it holds.
override FILE := $(value FILE)
export FILE

verify:
	@sh proofs/verify.sh "$$FILE"

# That `make proofs` and `make verify` refuse what they should. These tests need Coq.
test-coq: .venv/has-test
	$(MAKE) -C proofs checker
	$(BIN)/pytest -n auto proofs/tests

bench: .venv/has-bench .venv/has-browser
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/classic.py
	$(BIN)/python benchmarks/grid.py
	$(BIN)/python benchmarks/growth.py
	$(BIN)/python benchmarks/starts.py
	$(BIN)/python benchmarks/path.py
	$(BIN)/python benchmarks/crossover.py
	$(BIN)/python benchmarks/accuracy.py
	$(BIN)/python benchmarks/checking.py
	$(BIN)/python benchmarks/reading.py
	$(BIN)/python benchmarks/playground.py

lint/node_modules/.package-lock.json: lint/package-lock.json
	npm ci --silent --prefix lint

.venv/has-package: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "cvxsvm needs Python 3.11 or later, but $(PYTHON) is: $$($(PYTHON) -V 2>&1)." >&2; \
		echo "Name a newer one, as in: make $(or $(MAKECMDGOALS),run) PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv $(AFRESH) .venv
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

# Each other target installs the extra of its own name.
.venv/has-%: .venv/has-package
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@
