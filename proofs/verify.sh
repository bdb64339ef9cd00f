# Check one certificate. That it compiles proves nothing, so a second file, which
# the certificate cannot alter, restates the claim and asks what the proof assumes.
set -eu
proofs=$(cd "$(dirname "$0")" && pwd)
file=${1:-}

fail() { printf '%s\n' "$1" >&2; exit 1; }
refuse() { tail -n 12 "$work/log" | cut -c 1-200 >&2; fail "Refused $file: $1"; }
coq() { (cd "$work" && coqc -q -w none -Q "$proofs/coq" SVM -Q . Given "$1" > log 2>&1); }

[ -n "$file" ] || fail "Name the certificate, as in: make verify FILE=OUT.v"
[ -f "$file" ] || fail "There is no file $file. Write one with: cvxsvm solve DATA --coq OUT.v"
MAKEFLAGS= make --no-print-directory -s -C "$proofs" checker >&2

# Coq takes a module's name from its file's, and writes its products beside it.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' HUP INT TERM
cat < "$file" > "$work/Certificate.v"
coq Certificate.v ||
  refuse "Coq does not accept it. If it was changed, or is another version's, write it again."

# Nothing of the certificate's is imported, and a full name cannot be shadowed.
cat > "$work/Judge.v" <<'COQ'
From Coq Require Import String.
From SVM Require Import Audit Claims Summary.
Require Given.Certificate.
Definition judged : SVM.Claims.claim Given.Certificate.problem Given.Certificate.answer :=
  Given.Certificate.certified.
Elpi only Given.Certificate problem answer unchanged certified.
Elpi gather everything Given.Certificate.
Redirect "assumed" Print Assumptions everything.
Redirect "summary" Eval vm_compute in
  SVM.Summary.summary Given.Certificate.problem Given.Certificate.answer.
COQ
coq Judge.v ||
  refuse "it must state a problem and an answer, prove the claim of Claims.v, and define no more."
cp "$work/assumed.out" "$work/log"
[ "$(cat "$work/log")" = "Closed under the global context" ] ||
  refuse "the statements above are assumed, not proved."

printf '%s\n' "Verified $file, over every ordered field and with no assumptions."
sed '$d; s/^ *= "//; s/"%string$//' "$work/summary.out"
