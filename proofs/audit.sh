# Fail if any compiled proof assumes anything. coqc accepts Admitted, Axiom and
# switched-off checks, and only Print Assumptions reveals them.
set -eu
cd "$(dirname "$0")/coq"

fail() { echo "$1" >&2; exit 1; }

for file in $(find . -name '*.v' | cut -c 3-); do
  grep -qxF "$file" _CoqProject || fail "$file is not in _CoqProject, so it is not checked. Add it."
done
files=$(grep -x '[A-Za-z0-9_/]*\.v' _CoqProject)
modules=$(echo "$files" | sed 's/\.v$//; s/^/SVM./; s,/,.,g')

mkdir -p ../build
{
  echo "Require" $modules.
  # A theorem that was aborted, or left in a comment or a functor, is no constant.
  grep -HoE "^ *Theorem +[A-Za-z0-9_']+" $files |
    sed -E 's,/,.,g; s/(.*)\.v: *Theorem +(.*)/Goal True. pose @SVM.\1.\2. Abort./'
  echo "Import SVM.Audit."
  echo "Elpi gather everything" $modules.
  echo "Print Assumptions everything."
} > ../build/Assumptions.v
found=$(coqc -w none -Q . SVM ../build/Assumptions.v) ||
  fail "The proofs could not be audited."
[ "$found" = "Closed under the global context" ] ||
  fail "$found
The statements above are assumed, not proved."

count() { cat $files | grep -c "^ *$1 " || true; }
echo "Checked $(count Theorem) theorems, $(count Lemma) lemmas and $(count Example) examples:" \
  "no axiom, nothing admitted."
