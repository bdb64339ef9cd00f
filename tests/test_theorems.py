"""One test for each theorem in proofs/, by its number."""

import math
from fractions import Fraction
from itertools import pairwise

import cvxpy as cp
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
    field,
    loss,
    matrix,
    primal_value,
    problem,
)
from numpy.linalg import inv, norm, pinv
from numpy.testing import assert_allclose
from scipy.linalg import dft, null_space

import cvxsvm
from cvxsvm import SVM, certify, compare, exact, formulations, kernels, optimum
from cvxsvm.equivalence.catalogue import reduced_hulls
from cvxsvm.kernels.rank import SVD
from cvxsvm.qp.bounds import lower_bound, upper_bound
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.gram import GramSpace

every_rank = pytest.mark.parametrize("case", RANK_CASES)
every_bias = pytest.mark.parametrize("bias", [True, False])

WEIGHTS = np.arange(30) % 4 / 2  # a quarter of them are 0
SHARES = WEIGHTS / WEIGHTS.sum()


def small_grids(count):
    """Seven rows on a small grid, where ties and w = 0 are common."""
    random = np.random.default_rng(6)
    for _ in range(count):
        X, y = random.integers(-1, 2, (7, 1)), [1, 1, -1, -1, *random.choice([-1, 1], 3)]
        yield SVM(X, y, C=random.choice([0.125, 0.25, 1]))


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
    svm = problem(C=0.3, sample_weight=WEIGHTS)
    slack, hinge, mean = cvxsvm.soft_margin(svm), cvxsvm.primal(svm), cvxsvm.regularized(svm)
    for form in (slack, hinge, mean):
        assert_allclose(form.solve().w, optimum(svm).w, atol=1e-6)
    w, b, xi = (slack.variables[name].value for name in ("w", "b", "xi"))
    hinges = np.maximum(0, 1 - svm.y * (svm.X @ w + b))
    assert_allclose(xi[WEIGHTS > 0], hinges[WEIGHTS > 0], atol=1e-7)
    assert mean.problem.value * WEIGHTS.sum() * 0.3 == pytest.approx(hinge.problem.value)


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


def test_09_the_interval_is_every_best_bias():
    wide = 0
    for svm in small_grids(30):
        key = exact(svm)
        (low, high), scores = key.b_interval, svm.X[:, 0].astype(int) * key.w[0]
        y, hair = svm.y.astype(int), Fraction(1, 10**9)
        losses = [
            np.maximum(0, 1 - y * (scores + b)).sum() for b in (low - hair, low, high, high + hair)
        ]
        assert losses[0] > losses[1] == losses[2] < losses[3]
        wide += low < high
    assert wide >= 3


def test_09_a_hard_margin_asks_nothing_of_a_weight_of_zero():
    svm = SVM([[0], [1], [3], [4]], [-1, -1, 1, -1], C=math.inf, sample_weight=[1, 1, 1, 0])
    key = exact(svm)
    assert (key.w, key.b_interval, key.alpha) == ((1,), (-2, -2), (0, 0.5, 0.5, 0))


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
    alpha = form.variables["mu"].value / (2 * optimum(apart).margin ** 2)
    assert dual_value(apart, alpha) == pytest.approx(optimum(apart).objective)


@pytest.mark.parametrize(("C", "verdict"), [(0.49, "skipped"), (0.5, "agrees"), (1e8, "agrees")])
def test_11_soft_margin_becomes_hard(C, verdict):
    svm = BASE.replace(C=C)  # the hard margin's largest α is ½
    assert (optimum(svm).objective == pytest.approx(0.5)) == (verdict == "agrees")
    assert {row.verdict for row in compare(svm, formulations=[cvxsvm.hard_margin]).rows} == {
        verdict
    }


def test_11_a_cost_below_one_optimal_alpha_can_be_enough():
    hard = SVM([[0, 0], [0, 1], [2, 0], [2, 1]], [-1, -1, 1, 1], C=math.inf)
    assert dual_value(hard, np.array([0.5, 0, 0.5, 0])) == exact(hard).objective
    assert exact(hard.replace(C=0.25)).w == exact(hard).w != exact(hard.replace(C=0.24)).w


