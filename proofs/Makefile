# Compile the Coq proofs, then check that none of them assumes anything.

SOURCES := $(sort $(wildcard coq/*.v))
MODULES := $(basename $(notdir $(SOURCES)))
KEYWORDS := Theorem|Lemma|Example|Corollary|Proposition|Fact|Remark|Definition
INSTALL := sudo apt-get install coq libcoq-mathcomp-algebra libcoq-mathcomp-algebra-tactics

.PHONY: check compile tools clean

# coqc accepts Admitted and Axiom, and only Print Assumptions reveals them. It
# runs once, on a term that mentions every name stated in the sources: that term
# is closed exactly when each of them is, and the library is searched only once.
check: compile
	@{ echo 'From SVM Require $(MODULES).'; \
	   echo 'Definition everything :='; \
	   for module in $(MODULES); do \
	     sed -nE "s/^ *(Local +)?($(KEYWORDS)) +([A-Za-z0-9_']+).*/  let _ := @SVM.$$module.\3 in/p" \
	       coq/$$module.v; \
	   done; \
	   echo '  tt.'; \
	   echo 'Print Assumptions everything.'; } > build/Assumptions.v
	@coqc -w none -Q coq SVM build/Assumptions.v > build/assumptions.txt
	@if [ "$$(cat build/assumptions.txt)" != 'Closed under the global context' ]; then \
	   cat build/assumptions.txt >&2; \
	   echo 'The statements above are assumed, not proved.' >&2; \
	   exit 1; \
	 fi
	@echo "Checked $$(cat $(SOURCES) | grep -c '^Theorem ') theorems," \
	  "$$(cat $(SOURCES) | grep -c '^Lemma ') lemmas and" \
	  "$$(cat $(SOURCES) | grep -c '^Example ') examples: no axiom, nothing admitted."

compile: coq/Makefile.coq
	@$(MAKE) --no-print-directory -C coq -f Makefile.coq

coq/Makefile.coq: coq/_CoqProject | tools
	@cd coq && coq_makefile -f _CoqProject -o Makefile.coq

tools:
	@command -v coqc > /dev/null || { \
	   echo 'Coq is not installed. On Debian 12, run: $(INSTALL)' >&2; exit 1; }
	@mkdir -p build
	@echo 'From mathcomp Require all_algebra ring.' > build/Probe.v
	@coqc -w none build/Probe.v || { \
	   echo 'Coq cannot load MathComp and its algebra tactics. On Debian 12, run: $(INSTALL)' >&2; \
	   exit 1; }

clean:
	@rm -rf build
	@cd coq && rm -f Makefile.coq Makefile.coq.conf .Makefile.coq.d .*.aux .*.cache \
	  *.glob *.vo *.vok *.vos
