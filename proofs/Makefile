# Compile the Coq proofs and check that they assume nothing, or check one certificate.

INSTALL := sudo apt-get install coq libcoq-mathcomp-algebra libcoq-mathcomp-algebra-tactics

# The name reaches the script as it was typed, whatever it holds.
override FILE := $(value FILE)
export FILE

.PHONY: check verify compile checker tools clean

check: compile
	@sh audit.sh

verify:
	@sh verify.sh "$$FILE"

compile: coq/Makefile.coq
	@$(MAKE) --no-print-directory -C coq -f Makefile.coq

# Only what a certificate needs.
checker: coq/Makefile.coq
	@$(MAKE) --no-print-directory -C coq -f Makefile.coq Audit.vo Checker.vo Summary.vo

coq/Makefile.coq: coq/_CoqProject | tools
	@mkdir -p build
	@echo 'From mathcomp Require all_algebra ring.' > build/Probe.v
	@coqc -w none build/Probe.v || { \
	   echo 'Coq cannot load MathComp and its algebra tactics. On Debian 12, run: $(INSTALL)' >&2; \
	   exit 1; }
	@cd coq && coq_makefile -f _CoqProject -o Makefile.coq

tools:
	@command -v coqc > /dev/null || { \
	   echo 'Coq is not installed. On Debian 12, run: $(INSTALL)' >&2; exit 1; }

clean:
	@rm -rf build
	@cd coq && rm -f Makefile.coq Makefile.coq.conf .Makefile.coq.d .*.aux .*.cache \
	  *.glob *.vo *.vok *.vos
