"""The geometry that is drawn, held against NumPy."""

import math
import subprocess
import sys

import numpy as np
import pytest
from drawings import APART, MAPS, XOR, X, curve, drawn, legend, y
from scipy.spatial import Delaunay

import cvxsvm
from cvxsvm import SVM, InputError, NotApplicableError, kernels, optimum, plot


def outline(ellipse):
    angles = np.linspace(0, 2 * np.pi, 4001)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return ellipse.get_patch_transform().transform(circle)


def test_importing_the_package_loads_no_matplotlib():
    script = "import sys, cvxsvm; sys.exit(bool({'matplotlib', 'cvxsvm.plot'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("A", MAPS.values(), ids=MAPS)
def test_lines_and_slacks_of_a_linear_boundary(ax, A):
    svm = SVM(X, y, A=A)
    best = optimum(svm)
    assert plot.boundary(svm, ax=ax) is ax
    assert ax.get_aspect() == 1
    for level in (-1, 0, 1):
        assert np.allclose(curve(ax, f"f={level}") @ best.z + best.b, level)
    short = y * (X @ best.z + best.b) < 1 - 1e-6
    starts, ends = np.swapaxes(drawn(ax, "slack").get_segments(), 0, 1)
    assert np.array_equal(starts, X[short])
    assert np.allclose(ends @ best.z + best.b, y[short])
    assert np.allclose((ends - starts) @ [best.z[1], -best.z[0]], 0)
    for kind in ("free", "bound"):
        assert np.array_equal(drawn(ax, kind).get_offsets(), X[best.kinds == kind])


def test_curves_and_slacks_of_a_kernel_boundary(ax):
    svm = SVM(X, y, kernel=kernels.RBF(0.5))
    best = optimum(svm)

    def f(P):
        return np.exp(-0.5 * np.square(P[:, None] - X).sum(axis=2)) @ (best.alpha * y) + best.b

    plot.boundary(svm, best, ax=ax)
    for level in (-1, 0, 1):
        assert np.allclose(f(curve(ax, f"f={level}")), level, atol=2e-3)
    ends = np.array(drawn(ax, "slack").get_segments())[:, 1]
    assert np.allclose(f(ends), y[best.kinds == "bound"], atol=2e-3)


def test_one_dimension_shows_slacks_to_scale_and_the_band_of_biases(ax):
    plot.boundary(SVM([[-3], [-2], [2], [3]], [0, 0, 1, 1], C=0.025), ax=ax, feature_names=["t"])
    # w = C Σ yx = 1/4, and no sample passes its margin while b is within ±1/4.
    band = curve(ax, "biases")[:, 0]
    assert np.allclose([band.min(), band.max()], [-1, 1])
    lengths = np.ptp(drawn(ax, "slack").get_segments(), axis=1)
    assert np.allclose(lengths, [[0, 0.25], [0, 0.5], [0, 0.5], [0, 0.25]])
    assert ax.get_xlabel() == "t"


def test_a_hard_margin_has_no_slack_and_no_band(ax):
    plot.boundary(SVM(APART, y, C=math.inf), ax=ax)
    assert not {"slack ξ", "every best b", "bound: α = C"} & set(legend(ax))
    assert "margins: f = ±1" in legend(ax)


def test_a_hard_margins_legend_names_no_C(ax):
    plot.boundary(SVM(APART, y, C=math.inf), ax=ax)
    assert "free: α > 0" in legend(ax)


@pytest.mark.filterwarnings("ignore::cvxsvm.InaccurateWarning")
def test_an_uncertified_answers_legend_claims_nothing_of_alpha(ax):
    svm = SVM(X, y)
    plot.boundary(svm, cvxsvm.subgradient_descent(svm, steps=1).solution, ax=ax)
    assert "bound: yf < 1" in legend(ax)
    assert "α" not in "".join(legend(ax))


