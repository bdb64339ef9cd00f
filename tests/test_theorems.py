"""One test for each theorem in proofs/, by its number."""

import math

import numpy as np
import pytest
from common import (
    BASE,
    RANK_CASES,
    A_of,
    assert_witness,
    blobs,
    dual_value,
    features,
    loss,
    matrix,
    primal_value,
    problem,
)
from numpy.linalg import inv, norm, pinv
from numpy.testing import assert_allclose
from scipy.linalg import dft, null_space

import cvxsvm
from cvxsvm import SVM, certify, compare, kernels, optimum
from cvxsvm.features.rank import SVD

every_rank = pytest.mark.parametrize("case", RANK_CASES)
every_bias = pytest.mark.parametrize("bias", [True, False])


@every_rank
def test_01_pseudo_inverse(case):
    A = A_of(problem(case))
    svd = SVD.of(A)
    P = svd.V / svd.S @ svd.U.T
    assert svd.rank == np.linalg.matrix_rank(A)
    for left, right in [(A @ P @ A, A), (P @ A @ P, P), (A @ P, (A @ P).T), (P @ A, (P @ A).T)]:
        assert_allclose(left, right, atol=1e-10)


@every_rank
def test_02_norm_splits(case):
    A = A_of(problem(case))
    svd, w = SVD.of(A), np.random.default_rng(2).normal(size=len(A))
    z = A.T @ w
    weighted, rest = z @ pinv(A.T @ A, rcond=1e-12) @ z, norm(w - pinv(A.T) @ z) ** 2
    assert w @ w == pytest.approx(weighted + rest)
    assert norm(svd.V.T @ z / svd.S) ** 2 == pytest.approx(weighted)
    assert norm(null_space(A.T).T @ w) ** 2 == pytest.approx(rest)
    assert_allclose(svd.V_perp.T @ z, 0, atol=1e-12)


@every_rank
def test_03_minimisers_map_both_ways(case):
    svm = problem(case)
    form = cvxsvm.constrained(svm)
    form.solve()
    A, (w, z, b) = A_of(svm), (form.variables[name].value for name in "wzb")
    assert_allclose(A.T @ w, z, atol=1e-8)
    assert_allclose(pinv(A.T) @ z, w, atol=1e-6)
    in_z = z @ pinv(A.T @ A, rcond=1e-12) @ z / 2 + loss(svm, svm.X @ z + b)
    assert in_z == pytest.approx(optimum(svm).objective, rel=1e-8)


def test_04_full_rank_identities():
    tall, wide = matrix(6, 4), matrix(2, 2)
    for A, expected in [
        (tall, inv(tall.T @ tall)),
        (wide, wide.T @ np.linalg.matrix_power(wide @ wide.T, -2) @ wide),
    ]:
        svd = SVD.of(A)
        assert_allclose(svd.V / svd.S**2 @ svd.V.T, expected, rtol=1e-8)
    assert cvxsvm.subspace(problem("tall")).problem.constraints == []


def test_05_slack_hinge_and_lambda_forms():
    svm = problem(C=0.3)
    slack, hinge, mean = cvxsvm.soft_margin(svm), cvxsvm.primal(svm), cvxsvm.regularized(svm)
    for form in (slack, hinge, mean):
        assert_allclose(form.solve().w, optimum(svm).w, atol=1e-6)
    w, b, xi = (slack.variables[name].value for name in ("w", "b", "xi"))
    assert_allclose(xi, np.maximum(0, 1 - svm.y * (svm.X @ w + b)), atol=1e-7)
    assert mean.problem.value * 30 * 0.3 == pytest.approx(hinge.problem.value)


def test_06_margin_is_a_distance():
    svm = problem(separable=True, C=math.inf)
    form, best = cvxsvm.max_margin(svm), optimum(svm)
    form.solve()
    f = svm.X @ best.w + best.b
    feet = svm.X - np.outer(f, best.w) / (best.w @ best.w)
    assert_allclose(feet @ best.w + best.b, 0, atol=1e-12)
    assert norm(svm.X - feet, axis=1).min() == pytest.approx(best.margin)
    assert form.variables["gamma"].value == pytest.approx(best.margin)
    assert (svm.y * f).min() == pytest.approx(1)


def test_07_weak_duality():
    svm, random = problem("tall", bias=False), np.random.default_rng(3)
    best = optimum(svm)
    for size in np.logspace(-4, 1, 12):
        w = best.w + size * random.normal(size=6)
        alpha = np.clip(best.alpha + size * random.normal(size=30), 0, 1)
        bounds = certify(svm, w=w, alpha=alpha)
        assert bounds.lower == pytest.approx(dual_value(svm, alpha), rel=1e-12)
        assert bounds.upper == pytest.approx(primal_value(svm, w, 0), rel=1e-12)
        assert bounds.lower <= best.objective <= bounds.upper
        assert norm(w - best.w) <= bounds.distance


