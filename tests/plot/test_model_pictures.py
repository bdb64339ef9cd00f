"""The pictures of the other four models, against scikit-learn, linear programmes and hand work."""

import numpy as np
import pytest
from drawings import MAPS, X, arrow, curve, drawn, labels, legend, lines, rbf, slacks, y
from scipy.optimize import linprog
from sklearn import svm as libsvm

import cvxsvm
from cvxsvm import SVM, SVR, InputError, NotApplicableError, NuSVM, OneClass, SquaredHingeSVM, plot
from cvxsvm.kernels import RBF

S = 1.0 + np.arange(30) % 3
x, t = X[:, :1], np.sin(X[:, 0]) + X[:, 1] / 4
FOUR = np.array([[0], [1], [3], [4]])


def test_the_squared_hinge_has_its_support_vectors_inside_its_margins(ax):
    # With w = 2/3 and b = −4/3, each middle sample has ξ = 1/3, and w = 2α = 4Cξ.
    plot.boundary(SquaredHingeSVM(FOUR, [0, 0, 1, 1], C=0.5), show="alpha", ax=ax)
    assert np.allclose(curve(ax, "f=1")[:, 0], 3.5)
    assert np.allclose(slacks(ax), [[[1, -1], [3, 1]], [[1, -2 / 3], [3, 2 / 3]]])
    assert drawn(ax, "free: α = 2Cξ").get_offsets().tolist() == [[1, -1], [3, 1]]
    assert "α = 0.333" in labels(ax)


@pytest.mark.parametrize("scale", [1, 1e-5])
@pytest.mark.parametrize("kernel", [None, RBF(0.5)], ids=["linear", "rbf"])
def test_the_margins_of_nu_are_where_libsvms_scores_are_one(ax, kernel, scale):
    A = MAPS["square"]
    peer = libsvm.NuSVC(nu=0.47, kernel="rbf" if kernel else "linear", gamma=0.5, tol=1e-9)
    peer.fit(np.repeat(X @ A.T, S.astype(int), axis=0), np.repeat(y, S.astype(int)))
    kernel = kernel and RBF(0.5 / scale**2)
    plot.boundary(NuSVM(X * scale, y, nu=0.47, A=A, kernel=kernel, sample_weight=S), ax=ax)
    for level in (-1, 0, 1):
        found = peer.decision_function(curve(ax, f"f={level}") / scale @ A.T)
        assert np.allclose(found, level, atol=0.01)
    starts, ends = slacks(ax) / scale
    short = y * peer.decision_function(X @ A.T) < 1 - 1e-4
    assert np.allclose(starts, X[short])
    assert np.allclose(peer.decision_function(ends @ A.T), y[short], atol=0.01)
    assert "bound: α = s/n" in legend(ax)


def test_a_given_line_of_nu_has_its_own_best_rho(ax):
    plot.boundary(NuSVM(X, y, nu=0.45), w=[1, 0], b=0.1, show="width", ax=ax)
    margins = y * (X[:, 0] + 0.1)
    rho = min(margins, key=lambda rho: np.maximum(0, rho - margins).mean() - 0.45 * rho)
    assert np.allclose(arrow(ax, "width")[:, 0], [-rho - 0.1, rho - 0.1])
    assert f"margins: f = ±ρ, ρ = {rho:.3g}" in legend(ax)
    assert "α" not in "".join(legend(ax))


def test_over_one_input_the_graph_of_nu_meets_the_labels_at_the_margins(ax):
    plot.boundary(NuSVM(FOUR, [0, 0, 1, 1], nu=0.25), ax=ax)
    along, height = drawn(ax, "score f(x)/ρ").get_xydata().T
    assert np.allclose(height, along - 2)


@pytest.mark.parametrize("kernel", [None, RBF(0.5)], ids=["linear", "rbf"])
def test_the_tube_is_around_libsvms_fit(ax, kernel):
    peer = libsvm.SVR(kernel="rbf" if kernel else "linear", gamma=0.5, epsilon=0.3, tol=1e-9)
    peer.fit(2 * x, t, sample_weight=S)
    svr = SVR(x, t + 1e7, epsilon=0.3, A=[[2]], kernel=kernel, sample_weight=S)
    plot.boundary(svr, show="width", ax=ax)
    for side in (-1, 0, 1):
        along, height = drawn(ax, f"f={side}").get_xydata().T
        assert np.allclose(height - 1e7, peer.predict(2 * along[:, None]) + 0.3 * side, atol=1e-4)
    miss = t - peer.predict(2 * x)
    starts, ends = slacks(ax)
    outside = np.abs(miss) > 0.3 + 1e-4
    assert np.array_equal(starts, drawn(ax, "bound: |α| = Cs").get_offsets())
    assert np.allclose((starts - ends)[:, 1], (miss - 0.3 * np.sign(miss))[outside], atol=1e-4)
    assert np.allclose(np.diff(arrow(ax, "width"), axis=0), [0, 0.6])