@pytest.mark.parametrize("A", [None, MAPS["tall"]], ids=["none", "tall"])
def test_an_exact_solution_is_drawn(ax, A):
    svm = SVM(X.round(1), y, A=A, C=0.1, sample_weight=np.arange(30) % 4 * 0.3)
    proven = cvxsvm.exact(svm)
    plot.boundary(svm, proven, ax=ax)
    z = np.array(proven.w, dtype=float) @ (np.eye(2) if A is None else A)
    assert np.allclose(curve(ax, "f=0") @ z + float(proven.b), 0)
    share = np.array(proven.alpha, dtype=float) / (0.1 * np.maximum(svm.sample_weight, 1e-9))
    assert np.array_equal(drawn(ax, "bound").get_offsets(), svm.X[np.isclose(share, 1)])


def test_an_exact_solution_is_drawn_with_its_own_alpha_and_on_its_own_problem_only(ax):
    svm = SVM([[0, 0], [0, 1], [2, 0], [2, 1]], [0, 0, 1, 1], C=math.inf)
    proven = cvxsvm.exact(svm)
    plot.boundary(svm, proven, ax=ax)
    assert np.array_equal(drawn(ax, "free").get_offsets(), svm.X[np.flatnonzero(proven.alpha)])
    for other in [svm.replace(C=0.1), svm.replace(X=svm.X + 1), SVM(X, y)]:
        with pytest.raises(InputError, match="Pass this SVM's"):
            plot.boundary(other, proven, ax=ax)


def test_an_exact_kernel_solution_is_drawn(ax):
    svm = XOR.replace(kernel=kernels.Polynomial(2), C=math.inf)
    proven = cvxsvm.exact(svm)
    plot.boundary(svm, proven, ax=ax)
    beta = svm.y * np.array(proven.alpha, dtype=float)
    assert np.allclose((curve(ax, "f=1") @ svm.X.T + 1) ** 2 @ beta + float(proven.b), 1, atol=1e-3)


@pytest.mark.parametrize("solve", [optimum, lambda svm: cvxsvm.primal(svm).solve()])
def test_zero_w_is_said_and_draws_no_line(ax, solve):
    plot.boundary(XOR, solve(XOR), ax=ax)
    assert legend(ax)[-1] == "w ≈ 0, so f ≈ 0.00"
    assert not any(artist.get_gid() for artist in ax.get_children())


def test_a_row_of_zero_weight_is_left_out(ax):
    svm = SVM([*X, [1e3, 1e3]], [*y, 1], sample_weight=[1] * 30 + [0])
    plot.boundary(svm, ax=ax)
    assert np.array_equal(drawn(ax, "class 1").get_offsets(), X[y > 0])
    assert ax.get_xlim()[1] < 10


def test_columns_in_different_units_fill_the_axes(ax):
    plot.boundary(SVM(X * [1, 1e3], y), ax=ax)
    assert ax.get_aspect() == "auto"
    assert np.ptp(ax.get_xlim()) < 2 * np.ptp(X[:, 0])


@pytest.mark.parametrize("space", ["input", "feature"])
@pytest.mark.parametrize("A", MAPS.values(), ids=MAPS)
@pytest.mark.parametrize("C", [0.02, 10])
def test_the_balls_touch_the_plane(ax, A, C, space):
    svm = SVM(X, y, C=C, A=A)
    plot.weighted_margin(svm, space=space, ax=ax)
    best, A = optimum(svm), np.eye(2) if A is None else A
    points = np.vstack([drawn(ax, f"class {sign}").get_offsets().data for sign in (-1, 1)])
    affine = np.linalg.lstsq(np.column_stack([points, np.ones(30)]), X @ best.z + best.b)[0]
    assert ax.patches
    for ball in ax.patches:
        rim = outline(ball)
        assert np.abs(rim @ affine[:2] + affine[2]).min() == pytest.approx(0, abs=1e-5)
        assert abs(ball.center @ affine[:2] + affine[2]) == pytest.approx(1)
        if space == "feature" or np.linalg.matrix_rank(A) == 2:
            spokes = (rim - ball.center) @ (A.T if space == "input" else np.eye(2))
            assert np.allclose(np.linalg.norm(spokes, axis=1), 1 / np.linalg.norm(best.w))
    if space == "feature":
        assert np.allclose(points @ points.T, X @ A.T @ A @ X.T)
    assert np.allclose(curve(ax, "f=1") @ affine[:2] + affine[2], 1)