def test_12_leave_one_out_bound():
    svm = problem()
    best, result = optimum(svm), cvxsvm.leave_one_out(svm)
    support_only = optimum(SVM(svm.X[best.support], svm.y[best.support]))
    assert_allclose([*support_only.w, support_only.b], [*best.w, best.b], atol=1e-12)
    assert 0 < result.errors <= result.bound == len(best.support) < 30


@pytest.mark.slow
def test_12_the_midpoint_loses_only_support_vectors_but_for_one_exception():
    moved = exceptions = 0
    for svm in small_grids(60):
        key = exact(svm)
        alpha = np.array(key.alpha)
        exception = key.w == (0,) and np.count_nonzero(alpha < svm.C) == 1
        for j in np.flatnonzero(alpha == 0):
            refit = exact(svm.replace(sample_weight=np.arange(7) != j))
            margin = int(svm.y[j]) * (refit.w[0] * int(svm.X[j, 0]) + refit.b)
            assert margin == 0 if exception else margin > 0
            moved, exceptions = moved + (refit.b != key.b), exceptions + exception
        result = cvxsvm.leave_one_out(svm)
        assert result.errors <= result.bound
    assert moved > exceptions > 0


def test_12_the_bound_is_the_support_but_in_the_exception():
    """In both, b moves when the row with α = 0 goes. Only at w = 0 does that lose the row."""
    moving = SVM([[1], [1], [-1], [-1], [2]], [1, 1, -1, -1, 1], C=0.05)
    assert exact(moving).alpha[4] == 0
    assert cvxsvm.leave_one_out(moving).bound == 4
    flat = moving.replace(X=np.zeros((5, 1)))
    assert len(optimum(flat).support) == 4
    assert cvxsvm.leave_one_out(flat) == cvxsvm.LeaveOneOut(errors=5, bound=5)
    # Without its row, x = 2 is wrong at the least best bias, and right at the midpoint.
    assert cvxsvm.leave_one_out(moving).errors == 2


def test_12_any_best_bias_can_lose_more_than_the_support_vectors():
    svm = SVM([[1], [-1], [2]], [1, -1, 1], C=0.1)
    assert np.count_nonzero(exact(svm).alpha) == 2
    for j in (0, 2):  # the other row is alone in its class, and so is lost too
        refit = exact(svm.replace(sample_weight=np.arange(3) != j))
        assert refit.w[0] * int(svm.X[j, 0]) + refit.b_interval[0] == Fraction(-2, 5)


def test_13_gram_matrices():
    X, _ = blobs(12, 3)
    rbf, square = kernels.RBF(0.5), kernels.Polynomial(2, coef0=2)
    for kernel in (rbf, square, rbf + square, rbf * square):
        assert kernels.check_mercer(kernel, X).valid
        assert np.linalg.eigvalsh(kernel(X, X)).min() > -1e-10
    Phi = square.features(X)
    assert Phi.shape == (12, 10)
    assert_allclose(Phi @ Phi.T, (X @ X.T + 2) ** 2)


def test_13_rbf_separates_distinct_points_and_predicts_from_the_kernel():
    X, new, rbf = blobs(12, 3)[0], blobs(5, 3, seed=1)[0], kernels.RBF(0.5)
    y = np.resize([1, -1], 12)
    best = optimum(SVM(X, y, kernel=rbf, C=math.inf))
    assert np.array_equal(best.predict(X), y)
    assert_allclose(best.decision_function(new), rbf(new, X) @ (best.alpha * y) + best.b)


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


