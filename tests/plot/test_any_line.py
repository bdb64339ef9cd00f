"""``boundary`` on lines that are given, on several at once, and with what ``show`` adds."""

import math
import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from common import BASE, ROOT
from drawings import MAPS, X, arrow, curve, drawn, labels, legend, lines, slacks, y
from matplotlib import pyplot
from matplotlib.colors import to_rgba

import cvxsvm
from cvxsvm import SVM, InputError, NotApplicableError, kernels, optimum, plot

SOFT = SVM(X, y)
# The optimum has w = (2/3, 1/3), b = −7/3 and α = (0, 0, 5/18, 1/6, 1/9, 0).
SIX = SVM([[0, 2], [1, 0], [1, 2], [3, 4], [4, 2], [5, 4]], [0, 0, 0, 1, 1, 1], C=math.inf)


def claims_alpha(ax):
    return "α" in "".join([*legend(ax), *labels(ax)])


@pytest.mark.parametrize("parts", ["w", "z", "wz"])
def test_a_given_line_is_drawn_as_given_with_its_own_slacks(ax, parts):
    known = {"w": [1, 2, 0], "z": np.array([1, 0.4])}
    plot.boundary(SVM(X, y, A=MAPS["tall"]), b=0.3, ax=ax, **{name: known[name] for name in parts})
    for level in (-1, 0, 1):
        assert np.allclose(curve(ax, f"f={level}") @ known["z"] + 0.3, level)
    short, (starts, ends) = y * (X @ known["z"] + 0.3) < 1, slacks(ax)
    assert np.array_equal(starts, X[short])
    assert np.allclose(ends @ known["z"] + 0.3, y[short])
    name = "z = (1, 0.4), b = 0.3" if parts == "z" else "w = (1, 2, 0), b = 0.3"
    assert legend(ax)[2:] == [name, "margins: f = ±1", "slack ξ"]


def test_a_name_keeps_the_digits_that_were_typed_and_rounds_the_rest(ax):
    plot.boundary(SOFT, w=[1, 1 / 3], b=-1.03125, ax=ax)
    assert "w = (1, 0.333), b = −1.03125" in legend(ax)


@pytest.mark.parametrize("offset", [[2015, 0], [1500, 1500], [1.7e9, 5e6]])
def test_far_from_the_origin_a_name_still_gives_the_line(ax, offset):
    w = np.array([2, 1]) / 3
    plot.boundary(SVM(X + offset, y), w=w, b=1 / 7 - w @ offset, ax=ax)
    *written, b = map(float, re.findall(r"-?\d[\d.e+-]*", legend(ax)[2].replace("−", "-")))
    assert curve(ax, "f=0") @ written + b == pytest.approx(0, abs=0.02)


def test_a_second_line_takes_away_the_band_of_biases(ax):
    svm = SVM([[-3], [-2], [2], [3]], [0, 0, 1, 1], C=0.025)
    assert lines(plot.boundary(svm, ax=ax), "biases")
    plot.boundary(svm, w=1, b=0.5, ax=ax)
    assert not lines(ax, "biases")
    assert "every best b" not in legend(ax)


def test_an_omitted_bias_is_the_best_one(ax):
    s, scores = 1 + np.arange(30) % 4 / 7, (X + 50) @ [1, 0]
    plot.boundary(SVM(X + 50, y, sample_weight=s), w=[1, 0], ax=ax)
    best = min(y - scores, key=lambda b: s @ np.maximum(0, 1 - y * (scores + b)))
    assert np.allclose(curve(ax, "f=0")[:, 0], -best)


@pytest.mark.parametrize(
    ("svm", "given"),
    [
        (SVM(X, y, C=math.inf), {"w": [1, 1], "b": 0.5}),  # there is no optimum
        (SVM(X, y, A=MAPS["wide"]), {"z": [0, 1], "b": 0.5}),  # z is not in col(Aᵀ)
        (SVM(X, y, bias=False), {"w": optimum(SVM(X, y, bias=False)).w, "b": 0.5}),
        (SOFT, {"w": optimum(SOFT).w, "b": optimum(SOFT).b + 0.01}),
        (SOFT, {"w": [1e-9, 1e-9], "b": 0}),
        (SIX, {"w": [4 / 3, 2 / 3], "b": -14 / 3}),  # the right boundary, at the wrong scale
    ],
)
def test_a_line_that_is_not_the_optimum_has_no_kinds_and_no_alpha(ax, svm, given):
    plot.boundary(svm, ax=ax, **given)
    z = np.array(given.get("w", given.get("z")))
    assert np.allclose((curve(ax, "f=0") @ z + given["b"]) / np.abs(z).max(), 0)
    assert not re.search("α|free|bound", "".join(legend(ax)))
    assert drawn(ax, "f=0").get_linestyle()[0][1] is not None  # solid is for an optimum
    with pytest.raises(NotApplicableError, match="no α to show"):
        plot.boundary(svm, ax=ax, show="alpha", **given)


