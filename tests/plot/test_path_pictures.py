"""The pictures of the full path, against the path of BASE worked by hand."""

import numpy as np
import pytest
from common import BASE
from drawings import legend
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from cvxsvm import SVM, InputError, NotApplicableError, full_path, plot
from cvxsvm.kernels import RBF
from cvxsvm.plot import paths

PATH = full_path(BASE)


@pytest.fixture
def ax():
    return FigureCanvasAgg(Figure()).figure.add_subplot()


def line(ax, label):
    (found,) = (line for line in ax.lines if line.get_label().startswith(label))
    return found.get_data()


def outer_and_inner(C):
    """α/C of the rows at 0 and 4, and of those at 1 and 3."""
    return np.clip(1 / (8 * C) - 0.5, 0, 1), np.minimum(0.5 / C, 1)


@pytest.mark.parametrize("steps", [400, 2])
def test_w_and_the_breakpoints(ax, steps, monkeypatch):
    monkeypatch.setattr(paths, "_STEPS", steps)
    C, w = line(plot.full_path(PATH, ax=ax, feature_names=["$dose$"]), "$dose$")
    assert w == pytest.approx(np.interp(C, [0, 1 / 12, 1 / 4, 1 / 2], [0, 0.5, 0.5, 1]))
    assert line(ax, "breakpoints")[0] == pytest.approx([1 / 12, 1 / 4, 1 / 2])
    assert C[0] < 1 / 12 < 1 / 2 < C[-1]


def test_alpha(ax):
    outer, inner = plot.full_path(PATH, show="alpha", ax=ax).collections[0].get_segments()
    assert np.array([outer[:, 1], inner[:, 1]]) == pytest.approx(
        np.array(outer_and_inner(outer[:, 0]))
    )


def test_kinds(ax):
    (mesh,) = plot.full_path(PATH, show="kinds", ax=ax).collections
    edges = mesh.get_coordinates()[0, :, 0]
    C, wide = (edges[1:] + edges[:-1]) / 2, np.diff(edges) > 1e-9
    inner, outer = 2 - (C > 1 / 2), 2 - (C > 1 / 12) - (C > 1 / 4)
    assert (mesh.get_array() == [inner, inner, outer, outer])[:, wide].all()


def test_nu_lies_between_the_two_shares(ax):
    C, nu = line(plot.full_path(PATH, show="nu", ax=ax), "ν")
    assert nu == pytest.approx(sum(outer_and_inner(C)) / 2)
    assert np.all(line(ax, "bound")[1] <= nu + 1e-12)
    assert np.all(nu <= line(ax, "support")[1] + 1e-12)


@pytest.mark.parametrize(
    ("show", "svm", "max_C"),
    [
        ("w", BASE.replace(A=[[0.0]]), None),
        ("alpha", SVM(BASE.X, ["$a^", "$a^", "_b$", "_b$"], sample_weight=[0, 1, 2, 1]), 1e-6),
        ("kinds", BASE.replace(kernel=RBF(1)), 0.6),
    ],
)
def test_odd_paths_render(ax, show, svm, max_C):
    plot.full_path(full_path(svm, max_C=max_C), show=show, ax=ax).figure.canvas.draw()
    assert 0 < ax.get_xlim()[0] < ax.get_xlim()[1] <= (max_C or 10)


def test_refusals():
    with pytest.raises(InputError, match=r"cvxsvm\.full_path\(svm\)"):
        plot.full_path(BASE)
    with pytest.raises(InputError, match="'kinds' or 'nu'"):
        plot.full_path(PATH, show="b")
    with pytest.raises(NotApplicableError, match="'alpha'"):
        plot.full_path(full_path(BASE.replace(kernel=RBF(1))))


@pytest.mark.parametrize("far", [1e7, 1e9])
def test_a_far_row_is_free_however_small_its_alpha(ax, far):
    """Between the breakpoints, the far rows have α = 1/(2·far²) and the near ones α = C."""
    path = full_path(SVM([[-far, 0], [far, 0], [0, 1], [0, -1]], [0, 1, 1, 0]))
    (mesh,) = plot.full_path(path, show="kinds", ax=ax).collections
    edges = mesh.get_coordinates()[0, :, 0]
    between = (edges[:-1] > 1 / far**2) & (edges[1:] < 0.4)
    assert (mesh.get_array()[:, between].T == [2, 2, 1, 1]).all()
    C, support = line(plot.full_path(path, show="nu", ax=ax), "support")
    assert np.all(support[C < 0.4] == 1)


def test_rounding_is_not_drawn_as_support(ax, monkeypatch):
    exact = paths.alpha_over_C
    monkeypatch.setattr(paths, "alpha_over_C", lambda path, C: exact(path, C) + 1e-16)
    C, support = line(plot.full_path(PATH, show="nu", ax=ax), "support")
    assert np.all(support[C > 0.26] == 0.5)


def test_the_legend_has_only_the_kinds_that_are_drawn(ax):
    plot.full_path(full_path(SVM([[0], [1]], [0, 1])), show="kinds", ax=ax)
    assert legend(ax) == ["free: 0 < α < C", "bound: α = C", "breakpoints"]
    ax.clear()
    plot.full_path(full_path(BASE, max_C=0.01), show="kinds", ax=ax)
    assert legend(ax) == ["bound: α = C"]


@pytest.mark.parametrize(
    "draw",
    [
        lambda svm, ax: plot.full_path(full_path(svm), show="kinds", ax=ax),
        lambda svm, ax: plot.full_path(full_path(svm), show="nu", ax=ax),
        lambda svm, ax: plot.support_path(svm, [0.1, 1], ax=ax),
    ],
)
def test_with_weights_the_bound_is_Cs(ax, draw):
    texts = legend(draw(BASE.replace(sample_weight=[1, 2, 3, 1]), ax))
    assert "bound: α = Cs" in texts
    assert "free: 0 < α < C" not in texts