def test_17_the_two_bounds_differ_by_squares_and_prices():
    """Two groups, a ridge, and infinite bounds on either side."""
    random, groups = np.random.default_rng(7), np.arange(12) % 2
    Phi, ridge, biases = random.normal(size=(12, 3)), random.random(12), random.normal(size=2)
    beta, v, r = random.uniform(-1, 1, (3, 12))
    lower = np.where((r > 0) & (groups == 0), -math.inf, -1)
    upper = np.where((r < 0) & (groups == 1), math.inf, 2)
    K = Phi @ Phi.T + np.diag(ridge)
    programme = Programme(
        features=GramSpace(Phi @ Phi.T),
        targets=K @ v + biases[groups] + r,
        lower=lower,
        upper=upper,
        totals=np.bincount(groups, beta),
        groups=groups,
        ridge=ridge,
    )
    low = lower_bound(programme, beta, 0 * programme.space.combine(beta))
    given = {"scores": K @ v, "squared_norm": v @ K @ v, "roundoff": np.zeros(12)}
    high = upper_bound(programme, biases, beta=beta, lower=low, **given).value
    assert low == pytest.approx(programme.targets @ beta - beta @ K @ beta / 2)
    prices = (np.where(r > 0, upper, lower) - beta) @ r
    assert high - low == pytest.approx((v - beta) @ K @ (v - beta) / 2 + prices)


def test_17_each_model_closes_its_gap():
    (X, y), s = blobs(), WEIGHTS
    given = {"sample_weight": s}

    def squared_hinge(fit, f):
        a, kept = fit.alpha, s > 0
        linear = a.sum() - (a[kept] ** 2 / s[kept]).sum() / 4
        return s @ np.maximum(0, 1 - y * f) ** 2, linear, a * y

    def svr(fit, f):
        a = fit.alpha
        return s @ np.maximum(0, np.abs(y - f) - 0.1), y @ a - 0.1 * np.abs(a).sum(), a

    def nu(fit, f):
        return SHARES @ np.maximum(0, fit.rho - y * f) - 0.5 * fit.rho, 0, fit.alpha * y

    def one_class(fit, f):
        return SHARES @ np.maximum(0, -f) / 0.5 - fit.rho, 0, fit.alpha

    for model, terms in [
        (cvxsvm.SquaredHingeSVM(X, y, **given), squared_hinge),
        (cvxsvm.SVR(X, y, **given), svr),
        (cvxsvm.NuSVM(X, y, **given), nu),
        (cvxsvm.OneClass(X + 3, **given), one_class),
    ]:
        fit = optimum(model)
        rest, linear, beta = terms(fit, model.X @ fit.w + fit.b)
        assert fit.w @ fit.w / 2 + rest == pytest.approx(fit.objective)
        assert linear - norm(beta @ model.X) ** 2 / 2 == pytest.approx(fit.objective)


def test_18_the_squared_hinge_is_a_hard_margin():
    (X, y), s = blobs(), WEIGHTS + 1
    fit = optimum(cvxsvm.SquaredHingeSVM(X, y, C=0.3, sample_weight=s))
    hard = optimum(SVM(np.hstack([X, np.diag((2 * 0.3 * s) ** -0.5)]), y, C=math.inf))
    assert_allclose([*fit.w, fit.b, fit.objective], [*hard.w[:4], hard.b, hard.objective])
    assert_allclose(fit.alpha, hard.alpha, atol=1e-12)


def test_18_regression_has_a_weighted_margin():
    (X, y), A = blobs(), matrix(6, 2)
    fit = optimum(cvxsvm.SVR(X, y, A=A, sample_weight=WEIGHTS))
    z = A.T @ fit.w
    tube = WEIGHTS @ np.maximum(0, np.abs(y - X @ z - fit.b) - 0.1)
    assert z @ pinv(A.T @ A, rcond=1e-12) @ z / 2 + tube == pytest.approx(fit.objective)
    assert_allclose(pinv(A.T, rcond=1e-12) @ z, fit.w)


@pytest.mark.parametrize("nu", [0.4, 0.6])
def test_18_the_nu_svm_is_three_things(nu):
    X, y = blobs()
    model = cvxsvm.NuSVM(X, y, nu=nu, sample_weight=WEIGHTS)
    fit, hulls = optimum(model), reduced_hulls(model)
    hulls.solve()
    assert_allclose(nu / 2 * (hulls.variables["mu"].value * y) @ X, fit.w, atol=1e-6)
    usual = optimum(SVM(X, y, C=1 / (WEIGHTS.sum() * fit.rho), sample_weight=WEIGHTS))
    assert_allclose(usual.w * fit.rho, fit.w)
    errors = y * fit.decision_function(X) < fit.rho * (1 - 1e-9)
    assert 0 < SHARES[errors].sum() <= nu <= SHARES[fit.support].sum() < 1