def test_the_optimum_given_by_hand_has_them(ax):
    plot.boundary(SIX, w=[2 / 3, 1 / 3], b=-7 / 3, show="alpha", ax=ax)
    assert drawn(ax, "free").get_offsets().tolist() == [[1, 2], [3, 4], [4, 2]]
    assert labels(ax)["α = 0.278"] == (1, 2)


def test_any_best_bias_is_the_optimum_and_keeps_the_band_in_place(ax):
    plot.boundary(SVM([[-3], [-2], [2], [3]], [0, 0, 1, 1], C=0.025), w=0.25, b=0.2, ax=ax)
    band = curve(ax, "biases")[:, 0]
    assert np.allclose([band.min(), band.max(), *curve(ax, "f=0")[:1, 0]], [-1, 1, -0.8])
    assert "bound: α = C" in legend(ax)


@pytest.mark.parametrize("other", [SOFT.replace(C=0.05), SVM(X[::-1], y[::-1] * -1)])
def test_another_problems_solution_is_marked_by_its_own_margins(ax, other):
    plot.boundary(SOFT, optimum(other), ax=ax)
    inside = y * (X @ optimum(other).w + optimum(other).b) < 1 - 1e-3
    assert np.array_equal(drawn(ax, "bound: yf < 1").get_offsets(), X[inside])
    assert not claims_alpha(ax)


def test_a_formulations_answer_is_the_optimum(ax):
    plot.boundary(SOFT, cvxsvm.dual(SOFT).solve(), ax=ax)
    assert "bound: α = C" in legend(ax)


def test_several_lines_differ_without_colour_and_share_one_legend(ax):
    plot.boundary(SIX, w=[1, 0], b=-2, label="_a", ax=ax, class_names=["$", "$$"])
    plot.boundary(SIX, ax=ax, feature_names=["u", "v"])
    plot.boundary(SIX, w=[1, 2], b=-6.5, margins=False, ax=ax)
    plot.boundary(SIX, w=[0, 1], b=-3, label="", margins=False, ax=ax)
    ax.figure.canvas.draw()
    names = ["_a", "optimum, hard margin", "free: α > 0", "w = (1, 2), b = −6.5"]
    assert legend(ax) == ["$", "$$", *names, "thin: their margins"]
    assert (ax.get_xlabel(), len(lines(ax, "f=1"))) == ("u", 2)
    curves, keys = lines(ax, "f=0"), np.array(ax.get_legend().legend_handles)[[2, 3, 5]]
    assert len({str(found.get_linestyle()) for found in curves}) == 4
    weights = [[1, 0, -2], [2, 1, -7], [1, 2, -6.5]]
    for found, key, (*w, b) in zip(curves, keys, weights, strict=False):
        assert np.allclose(found.get_paths()[0].vertices @ w + b, 0)
        assert tuple(found.get_edgecolor()[0]) == to_rgba(key.get_color())
    assert len(ax.collections) == 4 + 4 + 2 + 1  # lines, margins, classes and rings: no tint


def test_of_several_optima_the_latest_keeps_its_support_vectors(ax):
    for C in (0.02, 100):
        plot.boundary(SOFT.replace(C=C), ax=ax)
    best = optimum(SOFT.replace(C=100))
    assert np.array_equal(drawn(ax, "bound").get_offsets(), X[np.isclose(best.alpha, 100)])
    assert {"optimum, C = 0.02", "bound: α = C (optimum, C = 100)"} <= set(legend(ax))
    ax.clear()
    assert "boundary: f = 0" in legend(plot.boundary(SOFT, ax=ax))


