"""The losses, the lift, and a fitted classifier's regions."""

import math

import numpy as np
import pandas as pd
import pytest
from drawings import X, curve, drawn, legend, lines, y
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PowerTransformer

from cvxsvm import SVM, InputError, NotApplicableError, kernels, plot
from cvxsvm.estimators import CertifiedSVC

CENTRES = np.array([[0.0, 0.0], [4.0, 1.0], [1.0, 5.0]])
LOSSES = {
    "zero_one": lambda t: float(t <= 0),
    "hinge": lambda t: max(0, 1 - t),
    "squared_hinge": lambda t: max(0, 1 - t) ** 2,
    "logistic": lambda t: math.log2(1 + math.exp(-t)),
    "exponential": lambda t: math.exp(-t),
    "perceptron": lambda t: max(0, -t),
}


def test_each_loss_is_its_formula_with_sharp_corners_and_a_look_of_its_own(ax):
    ax.set_xlim(-5, 4)
    plot.losses(show=LOSSES, ax=ax)
    for name, loss in LOSSES.items():
        t, height = drawn(ax, name).get_xydata().T
        assert height == pytest.approx([loss(value) for value in t])
        assert {-5, 0, 1, 4} <= set(t)
    assert np.interp(1e-9, *drawn(ax, "zero_one").get_xydata().T) == 0
    assert len(legend(ax)) == 6


def test_only_the_chosen_losses_are_drawn(ax):
    assert legend(plot.losses(show="hinge", ax=ax)) == ["hinge: max(0, 1 − yf)"]
    assert len(ax.lines) == 1


def test_the_lifted_line_cuts_out_an_interval(ax):
    # By symmetry the line is level, halfway between the heights 1 and 9.
    x, labels = [[-3], [-1], [1], [3], [50]], [1, 0, 0, 1, 0]
    svm = SVM(x, labels, C=math.inf, sample_weight=[1, 1, 1, 1, 0])
    plot.lift(svm, ax=ax, feature_names="$t")
    assert drawn(ax, "class 1").get_offsets().tolist() == [[-3, 9], [3, 9]]
    assert np.allclose(curve(ax, "f=0")[:, 1], 5)
    assert np.allclose(drawn(ax, "f = 0 at").get_xdata(), [-(5**0.5), 5**0.5])
    along, height = drawn(ax, "parabola").get_xydata().T
    assert np.allclose(height, along**2)
    assert ax.get_ylabel() == "($t)²"


def test_cuts_far_from_zero_keep_the_digits_that_tell_them_apart(ax):
    plot.lift(SVM([[1997], [1999], [2001], [2003]], [1, 0, 0, 1], C=math.inf), ax=ax)
    assert "f = 0 at 1997.76 and 2002.24" in legend(ax)  # 2000 ± √5


def test_a_lift_that_cuts_nothing_names_no_cut(ax):
    plot.lift(SVM([[0], [1], [2], [3], [4]], [0, 0, 1, 0, 0], C=0.01), ax=ax)
    assert not any(text.startswith(("f = 0 at", "boundary")) for text in legend(ax))


def region_at(ax, point):
    (found,) = (k for k in range(3) if holds(ax, f"region {k}", point))
    return found


def holds(ax, gid, point):
    return any(tint.get_paths()[0].contains_point(point) for tint in lines(ax, gid))


@pytest.mark.parametrize("names", [["$^$", "_b", "c"], [-1.0, 2.0, 7.0]], ids=["text", "numbers"])
def test_the_regions_of_three_points_are_their_nearest_neighbourhoods(ax, names):
    fitted = CertifiedSVC(kernel="linear", C=math.inf).fit(CENTRES, names)
    plot.regions(fitted, CENTRES, names, ax=ax).figure.canvas.draw()
    for k in range(3):
        rim = curve(ax, f"region {k}")
        distances = np.linalg.norm(rim[:, None] - CENTRES, axis=2)
        assert np.all(distances[:, k] - distances.min(axis=1) < 0.03)
    for point in np.random.default_rng(0).uniform(0, 4, size=(20, 2)):
        assert region_at(ax, point) == np.linalg.norm(CENTRES - point, axis=1).argmin()
    assert legend(ax) == [text.get_text() for text in ax.texts] == [f"class {n}" for n in names]
    assert [region_at(ax, text.get_position()) for text in ax.texts] == [0, 1, 2]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("given", ["reordered", "array"])