@pytest.mark.parametrize("bias", [True, False])
def test_the_subspace_and_the_contours_around_it(ax, bias):
    A, s = MAPS["wide"], np.arange(30) % 3
    svm = SVM(X, y, A=A, bias=bias, sample_weight=s)
    plot.subspace(svm, ax=ax)
    assert np.allclose(drawn(ax, "col").get_xydata() @ [0.25, -1], 0)
    assert np.allclose(drawn(ax, "optimum").get_xydata(), A.T @ optimum(svm).w)
    (contours,) = ax.collections
    for level, path in zip(contours.levels, contours.get_paths(), strict=True):
        z = path.vertices[0]
        biases = y - X @ z if bias else [0]  # a piecewise linear loss is least at a corner
        loss = min(s @ np.maximum(0, 1 - y * (X @ z + b)) for b in biases)
        assert z @ np.linalg.pinv(A.T @ A) @ z / 2 + loss == pytest.approx(level, rel=0.02)


@pytest.mark.parametrize("A", MAPS.values(), ids=MAPS)
@pytest.mark.parametrize("bias", [True, False])
def test_the_nearest_points_span_the_margin(ax, A, bias):
    svm = SVM(APART, y, C=1e-3, A=A, bias=bias)
    plot.hulls(svm, ax=ax)
    start, end = drawn(ax, "nearest").get_xydata()
    gamma = 1 / np.linalg.norm(cvxsvm.hard_margin(svm).solve().w)
    assert np.linalg.norm(end - start) == pytest.approx(gamma * (2 if bias else 1))
    assert ((ax.patches[0].get_xy() - start) @ (end - start)).max() == pytest.approx(0, abs=1e-9)


def test_the_witness_is_in_both_hulls(ax):
    plot.hulls(SVM(X, y), ax=ax)
    (witness,) = drawn(ax, "a point in both").get_xydata()
    for sign, hull in zip((-1, 1), ax.patches, strict=True):
        assert Delaunay(X[y == sign]).find_simplex(witness, tol=1e-9) >= 0
        assert np.all(Delaunay(hull.get_xy()).find_simplex(X[y == sign], tol=1e-9) >= 0)


def test_hulls_of_one_dimension_are_segments(ax):
    plot.hulls(SVM([[0], [2], [1], [5]], [0, 0, 0, 1]), ax=ax)
    assert np.allclose(drawn(ax, "nearest").get_xydata(), [[2, 0], [5, 0]])
    assert set(ax.patches[0].get_xy()[:, 0]) == {0, 2}


def test_the_paths_follow_the_closed_form(ax):
    svm, Cs = SVM([[1], [-1], [5]], [1, -1, 1], bias=False), [2.0, 0.2, 0.3]
    plot.weight_path(svm, Cs, ax=ax)
    assert np.allclose(drawn(ax, "w₁").get_xydata(), [[0.2, 0.4], [0.3, 0.6], [2, 1]])
    ax.clear()
    plot.support_path(SVM([[1, 0], [0, 1]], [1, -1], bias=False), Cs, ax=ax)
    counts = [list(drawn(ax, name).get_ydata()) for name in ("all", "free", "bound")]
    assert counts == [[2, 2, 2], [0, 0, 2], [2, 2, 0]]


def test_a_long_path_names_its_largest_weights(ax):
    row = np.arange(1.0, 9.0)
    plot.weight_path(SVM([row, -row], [1, -1]), [1], ax=ax, feature_names=list("abcdefgh"))
    assert legend(ax) == [*"cdefgh", "the others"]