def test_a_tube_that_holds_every_sample_says_so_and_shows_every_best_b(ax):
    plot.boundary(SVR(FOUR, [0, 1, 0, 1], epsilon=2), ax=ax)
    assert np.allclose(drawn(ax, "f=0").get_ydata(), 0.5)
    assert set(curve(ax, "biases")[:, 1]) == {-1, 2}
    names = ["fit f(x)", "tube: f ± ε, ε = 2", "every best b", "w = 0: the tube holds every sample"]
    assert legend(ax) == ["samples", *names]


def test_a_tube_of_no_width_is_not_named_and_a_given_fit_has_the_best_bias(ax):
    plot.boundary(SVR([[0], [1], [2]], [10, 15, 13], epsilon=0), w=0.5, ax=ax)
    assert legend(ax) == ["samples", "w = 0.5, b = 12", "slack ξ"]


def test_an_exact_regression_has_signed_fractions(ax):
    svr = SVR([[0], [1]], [0, 3], C=0.5, epsilon=0.25)
    plot.boundary(svr, cvxsvm.exact(svr), show="alpha", ax=ax)
    assert labels(ax) == {"α = −1/2": (0, 0), "α = 1/2": (1, 3)}
    assert len(drawn(ax, "bound").get_offsets()) == 2


def test_the_region_of_one_class_is_libsvms(ax):
    peer = libsvm.OneClassSVM(nu=0.25, gamma=0.3, tol=1e-9).fit(X, sample_weight=S)

    def f(P):
        return rbf(P, peer.support_vectors_, 0.3) @ peer.dual_coef_[0] / peer.offset_ - 1

    plot.boundary(OneClass(X, nu=0.25, kernel=RBF(0.3), sample_weight=S), ax=ax)
    assert np.allclose(f(curve(ax, "f=0")), 0, atol=1e-3)
    starts, ends = slacks(ax)
    assert np.array_equal(starts, X[f(X) < -1e-5])
    assert np.allclose(f(ends), 0, atol=1e-3)
    assert "region: f ≥ 0" in legend(ax)
    assert not lines(ax, "f=1")


def test_one_class_far_from_the_origin_still_has_its_line(ax):
    plot.boundary(OneClass(1e7 + FOUR, nu=0.4), ax=ax)  # ρ is at the second of four samples
    assert np.allclose(curve(ax, "f=0")[:, 0] - 1e7, 1, atol=1e-5)


def test_at_the_largest_nu_the_band_of_biases_has_no_end(ax):
    plot.boundary(OneClass(1 + FOUR, nu=1), ax=ax)
    band = curve(ax, "biases")[:, 0]
    assert (band.min(), band.max()) == pytest.approx((5, ax.get_xlim()[1]))


def test_a_band_too_thin_to_see_is_not_given_a_key(ax):
    plot.boundary(SVM([[-1], [1]], [0, 1], C=0.499), ax=ax)
    assert "every best b is under the line" in legend(ax)


@pytest.mark.parametrize(
    ("model", "words"),
    [(NuSVM(X, y, nu=0.1), "the reduced hulls meet"), (OneClass(X), "every point is inside")],
)
@pytest.mark.parametrize("by_cvxpy", [False, True])
def test_an_optimum_of_zero_draws_no_line_and_says_why(ax, model, words, by_cvxpy):
    plot.boundary(model, model.FORMULATIONS[0](model).solve() if by_cvxpy else None, ax=ax)
    assert legend(ax)[-1] == f"w = 0: {words}"
    assert not lines(ax, "f=0")


def farthest(points, caps, direction):
    ones = np.ones((1, len(caps)))
    return -linprog(-points @ direction, A_eq=ones, b_eq=[1], bounds=[(0, c) for c in caps]).fun