def test_a_pipeline_that_was_fitted_on_a_frame_gets_its_columns_by_name(ax, given):
    frame, labels = (
        pd.DataFrame(CENTRES, columns=["u", "v"]),
        pd.Series(list("abc"), dtype="category"),
    )
    only_u = make_column_transformer(("passthrough", ["u"]))
    fitted = make_pipeline(only_u, KNeighborsClassifier(1)).fit(frame, labels)
    plot.regions(fitted, frame[["v", "u"]] if given == "reordered" else CENTRES, labels, ax=ax)
    u = ["u", "v"].index(ax.get_xlabel())
    assert u == (given == "reordered")
    strip = curve(ax, "region 2")[:, u]
    assert (strip.min(), strip.max()) == pytest.approx((0.5, 2.5), abs=0.01)


def test_misclassified_samples_are_crossed(ax):
    means = [X[y == sign].mean(axis=0) for sign in (-1, 1)]
    wrong = (np.linalg.norm(X - means[1], axis=1) < np.linalg.norm(X - means[0], axis=1)) != (y > 0)
    plot.regions(NearestCentroid().fit(X, y > 0), X, y > 0, ax=ax, class_names=["no", "yes"])
    assert np.array_equal(drawn(ax, "misclassified").get_offsets(), X[wrong])
    assert legend(ax) == ["no", "yes", "misclassified"]


def test_one_feature_has_strips_and_a_class_out_of_view_is_not_named(ax):
    ax.set_xlim(-1, 2)
    plot.regions(KNeighborsClassifier(1).fit(CENTRES[:, :1], [0, 1, 2]), CENTRES[:, :1], ax=ax)
    assert curve(ax, "region 0")[:, 0].max() == pytest.approx(0.5, abs=0.01)
    assert (legend(ax), ax.get_xlim()) == (["samples", "class 0", "class 2"], (-1, 2))


FITTED = KNeighborsClassifier(1).fit(pd.DataFrame(X, columns=["a", "b"]), y)
POSITIVE = make_pipeline(PowerTransformer("box-cox"), NearestCentroid()).fit(np.exp(X), y)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda ax: plot.losses(show="huber"), InputError, "'hinge'.*not 'huber'"),
        (lambda ax: plot.losses(show=[]), InputError, "at least one"),
        (lambda ax: plot.lift(SVM(X, y)), InputError, "one input"),
        (lambda ax: plot.lift(SVM(X[:, :1], y, kernel=kernels.RBF(1))), NotApplicableError, "no A"),
        (lambda ax: plot.regions(CertifiedSVC(), X, y), InputError, "Fit it first"),
        (lambda ax: plot.regions(LinearRegression().fit(X, y), X), InputError, "classifier"),
        (lambda ax: plot.regions(FITTED, np.hstack([X, X])), InputError, "two dimensions"),
        (lambda ax: plot.regions(FITTED, X[:, :1]), InputError, "fitted on 2 columns"),
        (lambda ax: plot.regions(FITTED, pd.DataFrame(X, columns=["a", "c"])), InputError, "'c'"),
        (lambda ax: plot.regions(FITTED, X, y[1:]), InputError, "30 rows"),
        (lambda ax: plot.regions(FITTED, X, y + 1), InputError, "label 0"),
        (lambda ax: plot.regions(POSITIVE, np.exp(X), ax=ax), InputError, "all over the view"),
    ],
)
def test_bad_requests_say_what_is_wrong(ax, call, error, message):
    with pytest.raises(error, match=message):
        call(ax)


@pytest.mark.parametrize(
    "ragged", [[[1], [1, 2], [0]], [0, 1, {}], [np.zeros((2, 2)), np.zeros((2, 3)), np.zeros(2)]]
)
def test_regions_refuses_labels_that_are_not_single_values(ragged):
    with pytest.raises(InputError, match="y must hold one label for each of 3 rows"):
        plot.regions(KNeighborsClassifier(1).fit(CENTRES, [0, 1, 2]), CENTRES, ragged)