def test_errors_are_drawn_by_verdict(ax):
    svm = SVM(X, y)
    other = cvxsvm.primal(svm.replace(C=2))
    wrong = cvxsvm.Formulation(svm, other.problem, name="_a$^$", w=other.variables["w"])
    forms = [cvxsvm.primal, wrong, cvxsvm.hard_margin]
    plot.errors(cvxsvm.compare(svm, formulations=forms, solvers=["CLARABEL"]), ax=ax)
    ax.figure.canvas.draw()
    names = [label.get_text() for label in ax.get_yticklabels()]
    assert names == ["primal", "_a$^$", "hard_margin (skipped)"]
    filled, hollow, tolerance, _ = ax.lines
    off = optimum(svm.replace(C=2)).objective / optimum(svm).objective - 1
    assert hollow.get_xydata()[0] == pytest.approx([off, 1])
    assert filled.get_xdata()[0] < tolerance.get_xdata()[0] == 1e-6
    assert ax.get_xlim()[0] < 1e-16 < off < ax.get_xlim()[1]


@pytest.mark.parametrize("shape", [(4, 5), (1, 6)])
def test_each_cell_of_a_spectrum_is_at_its_frequency(ax, shape):
    (image,) = plot.spectrum(cvxsvm.FilterBank([[[1, -1]]], shape), ax=ax).images
    left, right, bottom, top = image.get_extent()
    across = left + (np.arange(shape[1]) + 0.5) * (right - left) / shape[1]
    down = top + (np.arange(shape[0]) + 0.5) * (bottom - top) / shape[0]
    assert np.allclose(image.get_array(), 2 - 2 * np.cos(2 * np.pi * across))
    assert np.allclose(down, np.sort(np.fft.fftfreq(shape[0])))


def test_the_template_is_z_on_a_centred_scale(ax):
    bank = cvxsvm.gabor_bank((3, 4), scales=1, orientations=2)
    svm = SVM(np.random.default_rng(1).normal(size=(30, 12)), y, A=bank)
    (image,) = plot.template(svm, ax=ax).images
    z = bank.matrix().T @ optimum(svm).w
    assert np.allclose(image.get_array(), z.reshape(3, 4))
    assert image.get_clim() == pytest.approx((-np.abs(z).max(), np.abs(z).max()))


def test_names_stay_literal_and_the_legend_is_clear_of_the_data(ax):
    plot.boundary(SVM(X, y), ax=ax, feature_names=("$x$", "$a_^$"), class_names=("_no", "$^$"))
    ax.set_title("A title")
    ax.figure.canvas.draw()  # mathtext would raise here
    assert legend(ax)[:2] == ["_no", "$^$"]
    assert not ax.xaxis.label.get_parse_math()
    box = ax.get_legend().get_window_extent()
    assert 0 <= box.y0 < box.y1 <= ax.xaxis.label.get_window_extent().y0
    assert ax.title.get_window_extent().y1 <= ax.figure.bbox.y1


def test_a_figure_with_a_colour_bar_keeps_its_own_layout(ax):
    ax.figure.colorbar(ax.scatter(*X.T, c=y))
    plot.boundary(SVM(X, y), ax=ax).figure.canvas.draw()
    assert ax.figure.get_layout_engine() is None


def test_a_solver_with_no_value_is_not_in_the_legend(ax):
    plot.errors(cvxsvm.compare(XOR, formulations=[cvxsvm.hard_margin], solvers=["OSQP"]), ax=ax)
    assert legend(ax) == ["tolerance"]


@pytest.mark.parametrize("draw", [plot.hulls, plot.weighted_margin, plot.subspace])
def test_a_picture_keeps_its_limits_and_names_nothing_beyond_them(ax, draw):
    ax.set(xlim=(-90, -80), ylim=(50, 60))
    draw(SVM(X, y, A=MAPS["wide"]), ax=ax)
    assert (ax.get_xlim(), ax.get_ylim()) == ((-90, -80), (50, 60))
    assert all(text.endswith(("all over this view", "a power of 2")) for text in legend(ax))


