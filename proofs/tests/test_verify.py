"""``make verify`` accepts what ``coq_certificate`` writes, and nothing that proves less."""

import math
import os
import re
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import pytest
from scipy import sparse
from sklearn.datasets import load_iris

from cvxsvm import SVM, coq_certificate

ROOT = Path(__file__).parents[2]
LINE, SIDES, CROSSED = [[0], [1], [3], [4]], [0, 0, 1, 1], [0, 1, 0, 1]
IRIS, SPECIES = load_iris(return_X_y=True)
NO_PLANE = "no plane separates"

# Each with what must be printed. All but iris are small enough to solve by hand.
PROBLEMS = {
    "soft": (SVM(LINE, SIDES, C=0.1), "value is 9/40, at\n  w = (1/2)\n  b = -1\n"),
    "hard, with A": (SVM(LINE, SIDES, C=math.inf, A=[[1], [-2]]), "w = (1/5, -2/5)\n  b = -2\n"),
    "fractions": (SVM([[Fraction(1, 3)], [1]], [0, 1], C=math.inf), "w = (3)\n  b = -2\n"),
    "no bias, sparse": (
        SVM(sparse.csr_array([[-2.0, 0], [4, 0]]), [0, 1], bias=False),
        "no bias,\nthe optimal value is 1/8, at\n  w = (1/2, 0)\n  b = 0\n",
    ),
    "weights": (SVM(LINE, CROSSED, C=0.25, sample_weight=[2, 0.5, 0, 0]), "w = (1/8)\n  b = -1\n"),
    "hard, zero weight": (
        SVM(LINE, CROSSED, C=math.inf, sample_weight=[1, 1, 0, 1]),
        "w = (2)\n  b = -1\n",
    ),
    "long numbers": (
        SVM([[0], [3e-20]], [1, 0], C=math.inf),
        "value is 2.222222...e39, at\n  w = (-6.666666...e19)\n",
    ),
    "inseparable": (SVM(LINE, CROSSED, C=math.inf, sample_weight=[0, 1, 1, 1]), NO_PLANE),
    "inseparable, no bias": (
        SVM([[0.1], [0.3]], [0, 1], C=math.inf, A=[[3]], bias=False),
        NO_PLANE,
    ),
    "odd labels": (SVM(LINE, ['*) "Axiom (*'] * 2 + ["é\n'{x}*"] * 2), "w = (1)\n"),
    "iris": (SVM(IRIS, SPECIES == 2), "For 150 rows of 4 inputs"),
}


def verify(path, **options):
    command = [shutil.which("make"), "-s", "-C", ROOT, "verify", f"FILE={path}"]
    return subprocess.run(command, capture_output=True, text=True, **options)


def refusal(folder, text):
    (folder / "out.v").write_text(text, "utf-8")
    done = verify(folder / "out.v")
    assert done.returncode != 0
    assert "Verified" not in done.stdout
    assert "Refused" in done.stderr
    return done.stderr


@pytest.mark.parametrize("name", PROBLEMS)
def test_a_certificate_is_accepted_and_its_answer_is_printed(name, tmp_path):
    svm, expected = PROBLEMS[name]
    path = tmp_path / '1st week\'s "$HOME" $(x); ν-key.txt'
    path.write_text(coq_certificate(svm), "utf-8")
    done = verify(path)
    assert done.returncode == 0, done.stderr
    assert expected in done.stdout
    assert list(tmp_path.iterdir()) == [path]


SOFT = coq_certificate(SVM([[0], [1], [3], [9]], SIDES, C=2, A=[[1]], sample_weight=[1, 1, 1, 1]))
HARD = coq_certificate(PROBLEMS["hard, zero weight"][0])
NONE = coq_certificate(PROBLEMS["inseparable"][0])


def changed(text, *edits):
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return text


def without_checksum(text):
    return re.sub(r"Example unchanged.*?Qed\.", "", text, flags=re.S)


