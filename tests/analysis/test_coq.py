"""What ``coq_certificate`` writes, read back with no Coq. Coq itself reads it in proofs/tests."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from common import field
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator

import cvxsvm
from cvxsvm import SVM, coq_certificate, kernels
from cvxsvm.app.cli import main

LINE, SIDES = [[0], [1], [3], [4]], [0, 0, 1, 1]


def test_the_data_are_stated_as_they_were_given():
    given = [Fraction(1, 3), 0.1, Decimal("-0.05"), 10**20 + 1, -1e-7, 0]
    X, s = np.reshape(np.array(given, dtype=object), (3, 2)), [Fraction(2, 7), 0, 1.5]
    text = coq_certificate(SVM(X, [0, 1, 1], C=Fraction(1, 9), A=[[1, 0.25]], sample_weight=s))
    assert "[:: 1/3; 0.1];\n    [:: -0.05; 100000000000000000001];\n    [:: -0.0000001; 0]]" in text
    assert "C := Soft (1/9);" in text
    assert "sample_weight := Some [:: 2/7; 0; 1.5];" in text
    assert list(field(text, "A")) == [1, Fraction(1, 4)]


def test_sparse_input_and_the_linear_kernel_state_the_same_problem():
    X, A = np.eye(4, 30) / 10, np.eye(3, 30)
    y = np.arange(4) % 2
    text = coq_certificate(SVM(X, y, A=A))
    assert coq_certificate(SVM(sparse.csr_array(X), y, A=sparse.csr_array(A))) == text
    assert coq_certificate(SVM(X, y, A=A, kernel=kernels.Linear())) == text


@pytest.mark.parametrize("bias", [True, False])
def test_the_witness_is_exact(bias):
    rng = np.random.default_rng(0)
    X, y, s = rng.normal(size=(30, 3)), np.arange(30) % 2, np.arange(30) % 3
    text = coq_certificate(SVM(X, y, C=math.inf, bias=bias, sample_weight=s))
    mu, signs = field(text, "mu"), field(text, "y")
    assert not any((mu * signs) @ field(text, "X").reshape(30, 3))
    assert min(mu) == max(mu[s == 0]) == 0
    assert [sum(mu[y == 0]), sum(mu[y == 1])] == [1, 1] if bias else sum(mu) == 1


def test_a_label_cannot_leave_its_comment():
    plain = coq_certificate(SVM(LINE, SIDES))
    text = coq_certificate(SVM(LINE, ['*) "Axiom (*'] * 2 + ["é\n{x}*"] * 2))
    assert all(text.count(mark) == plain.count(mark) for mark in ["(*", "*)", '"', "\n"])


@pytest.mark.parametrize(
    ("model", "remedy"),
    [
        (SVM(LINE, SIDES, kernel=kernels.Polynomial(2)), "features as X"),
        (SVM(LINE, SIDES, metric=[[2]]), "Pass an A"),
        (SVM(LINE, SIDES, A=aslinearoperator(np.eye(1))), "as a matrix"),
        (cvxsvm.SVR(LINE, SIDES), "SVR. Use exact"),
    ],
)
def test_what_cannot_be_stated_is_refused_with_a_remedy(model, remedy):
    with pytest.raises(cvxsvm.NotApplicableError, match=remedy):
        coq_certificate(model)


@pytest.mark.parametrize(
    ("X", "unit"),
    [
        (sparse.eye_array(4000), "numbers in one table"),
        (np.zeros((5001, 1)), "rows or columns"),
        ([[0], [1 + Fraction(1, 3**3000)]], "digits in one number"),
        (np.outer([0, 1 + Fraction(1, 3**900)], np.arange(1000)), "products of digits"),
    ],
)
def test_what_coq_could_not_finish_is_refused(X, unit):
    with pytest.raises(cvxsvm.InputError, match=unit):
        coq_certificate(SVM(X, np.arange(np.shape(X)[0]) % 2, C=10))


@pytest.mark.parametrize(("C", "status", "kind"), [("1", 0, "optimum"), ("inf", 1, "witness")])
def test_the_command_writes_it_with_the_files_own_names(tmp_path, C, status, kind):
    data, out = tmp_path / "data.csv", tmp_path / "out.v"
    data.write_text("height,label\n0.5,no\n1.5,yes\n3.5,no\n4.5,yes\n")
    assert main(["solve", str(data), "--C", C, "--coq", str(out)]) == status
    text = out.read_text("utf-8")
    assert f"Definition answer : {kind}" in text
    assert "is 'no', and the positive class is 'yes'.\n    The columns are 'height'." in text
    assert main(["solve", str(data), "--coq", str(data)]) == 2