def test_a_picture_that_was_taken_apart_starts_afresh(ax):
    for artist in plot.boundary(SOFT, w=[1, 0], ax=ax).collections:
        artist.remove()
    assert {"boundary: f = 0", "slack ξ"} <= set(legend(plot.boundary(SOFT, ax=ax)))


def test_limits_that_were_set_are_kept_and_the_line_crosses_them(ax):
    ax.set(xlim=(9, -9), ylim=(-20, 20))
    plot.boundary(SOFT, w=[0, 1], b=0, show="width", ax=ax).figure.canvas.draw()
    assert (ax.get_xlim(), ax.get_ylim()) == ((9, -9), (-20, 20))
    assert np.ptp(curve(ax, "f=0")[:, 0]) == 18


def test_one_limit_is_kept_and_the_other_fitted(ax):
    ax.set_xlim(-1, 1)
    plot.boundary(SVM(X + np.array([0, 100]), y), ax=ax)
    assert ax.get_xlim() == (-1, 1)
    assert 95 < ax.get_ylim()[0] < X[:, 1].min() + 100


@pytest.mark.parametrize("scale", [3, 0.1])
def test_the_limits_of_an_earlier_plot_are_kept_if_they_hold_the_samples(ax, scale):
    ax.plot(*X.T * scale, ".")
    before = ax.axis()
    left, right, *_ = plot.boundary(SOFT, ax=ax).axis()
    assert (ax.axis() == before) == (scale == 3)
    assert left < X[:, 0].min() < X[:, 0].max() < right


@pytest.mark.parametrize(
    ("limits", "names"),
    [
        ((-1, 5), ["class -1", "class 1", "free: 0 < α < C", "boundary: f = 0", "margins: f = ±1"]),
        ((2.5, 5), ["class 1", "free: 0 < α < C", "margin: f = +1", "f ≥ 0 all over this view"]),
        ((1.5, 2.5), ["boundary: f = 0"]),
    ],
)
def test_the_legend_names_what_is_in_view_and_no_more(ax, limits, names):
    ax.set_xlim(limits)
    assert legend(plot.boundary(BASE, ax=ax)) == [*names, "score f(x)"]


def test_the_arrows_are_the_normal_and_the_width(ax):
    plot.boundary(SIX, show=["w", "width"], ax=ax)
    tail, tip = arrow(ax, "w")
    assert tail @ [2, 1] == pytest.approx(7)
    assert (tip - tail) / np.linalg.norm(tip - tail) == pytest.approx(np.array([2, 1]) / 5**0.5)
    assert arrow(ax, "width") @ [2 / 3, 1 / 3] - 7 / 3 == pytest.approx([-1, 1])
    assert math.dist(*arrow(ax, "width")) == pytest.approx(6 / 5**0.5)
    assert set(labels(ax)) == {"w = (0.667, 0.333)", "2/‖w‖ = 2.68"}


def test_with_a_map_the_width_among_the_inputs_is_not_called_that_of_w(ax):
    plot.boundary(SIX.replace(A=2 * np.eye(2)), show=["w", "width"], ax=ax)
    assert set(labels(ax)) == {"z = (0.667, 0.333)", "2/‖z‖ = 2.68"}
    assert "among the features, 2/‖w‖ = 5.37" in legend(ax)


def test_numbers_count_the_users_rows_and_exact_alphas_are_fractions(ax):
    svm = SIX.replace(sample_weight=[0, 1, 1, 1, 1, 1])
    plot.boundary(svm, cvxsvm.exact(svm), show=["numbers", "alpha"], ax=ax)
    texts = ["2: α = 0", "3: α = 5/18", "4: α = 1/6", "5: α = 1/9", "6: α = 0"]
    assert labels(ax) == dict(zip(texts, map(tuple, svm.X[1:]), strict=True))


@pytest.mark.parametrize("size", [(6.4, 5.8), pytest.param((9, 5), marks=pytest.mark.slow)])
def test_labels_are_clear_of_each_other_and_of_the_samples(ax, size):
    plot.boundary(SOFT, show=["w", "width", "numbers", "alpha"], ax=ax)
    ax.figure.set_size_inches(size)
    ax.figure.canvas.draw()
    boxes = [text.get_window_extent() for text in ax.texts if text.get_text()]
    assert len(boxes) == 32
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert not any(box.count_contains(ax.transData.transform(X)) for box in boxes)
    assert all(ax.bbox.count_contains(box.corners()) == 4 for box in boxes)
    assert sum("α" in text for text in labels(ax)) == np.count_nonzero(optimum(SOFT).alpha)
    assert "α = 0 where not given" in legend(ax)