# Each makes the claim false, so the checker must fail with no help from the checksum.
FALSE = {
    "X": changed(SOFT, "[:: 3]", "[:: 4]"),
    "y": changed(SOFT, "-1; 1; 1]", "-1; 1; 2]"),
    "C": changed(SOFT, "Soft (2)", "Soft (0.2)"),
    "A": changed(SOFT, "[:: 1]];\n  sample", "[:: 2]];\n  sample"),
    "weight": changed(SOFT, "[:: 1; 1; 1; 1]", "[:: 1; 0; 1; 1]"),
    "bias": changed(SOFT, "true", "false"),
    "w": changed(SOFT, "w := [:: 1]", "w := [:: 2]"),
    "b": changed(SOFT, "b := -2", "b := -3"),
    "value": changed(SOFT, "value := 1/2", "value := 1/3"),
    "alpha": changed(SOFT, "alpha := [:: 0", "alpha := [:: 1"),
    "a longer row": changed(SOFT, "[:: 9]", "[:: 9; 5]"),
    "an absent row": changed(HARD, "[:: 1; 1; 0; 1]", "[:: 1; 1; 1; 1]"),
    "a row of the witness": changed(NONE, "[:: 3]", "[:: 5]"),
    "a witness on an absent row": changed(NONE, "[:: 0; 1; 1; 1]", "[:: 0; 1; 0; 1]"),
    "a witness of zeros": re.sub(r"mu := \[.*?\]", "mu := [:: 0; 0; 0; 0]", NONE),
}


@pytest.mark.parametrize("part", FALSE)
def test_a_false_claim_is_refused(part, tmp_path):
    assert "check problem answer" in refusal(tmp_path, without_checksum(FALSE[part]))


def test_a_change_that_leaves_the_claim_true_is_caught_by_the_checksum_alone(tmp_path):
    moved = changed(SOFT, "[:: 9]", "[:: 8]")
    assert "Unable to unify" in refusal(tmp_path, moved)
    (tmp_path / "out.v").write_text(without_checksum(moved))
    assert verify(tmp_path / "out.v").returncode == 0


def test_a_zero_denominator_is_refused(tmp_path):
    # Were -1/0 read as 0/1, it would be a best bias too, and have the checksum of -1/2.
    text = changed(coq_certificate(SVM([[0], [1]], [0, 1], C=1)), "b := -1/2", "b := -1/0")
    assert "positive" in refusal(tmp_path, text)
    assert "positive" in refusal(tmp_path, without_checksum(text))


WRONG = without_checksum(FALSE["value"])
DATA, PROOF = SOFT[: SOFT.index("Theorem")], "Proof. run_checker problem answer. Qed."
WRONG_DATA = WRONG[: WRONG.index("Theorem")]
TRIVIAL = "Theorem certified : claim problem answer. Proof. exact I. Qed."
OWN_CLAIM = "Definition claim (p : svm) (a : optimum) := True.\n"
LOOP = "Unset Guard Checking. Theorem certified : claim problem answer.\n"
LOOP += "Proof. exact ((fix loop (n : nat) : claim problem answer := loop n) O). Qed."
LESS = {
    "empty": ("", "was not found"),
    "no theorem": (DATA, "certified was not found"),
    "True": (DATA + "Theorem certified : True. Proof. exact I. Qed.", 'has type "True"'),
    "admitted": (changed(WRONG, PROOF, "Admitted."), "assumed, not proved"),
    "axiom": (WRONG_DATA + "Axiom certified : claim problem answer.", "assumed, not proved"),
    "unused axiom": (SOFT + "Axiom extra : False.", "also declares extra"),
    "guard": (WRONG_DATA + LOOP, "assumed to be guarded"),
    "own claim": (WRONG_DATA + OWN_CLAIM + TRIVIAL, "expected to have type"),
    "own library": (
        f"{WRONG_DATA}Module SVM. Module Claims. {OWN_CLAIM} End Claims. End SVM.\n"
        f"Import Certificate.SVM.Claims. {TRIVIAL}",
        "expected to have type",
    ),
    "shadowed": (SOFT + "Definition soft_optimum := True.", "also declares soft_optimum"),
}


@pytest.mark.parametrize("kind", LESS)
def test_a_file_that_compiles_but_proves_less_is_refused(kind, tmp_path):
    text, reason = LESS[kind]
    said = refusal(tmp_path, text)
    assert "Coq does not accept it" not in said
    assert reason in " ".join(said.split())


def test_a_missing_file_or_a_missing_coq_is_named(tmp_path):
    assert "Name the certificate" in verify("").stderr
    assert "There is no file" in verify(tmp_path / "out.v").stderr
    (tmp_path / "out.v").write_text(SOFT)
    for tool in ["sh", "make", "dirname"]:
        (tmp_path / tool).symlink_to(shutil.which(tool))
    done = verify(tmp_path / "out.v", env=os.environ | {"PATH": str(tmp_path)})
    assert done.returncode != 0
    assert "Coq is not installed" in done.stderr