@pytest.mark.parametrize("A", ["none", "square", "wide"])
def test_the_reduced_hulls_reach_as_far_as_a_linear_programme(ax, A):
    plot.hulls(NuSVM(X, y, nu=0.6, A=MAPS[A], sample_weight=S), ax=ax)
    Phi = X if A == "none" else np.pad(X @ MAPS[A].T, [(0, 0), (0, 2 - len(MAPS[A]))])
    start, end = drawn(ax, "nearest").get_xydata()
    caps, angles = 2 * S / (0.6 * S.sum()), np.arange(9) * 0.7
    for sign, hull, own in zip((-1, 1), lines(ax, "reduced"), (start, end), strict=True):
        towards = sign * (start - end)
        for way in [*np.column_stack([np.cos(angles), np.sin(angles)]), towards]:
            reach = farthest(Phi[y == sign], caps[y == sign], way)
            assert (hull.get_xy() @ way).max() == pytest.approx(reach, abs=1e-9)
        assert own @ towards == pytest.approx(reach)  # so no two points are nearer


def test_reduced_hulls_that_meet_share_the_star(ax):
    plot.hulls(NuSVM(X, y, nu=0.1), ax=ax)
    (star,) = drawn(ax, "a point in both reduced").get_xydata()
    for sign in (-1, 1):
        rows = np.vstack([X[y == sign].T, np.ones(15)])
        assert linprog(np.zeros(15), A_eq=rows, b_eq=[*star, 1], bounds=(0, 2 / 3)).success


def test_at_the_largest_nu_the_smaller_hull_is_its_mean(ax):
    plot.hulls(NuSVM(X[:25], y[:25], nu=0.8), ax=ax)
    dot = lines(ax, "reduced")[1]
    assert np.allclose(dot.get_xydata(), X[15:25].mean(axis=0))
    assert {"reduced hull", "reduced to a point"} <= set(legend(ax))


def test_the_point_of_one_reduced_hull_nearest_the_origin_is_w(ax):
    plot.hulls(OneClass(X + 4, nu=0.3), ax=ax)
    w = libsvm.OneClassSVM(nu=0.3, kernel="linear", tol=1e-9).fit(X + 4).coef_[0] / (0.3 * 30)
    assert np.allclose(drawn(ax, "nearest").get_xydata(), [w, [0, 0]], atol=1e-5)
    assert (drawn(ax, "reduced").get_xy() @ w).min() == pytest.approx(w @ w, rel=1e-5)


def test_the_hulls_of_the_squared_hinge_are_whole(ax):
    plot.hulls(SquaredHingeSVM(FOUR, [0, 0, 1, 1]), ax=ax)
    assert np.allclose(drawn(ax, "nearest points, 2γ").get_xydata(), [[1, 0], [3, 0]])


def test_any_model_has_a_template(ax):
    svr = SVR(X, t, A=cvxsvm.FilterBank([[[1]]], (1, 2)))
    z = libsvm.SVR(kernel="linear", tol=1e-9).fit(X, t).coef_
    assert np.allclose(plot.template(svr, ax=ax).images[0].get_array(), z, atol=1e-5)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: plot.boundary(SVR(X, t)), InputError, "one input"),
        (lambda: plot.boundary(SVR(x, t), show="w"), NotApplicableError, "slope"),
        (lambda: plot.boundary(OneClass(X), show="width"), NotApplicableError, "no margins"),
        (lambda: plot.boundary(OneClass(X), class_names="ab"), InputError, "no classes"),
        (lambda: plot.hulls(SVR(x, t)), NotApplicableError, "no hulls"),
        (lambda: plot.hulls(NuSVM(X, y, kernel=RBF(1))), NotApplicableError, "kernel"),
        (lambda: plot.lift(OneClass(x)), NotApplicableError, "OneClass has none"),
        (lambda: plot.weighted_margin(NuSVM(X, y)), NotApplicableError, "NuSVM"),
        (lambda: plot.subspace(SquaredHingeSVM(X, y)), NotApplicableError, "SquaredHingeSVM"),
        (lambda: plot.weight_path(NuSVM(X, y), [1]), NotApplicableError, "NuSVM"),
        (lambda: plot.support_path(OneClass(X), [1]), NotApplicableError, "OneClass"),
    ],
)
def test_what_a_model_has_no_picture_of_is_refused(call, error, message):
    with pytest.raises(error, match=message):
        call()
