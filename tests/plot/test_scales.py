"""Pictures of the plane on axes whose scale is not linear."""

import numpy as np
import pytest
from drawings import X, curve, y
from sklearn.neighbors import NearestCentroid

from cvxsvm import SVM, InputError, optimum, plot

DECADES = 10 ** (X + 3)
POSITIVE = X + 10


@pytest.mark.parametrize("scale", [{"xscale": "log"}, {"yscale": "log"}, {"xscale": "symlog"}])
@pytest.mark.parametrize(
    "draw",
    [
        lambda ax: plot.boundary(SVM(DECADES, y), ax=ax),
        lambda ax: plot.boundary(SVM(POSITIVE, y), show="w", ax=ax),
        lambda ax: plot.regions(NearestCentroid().fit(DECADES, y), DECADES, y, ax=ax),
        lambda ax: plot.hulls(SVM(POSITIVE, y), ax=ax),
        lambda ax: plot.weighted_margin(SVM(POSITIVE, y, A=[[1, 1]]), ax=ax),
        lambda ax: plot.lift(SVM(POSITIVE[:, :1], y), ax=ax),
    ],
)
def test_a_scale_that_would_bend_the_picture_is_refused(ax, scale, draw):
    ax.set(**scale)
    with pytest.raises(InputError, match=r"log' scale.*linear.*transform"):
        draw(ax)
    assert not ax.has_data()


def test_limits_over_many_decades_are_refused(ax):
    ax.set(xscale="log", xlim=(1e-3, 1e3))
    with pytest.raises(InputError, match="x axis has a 'log' scale"):
        plot.boundary(SVM(POSITIVE, y), ax=ax)


@pytest.mark.parametrize(
    ("scale", "data"),
    [
        ({"xscale": "log"}, POSITIVE),
        ({"xscale": "log"}, POSITIVE[:, :1]),
        ({"xscale": "log", "yscale": "log"}, POSITIVE),
        ({"yscale": "log"}, POSITIVE * [1, 1e4]),
        ({"xscale": "symlog"}, X),
    ],
)
def test_a_boundary_follows_a_gentle_scale(ax, scale, data):
    ax.set(**scale)
    svm = SVM(data, y)
    plot.boundary(svm, ax=ax).figure.canvas.draw()
    vertices = curve(ax, "f=0")
    assert np.allclose(optimum(svm).decision_function(vertices[:, : data.shape[1]]), 0)
    on_page = (ax.transData + ax.transAxes.inverted()).transform(vertices)
    assert np.abs(np.diff(on_page, axis=0)).max() < 0.02
    assert 0.3 < ax.bbox.width / ax.bbox.height < 3


def test_balls_and_hulls_are_drawn_where_the_scale_leaves_them_right(ax):
    ax.set(xscale="log", yscale="log")
    assert plot.weighted_margin(SVM(POSITIVE, y), ax=ax).patches
    ax.clear()
    ax.set(xscale="log", yscale="log")
    assert plot.hulls(SVM(X + 1000, y), ax=ax).patches