def test_a_data_frames_columns_name_the_axes(ax):
    plot.boundary(SVM(pd.DataFrame(X, columns=["$a", "b"]), y), ax=ax)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("$a", "b")


@pytest.mark.parametrize(
    ("svm", "arguments", "error", "message"),
    [
        (SOFT, {"solution": optimum(SOFT), "b": 0}, InputError, "not both"),
        (SOFT, {"b": 0}, InputError, "Give w or z"),
        (SOFT, {"w": [1, 2, 3]}, InputError, "length 2"),
        (SOFT, {"w": [1, 2], "b": math.nan}, InputError, "NaN"),
        (SOFT, {"w": [1, 2], "z": [2, 1]}, InputError, "two lines"),
        (SOFT, {"show": ["w", "margin"]}, InputError, "'width'.*not 'margin'"),
        (SOFT, {"show": True}, InputError, "not True"),
        (SVM(X, y, kernel=kernels.RBF(1)), {"w": [1, 2]}, NotApplicableError, "no w or z"),
        (SVM(X, y, kernel=kernels.RBF(1)), {"show": "w"}, NotApplicableError, "features"),
        (SVM(np.tile(X, (7, 1)), np.tile(y, 7)), {"show": "numbers"}, InputError, "210"),
    ],
)
def test_a_bad_request_is_refused_before_anything_is_drawn(ax, svm, arguments, error, message):
    with pytest.raises(error, match=message):
        plot.boundary(svm, ax=ax, **arguments)
    assert not ax.has_data()


@pytest.mark.slow
def test_the_examples_of_the_manual_run():
    page = (ROOT / "docs" / "instructors.md").read_text("utf-8")
    blocks, names = re.findall(r"^```python\n(.*?)^```", page, re.M | re.S), {}
    exec("\n".join(blocks), names)
    pyplot.close("all")
    assert len(blocks) == 3
    assert "α = 5/18" in labels(names["ax"])


def test_a_huge_bias_does_not_make_w_zero(ax):
    plot.boundary(SIX, w=[1, 0], b=-1e17, ax=ax)
    assert "f ≤ 0 all over this view" in legend(ax)
    assert "w ≈ 0" not in "".join(legend(ax))


def test_a_lone_line_says_that_it_is_another_problems(ax):
    plot.boundary(SOFT, optimum(SOFT.replace(C=0.01)), ax=ax)
    assert "another problem's optimum" in legend(ax)


def test_a_width_is_a_distance_when_rho_is_negative(ax):
    plot.boundary(cvxsvm.NuSVM(SIX.X, SIX.y, nu=0.5), w=[-1, 0], show="width", ax=ax)
    assert "margins: f = ±ρ, ρ = −1.5" in legend(ax)
    assert list(labels(ax)) == ["2|ρ|/‖w‖ = 3"]
    assert sorted(arrow(ax, "width")[:, 0]) == pytest.approx([1, 4])


def test_a_width_far_beyond_the_view_is_given_in_words(ax):
    plot.boundary(SIX, w=[1e-200, 0], b=-2e-200, show=["w", "width"], ax=ax).figure.canvas.draw()
    assert "2/‖w‖ = 2e+200, far beyond this view" in legend(ax)
    tail, tip = arrow(ax, "w")
    assert tail[0] == pytest.approx(2)
    assert tip[0] > 2.5
    assert tip[1] == tail[1]


@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_arrows_are_right_in_any_units(ax, scale):
    plot.boundary(SIX.replace(X=SIX.X * scale), show=["w", "width"], ax=ax).figure.canvas.draw()
    (normal,), (width,) = (np.diff(arrow(ax, gid), axis=0) / scale for gid in ("w", "width"))
    assert normal / np.linalg.norm(normal) == pytest.approx(np.array([2, 1]) / 5**0.5)
    assert width == pytest.approx([2.4, 1.2])


def test_a_tiny_z_must_still_agree_with_w():
    with pytest.raises(InputError, match="two lines"):
        plot.boundary(SIX, w=[1e-200, 0], z=[0, 1e-200])