@every_bias
@pytest.mark.parametrize("C", [1, math.inf])
def test_08_strong_duality(bias, C):
    svm = problem("wide", separable=math.isinf(C), C=C, bias=bias)
    primal = cvxsvm.hard_margin(svm) if math.isinf(C) else cvxsvm.primal(svm)
    lower = cvxsvm.dual(svm).problem.solve(solver="CLARABEL")
    assert lower == pytest.approx(primal.problem.solve(solver="CLARABEL"), rel=1e-7)


def test_09_kinds_of_sample():
    svm = problem()
    best = optimum(svm)
    margins = svm.y * best.decision_function(svm.X)
    none, free, bound = (best.kinds == kind for kind in ("none", "free", "bound"))
    assert np.array_equal(none, best.alpha == 0)
    assert np.array_equal(bound, best.alpha == svm.C)
    assert margins[none].min() >= 1 >= margins[bound].max()
    assert np.abs(margins[free] - 1).max() < 1e-12


@every_bias
def test_10_hulls_meet_or_separate(bias):
    overlapping = problem("wide", C=math.inf, bias=bias)
    with pytest.raises(cvxsvm.NotSeparableError) as caught:
        optimum(overlapping)
    assert_witness(overlapping, caught.value.weights)

    apart = problem("wide", separable=True, C=math.inf)
    form = cvxsvm.nearest_hulls(apart)
    form.solve()
    between = (form.variables["mu"].value * apart.y) @ features(apart)
    assert norm(between) == pytest.approx(2 * optimum(apart).margin)


@pytest.mark.parametrize(("C", "verdict"), [(0.49, "skipped"), (0.5, "agrees"), (1e8, "agrees")])
def test_11_soft_margin_becomes_hard(C, verdict):
    svm = BASE.replace(C=C)  # the hard margin's largest α is ½
    assert (optimum(svm).objective == pytest.approx(0.5)) == (verdict == "agrees")
    assert {row.verdict for row in compare(svm, formulations=[cvxsvm.hard_margin]).rows} == {
        verdict
    }


def test_12_leave_one_out_bound():
    svm = problem()
    best, result = optimum(svm), cvxsvm.leave_one_out(svm)
    support_only = optimum(SVM(svm.X[best.support], svm.y[best.support]))
    assert_allclose([*support_only.w, support_only.b], [*best.w, best.b], atol=1e-12)
    assert 0 < result.errors <= result.bound == len(best.support) < 30


def test_13_gram_matrices():
    X, _ = blobs(12, 3)
    rbf, square = kernels.RBF(0.5), kernels.Polynomial(2, coef0=2)
    for kernel in (rbf, square, rbf + square, rbf * square):
        assert kernels.check_mercer(kernel, X).valid
        assert np.linalg.eigvalsh(kernel(X, X)).min() > -1e-10
    Phi = square.features(X)
    assert Phi.shape == (12, 10)
    assert_allclose(Phi @ Phi.T, (X @ X.T + 2) ** 2)


def test_14_representer():
    svm = SVM(*blobs(6, 15))
    in_w, in_beta = cvxsvm.primal(svm), cvxsvm.representer(svm)
    in_w.solve()
    in_beta.solve()
    w = in_w.variables["w"].value
    assert_allclose(pinv(svm.X) @ svm.X @ w, w, atol=1e-8)
    assert_allclose(in_beta.variables["beta"].value @ svm.X, w, atol=1e-6)


@pytest.mark.parametrize("imaginary", [0, 1j])
def test_15_filter_banks_are_diagonal(imaginary):
    real, other = np.random.default_rng(4).normal(size=(2, 3, 2, 3))
    bank = cvxsvm.FilterBank(real + imaginary * other, (4, 5))
    A, fourier = bank.matrix(), np.kron(dft(4, "sqrtn"), dft(5, "sqrtn"))
    diagonal = fourier @ A.T @ A @ fourier.conj().T
    assert_allclose(diagonal, np.diag(bank.spectrum.ravel()), atol=1e-11)


@every_bias
def test_16_subgradient(bias):
    svm, random = problem("tall", bias=bias), np.random.default_rng(5)
    best = optimum(svm)
    for w, b in [
        (best.w, best.b),
        (random.normal(size=6), 0.3 * bias),
    ]:  # a kink, and a smooth point
        g = cvxsvm.subgradient(svm, w, b)
        for size in np.logspace(-5, 1, 60):
            dw, db = size * random.normal(size=6), size * random.normal() * bias
            tangent = primal_value(svm, w, b) + g.w @ dw + g.b * db
            assert primal_value(svm, w + dw, b + db) >= tangent - 1e-12
