"""``make proofs`` fails on every way to assume something, tried on a project of one file."""

import shutil
import subprocess
from pathlib import Path

import pytest

PROOFS = Path(__file__).parents[1]
HONEST = """
Section Fine. Variable P : Prop. Hypothesis known : P. Lemma step : P. Proof. exact known. Qed.
End Fine.
Theorem honest : True. Proof. exact I. Qed.
"""
LEAKS = {
    "attribute": "#[local] Lemma hidden : False. Admitted.",
    "property": "Property hidden : False. Admitted.",
    "after a comment": "(* note *) Lemma hidden : False. Admitted.",
    "name on the next line": "Lemma\n  hidden : False. Admitted.",
    "admit": "Lemma hidden : True /\\ False. Proof. split. exact I. admit. Admitted.",
    "axiom": "Local Axiom hidden : False.",
    "parameter": "Parameter hidden : False.",
    "conjecture": "Conjecture hidden : False.",
    "hypothesis": "Hypothesis hidden : False.",
    "variable": "Variable hidden : False.",
    "let": "Section S. Let hidden : False. Admitted. End S.",
    "instance": "Class Wrong := wrong : False. #[local] Instance hidden : Wrong. Admitted.",
    "obligation": "Require Coq.Program.Tactics.\n"
    "Program Definition hidden : False := _. Admit Obligations.",
    "inner module": "Module A. Module B. Lemma hidden : False. Admitted. End B. End A.",
    "sealed module": "Module Type T. Parameter hidden : False. End T.\n"
    "Module M : T. Lemma hidden : False. Admitted. End M.",
    "polymorphic": "Polymorphic Lemma hidden (T : Type) : T. Admitted.",
    "library's axiom": "Require Classical. Definition hidden := Classical_Prop.classic.",
    "guard": "Unset Guard Checking. Fixpoint hidden (n : nat) : False := hidden n.",
    "positivity": "Unset Positivity Checking. Inductive hidden := c : (hidden -> nat) -> hidden.",
    "universes": "Unset Universe Checking. Definition hidden : Set := Type.",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proofs")
    (folder / "coq").mkdir()
    for name in ["Makefile", "audit.sh", "coq/Audit.v"]:
        shutil.copy(PROOFS / name, folder / name)
    (folder / "coq/_CoqProject").write_text("-Q . SVM\nAudit.v\nOne.v\n")
    return folder


def check(project, text):
    (project / "coq/One.v").write_text(f"{HONEST}{text}\n")
    return subprocess.run(["make", "-C", project], capture_output=True, text=True)


def test_honest_proofs_pass(project):
    done = check(project, "")
    assert done.returncode == 0, done.stderr
    assert "Checked 1 theorems" in done.stdout


@pytest.mark.parametrize("leak", LEAKS)
def test_an_assumption_fails_and_is_named(project, leak):
    done = check(project, LEAKS[leak])
    assert done.returncode != 0
    assert "assumed, not proved" in done.stderr
    assert ("classic" if leak == "library's axiom" else "hidden") in done.stderr


@pytest.mark.parametrize("text", ["Theorem lost : False. Abort.", "(*\nTheorem lost : False.\n*)"])
def test_a_theorem_that_was_never_finished_fails(project, text):
    done = check(project, text)
    assert done.returncode != 0
    assert "SVM.One.lost" in done.stderr


def test_a_functor_fails_since_its_proofs_cannot_be_read(project):
    text = "Module Type T. End T. Module F (M : T). Lemma hidden : False. Admitted. End F."
    done = check(project, text)
    assert done.returncode != 0
    assert "functor cannot be audited" in done.stderr


def test_a_file_that_is_not_listed_fails(project):
    stray = project / "coq/Stray.v"
    stray.write_text("Lemma hidden : False. Admitted.\n")
    done = check(project, "")
    stray.unlink()
    assert done.returncode != 0
    assert "Stray.v is not in _CoqProject" in done.stderr