def test_18_one_class_is_the_smallest_ball():
    X = blobs()[0] + 1
    X /= norm(X, axis=1, keepdims=True)
    fit = optimum(cvxsvm.OneClass(X, nu=0.3, sample_weight=WEIGHTS))
    centre, R2 = cp.Variable(4), cp.Variable()
    outside = cp.pos(cp.sum(cp.square(X - centre[None]), axis=1) - R2)
    size = cp.Problem(cp.Minimize(R2 + SHARES @ outside / 0.3)).solve(solver="CLARABEL")
    assert size == pytest.approx(1 + 2 * fit.objective)
    assert_allclose([*centre.value, R2.value], [*fit.w, 1 + fit.w @ fit.w - 2 * fit.rho], atol=1e-4)


@every_bias
def test_19_the_path_is_straight_between_breakpoints(bias):
    svm = SVM(*blobs(10, 2), bias=bias, sample_weight=WEIGHTS[:10])
    knots = cvxsvm.full_path(svm).breakpoints
    assert len(knots) >= 3

    def w(C):
        return optimum(svm.replace(C=C)).w if C else np.zeros(2)

    for left, right in pairwise([0, *knots]):
        assert_allclose(w(0.7 * left + 0.3 * right), 0.7 * w(left) + 0.3 * w(right), atol=1e-10)
    assert_allclose(w(100 * knots[-1]), w(knots[-1]))


def test_20_checker_is_sound():
    svm = problem("tall", bias=True)
    text = cvxsvm.coq_certificate(svm)
    X, A = field(text, "X").reshape(svm.X.shape), field(text, "A").reshape(svm.A.shape)
    y, (C,), w, (b,), alpha = (field(text, name) for name in ["y", "C", "w", "b", "alpha"])
    margins = y * (X @ A.T @ w + b)
    assert all(w == (alpha * y) @ X @ A.T)
    assert alpha @ y == 0 <= min(alpha) <= max(alpha) <= C
    assert all(margins[alpha > 0] <= 1)
    assert all(margins[alpha < C] >= 1)
    primal = w @ w / 2 + C * sum(np.maximum(0, 1 - margins))
    assert primal == sum(alpha) - w @ w / 2 == field(text, "value")[0]


@pytest.mark.parametrize(
    ("variant", "options"),
    [("nu_svr", {"nu": 0.4})]
    + [
        (variant, {"bias": bias, **numbers})
        for variant, numbers in [("l1", {}), ("robust", {"radius": 0.2}), ("multiclass", {})]
        for bias in (True, False)
    ],
    ids=str,
)
def test_21_weak_duality_for_each_variant(variant, options):
    """The gap closes at the optima, and is open at feasible points near them and far."""
    X, y = blobs()
    y = {"nu_svr": X[:, 0] + y, "multiclass": X[:, :3].argmax(axis=1)}.get(variant, y)
    random, values = np.random.default_rng(21), {}
    for side in ("primal", "dual"):
        state = getattr(formulations, f"{variant}_{side}")
        stated = state(X, y, 1.7, sample_weight=WEIGHTS, **options)
        values[side] = [stated.solve("CLARABEL")]
        best = [(variable, variable.value) for variable in stated.variables()]
        for share in (1, 0.1, 0.01):
            moves = (cp.sum_squares(v - at - random.normal(size=v.shape)) for v, at in best)
            cp.Problem(cp.Minimize(sum(moves)), stated.constraints).solve("CLARABEL")
            for variable, at in best:
                variable.value = at + share * (variable.value - at)
            values[side].append(stated.objective.value)
    (P, *primals), (D, *duals) = values.values()
    assert max(duals) < D == pytest.approx(P, rel=1e-6)
    assert min(primals) > P