def test_no_axes_means_a_new_figure():
    pyplot = pytest.importorskip("matplotlib.pyplot")
    pyplot.switch_backend("agg")
    first, second = plot.hulls(XOR), plot.hulls(XOR)
    pyplot.close("all")
    assert first.figure is not second.figure


@pytest.mark.parametrize("draw", [plot.boundary, plot.weighted_margin, plot.subspace, plot.hulls])
def test_what_has_no_picture_is_refused(ax, draw):
    with pytest.raises(InputError, match="at most two dimensions, but these have 4"):
        draw(SVM(np.hstack([X, X]), y), ax=ax)
    with pytest.raises(InputError, match="precomputed"):
        draw(SVM(np.eye(2), [0, 1], kernel="precomputed"), ax=ax)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: plot.boundary(XOR, optimum(SVM(X, y))), InputError, "other data"),
        (lambda: plot.boundary(XOR, "best"), InputError, "must be a cvxsvm.Solution"),
        (lambda: plot.boundary(XOR, feature_names="ab"), InputError, "must hold 2"),
        (lambda: plot.weighted_margin(XOR, space="dual"), InputError, "space must be"),
        (lambda: plot.weighted_margin(SVM(X[:, :1], y)), InputError, "two inputs"),
        (lambda: plot.weighted_margin(XOR), NotApplicableError, "w = 0"),
        (lambda: plot.subspace(XOR), NotApplicableError, "rank 1"),
        (lambda: plot.hulls(XOR.replace(kernel=kernels.RBF(1))), NotApplicableError, "kernel"),
        (lambda: plot.support_path(XOR, []), InputError, "at least one"),
        (lambda: plot.support_path(XOR, [math.inf]), InputError, "finite"),
        (lambda: plot.hulls(XOR, ax=[1, 2]), InputError, "one Matplotlib Axes"),
        (lambda: plot.errors(XOR), InputError, "cvxsvm.compare"),
        (lambda: plot.spectrum(np.eye(2)), InputError, "FilterBank"),
        (lambda: plot.template(XOR), InputError, "FilterBank"),
    ],
)
def test_bad_requests_say_what_is_wrong(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("draw", [plot.boundary, plot.hulls, plot.weighted_margin])
@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ({1: "$yes", -1: "no", 7: "unused"}, ["no", "$yes"]),
        ({"no": -1, "yes": 1}, ["no", "yes"]),
        (["", "b"], ["", "b"]),
        (["a", "a"], ["a", "a"]),
    ],
)
def test_each_class_has_a_key_with_its_own_name(ax, draw, given, shown):
    draw(SVM(X, y), ax=ax, class_names=given)
    assert [text.strip() for text in legend(ax)[:2]] == shown


@pytest.mark.parametrize("given", [{1: "b", 0: "a"}, {"a": X[:, 0], "b": X[:, 1]}])
def test_features_are_named_by_a_dict_of_places_or_of_columns(ax, given):
    plot.boundary(SVM(X, y), ax=ax, feature_names=given)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("a", "b")


@pytest.mark.parametrize("given", [{0: "no", 1: "yes"}, {"yes": 1, "no": -1}, {"no", "yes"}])
def test_names_that_cannot_be_matched_to_the_classes_are_refused(ax, given):
    with pytest.raises(InputError, match="class_names must be a list in order, or a dict"):
        plot.boundary(SVM(X, y), ax=ax, class_names=given)


@pytest.mark.parametrize(("data", "aspect"), [(X, "auto"), (APART, 1)])
def test_hulls_share_a_scale_between_unlike_units_only_for_a_right_angle(ax, data, aspect):
    assert plot.hulls(SVM(data * [1, 1000], y), ax=ax).get_aspect() == aspect


def test_an_array_is_no_choice_of_picture():
    with pytest.raises(InputError, match="space must be"):
        plot.weighted_margin(SVM(X, y), space=np.array(["input", "feature"]))
    with pytest.raises(InputError, match="show must be"):
        plot.full_path(cvxsvm.full_path(XOR), show=np.array(["w", "nu"]))
