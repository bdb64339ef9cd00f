"""A scene to take away: its data as CSV, and the Python that solves it again."""

import csv
import io
import math
from collections.abc import Sequence
from typing import Any

from cvxsvm._base.errors import NotApplicableError
from cvxsvm._base.writing import inert
from cvxsvm.app.play.scene import Scene
from cvxsvm.kernels.algebra import RBF, Constant, Polynomial, Product, Sum, is_built_in


def as_csv(scene: Scene) -> str:
    """A row a point, with the label last, as ``cvxsvm solve`` reads it."""
    weighted = scene.sample_weight is not None
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(inert, [*scene.columns, *["weight"] * weighted, "label"]))
    for x, y, weight in zip(scene.X.tolist(), scene.y, scene.weights.tolist(), strict=True):
        writer.writerow([*x, *[weight] * weighted, inert(scene.classes[int(y > 0)])])
    return text.getvalue()


def as_python(scene: Scene, labels: Sequence[Any]) -> str:
    """A program that prints the optimum and draws it. ``labels`` are those of y = −1 and +1."""
    if not (scene.kernel is None or is_built_in(scene.kernel)):
        raise NotApplicableError(
            "Your kernel is a function, which cannot be written out. Use the widget's .svm."
        )
    if not all(type(label) in (str, int, float, bool) for label in labels):
        labels = (-1, 1)
    points = (
        f"    ({x!r}, {labels[int(y > 0)]!r}),"
        for x, y in zip(scene.X.tolist(), scene.y, strict=True)
    )
    kernel = None if scene.kernel is None else _source(scene.kernel)
    terms = {
        "C": 'float("inf")' if math.isinf(scene.C) else scene.C,
        "A": None if scene.A is None else scene.A.tolist(),
        "kernel": kernel,
        "bias": None if scene.bias else False,
        "sample_weight": None if scene.sample_weight is None else scene.weights.tolist(),
    }
    arguments = ", ".join(f"{name}={value}" for name, value in terms.items() if value is not None)
    kernels = [name for name in ("RBF", "Linear", "Polynomial") if name in str(kernel)]
    lines = [
        "import matplotlib.pyplot as plt",
        "",
        "import cvxsvm",
        *[f"from cvxsvm.kernels import {', '.join(kernels)}"] * bool(kernels),
        "",
        "points = [",
        *points,
        "]",
        "X, y = zip(*points)",
        f"svm = cvxsvm.SVM(X, y, {arguments})",
        *_solving(scene),
        "plt.show()",
    ]
    return "\n".join(lines) + "\n"


def _solving(scene: Scene) -> list[str]:
    """The lines that solve and draw. A hard margin may not exist, and then they show why."""
    classes = f"class_names={list(scene.classes)!r}"
    solve = "solution = cvxsvm.optimum(svm)"
    show = [
        "print(solution)",
        f"cvxsvm.plot.boundary(svm, solution, feature_names={list(scene.columns)!r}, {classes})",
    ]
    if math.isfinite(scene.C):
        return [solve, *show]
    why = [f"cvxsvm.plot.hulls(svm, {classes})"]
    if scene.kernel is not None:
        why = [
            "# The hulls meet among the features. The ringed points make the point in both.",
            'plt.scatter(*svm.X[svm.y < 0].T, marker="o")',
            'plt.scatter(*svm.X[svm.y > 0].T, marker="^")',
            'plt.scatter(*svm.X[error.weights > 0].T, s=200, fc="none", ec="black")',
        ]
    blocks = {
        "try:": [solve],
        "except cvxsvm.NotSeparableError as error:": ["print(error)", *why],
        "else:": show,
    }
    return ["\n    ".join([head, *body]) for head, body in blocks.items()]


def _source(kernel: Any) -> str:
    """A built-in kernel as Python. Its ``repr`` may name the types that its numbers came in."""
    match kernel:
        case Sum(left, right):
            return f"({_source(left)} + {_source(right)})"
        case Product(left, right):
            return f"{_source(left)} * {_source(right)}"
        case Constant(value):
            return repr(float(value))
        case RBF(gamma):
            return repr(RBF(float(gamma)))
        case Polynomial(degree, gamma, coef0):
            return repr(Polynomial(int(degree), float(gamma), float(coef0)))
    return repr(kernel)
