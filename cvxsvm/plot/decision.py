"""``boundary``: what was asked for, checked, and then drawn in the right order."""

from collections.abc import Iterable
from typing import Any

from matplotlib.axes import Axes

from cvxsvm._base.errors import InputError
from cvxsvm.models import SVR, base
from cvxsvm.models.solution import Solution
from cvxsvm.plot import extras, lines, samples, scene, style
from cvxsvm.plot.layers import Layer, layers_of
from cvxsvm.reference.exact import ExactSolution


def boundary(
    svm: base.Model,
    solution: Solution | ExactSolution | None = None,
    *,
    w: Any = None,
    z: Any = None,
    b: Any = None,
    label: str | None = None,
    margins: bool = True,
    show: Iterable[str] = (),
    ax: Axes | None = None,
    feature_names: Iterable[Any] | None = None,
    class_names: Iterable[Any] | None = None,
) -> Axes:
    """Draw the samples with the boundary f(x) = 0 and the margins f(x) = ±1.

    A segment joins each sample with slack ξ = 1 − yf(x) > 0 to its own margin. Rings and squares
    mark the free and the bound support vectors. If b is not unique, a band holds the boundary of
    every best b. Rows of zero weight are left out.

    Data of one dimension are drawn at the height y = ±1 beside the graph of f. In two, the axes
    share a scale unless one column's range is more than eight times the other's.

    The margins of ``NuSVM`` are at ±ρ. ``SVR`` gets its fit and its tube over one input, and
    ``OneClass`` its region f(x) ≥ 0.

    Call it again on the same ``ax`` to compare lines. Each has its own colour and dashes, and the
    tints, bands and slacks go. Limits that the ``ax`` has already are kept.

    Args:
        svm: Any model with one or two inputs, with or without A or a kernel.
        solution: What to draw, which may come from ``exact``. The default is the optimum.
        w: In place of a solution, the weights of any line, as ``certify`` takes them. It has
            support vectors and α only if it is the optimum.
        z: Likewise, the weights on the inputs, so that f(x) = zᵀx + b.
        b: That line's bias. The default is the best one for it.
        label: The line's name in the legend. An empty one leaves it out.
        margins: If false, the line is drawn with no margins, slacks or support vectors.
        show: Any of ``"w"`` for the normal's direction, ``"width"`` for the distance between the
            margins, ``"numbers"`` for the rows counted from 1, and ``"alpha"``. With an A, the
            normal is z.
        ax: Where to draw. The default is a new figure.
        feature_names: A name for each column of X. The default is a data frame's own.
        class_names: Names for the two classes, in the order of ``svm.classes``.

    Raises:
        InputError: If the data have more than two dimensions, or the kernel is precomputed.
        NotApplicableError: If ``show`` asks for what this line lacks.
    """
    d = samples.require_flat(svm, "boundary")
    if isinstance(svm, SVR) and d != 1:
        raise InputError("plot.boundary draws an SVR's tube over one input, not two. Keep one.")
    columns = samples.column_labels(feature_names, svm._samples.names, d)
    classes = samples.class_labels_of(svm, class_names)
    shown = style.chosen(show, extras.NAMES, "show")
    given = not (w is None and z is None and b is None)
    if given and solution is not None:
        raise InputError("Give a solution, or else w, z and b, but not both.")
    line = lines.of_weights(svm, w, z, b) if given else lines.of_solution(svm, solution)
    extras.check(svm, line, shown)

    titles = [*columns, line.words.height][:2]
    if isinstance(ax, Axes) and feature_names is None and layers_of(ax):
        titles = [ax.get_xlabel(), ax.get_ylabel()]
    ax = style.axes(ax, *titles)
    name = line.name if label is None else str(label)
    named = given or label is not None or not line.optimal
    layer = Layer(ax, name, named=named, optimal=line.optimal)
    traced = not {"w", "width"} & set(shown)  # an arrow is straight on the page
    view = scene.fit_view(ax, svm, line, extras.extent(svm, line, shown), traced=traced)
    layer.samples = samples.draw_samples(ax, svm, scene.points_of(svm), classes)
    layer.take_over_samples(renamed=class_names is not None)
    scene.draw_line(ax, view, layer, svm, line, margins=margins)
    extras.draw(ax, view, layer, svm, line, shown)
    return layer.finish(ax)
