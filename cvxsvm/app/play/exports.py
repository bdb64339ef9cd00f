"""A scene to take away, as a program that states it in CVXPY, solves it and draws it."""

import inspect
import math
from collections.abc import Sequence
from textwrap import indent
from typing import Any

from cvxsvm._base.errors import NotApplicableError
from cvxsvm.app.play.scene import Scene
from cvxsvm.kernels.algebra import RBF, Constant, Polynomial, fold, is_built_in

_PROGRAM = """\
import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np

import cvxsvm


{formulation}

points = [
{points}
]
rows, labels = zip(*points)
X, y = np.array(rows), np.where(np.array(labels) == {positive!r}, 1, -1)
{terms}
svm = cvxsvm.SVM(X, labels, {arguments})

{stating}
problem.solve(solver=cp.CLARABEL)
print("CVXPY:", problem.status, problem.value)
if problem.status == cp.OPTIMAL:
    {printing}
    for point, alpha in {alphas}:
        print(f"point {{point}}: alpha = {{alpha:.6g}}")

# A solver's status is no proof, so compare with the certified optimum.
{certifying}
plt.show()
"""
_CERTIFYING = """\
solution = cvxsvm.optimum(svm)
print(solution)
if not np.isclose(problem.value, solution.objective, rtol=1e-5, atol=0):
    print("CVXPY missed this optimum, which has", {w}"alpha =", solution.alpha)
names = dict(feature_names={columns!r}, class_names={classes!r})
cvxsvm.plot.boundary(svm, solution, show=["numbers"], **names)"""
_WITNESS = """\
# A weighted mean of the ringed points' features lies in both hulls.
plt.scatter(*X[y < 0].T, marker="o")
plt.scatter(*X[y > 0].T, marker="^")
plt.scatter(*X[error.weights > 0].T, s=200, fc="none", ec="black")"""


def as_python(scene: Scene, labels: Sequence[Any]) -> str:
    """The program. ``labels`` are those of y = −1 and +1."""
    from cvxsvm.formulations import dual, hard_margin, soft_margin  # a drag needs no CVXPY

    if not (scene.kernel is None or is_built_in(scene.kernel)):
        raise NotApplicableError(
            "Your kernel is a function, which cannot be written out. Use the widget's .svm."
        )
    if not all(type(label) in (str, int, float, bool) for label in labels):
        labels = (-1, 1)
    points = (
        f"    ({x!r}, {labels[int(y > 0)]!r}),  # {number}"
        for number, (x, y) in enumerate(zip(scene.X.tolist(), scene.y, strict=True), 1)
    )
    terms = _terms(scene)
    linear = hard_margin if math.isinf(scene.C) else soft_margin
    form: Any = linear if scene.kernel is None else dual
    taken = [f"{name}={name}" for name in terms if name in inspect.signature(form).parameters]

    stating, features = [], "X" if scene.A is None else "X @ A.T"
    printing = ['print("w =", problem.var_dict["w"].value)']
    b, alpha = 'problem.var_dict["b"].value', "problem.constraints[0].dual_value"
    if form is dual:
        stating = [
            f"values, vectors = np.linalg.eigh(kernel({features}, {features}))",
            "L = vectors * np.sqrt(values.clip(0))  # so that K = L @ L.T",
        ]
        features, printing = "L", []
        b, alpha = "problem.constraints[-1].dual_value", 'problem.var_dict["alpha"].value'
    stating.append(f"problem = {form.__name__}({', '.join([features, 'y', *taken])})")
    alphas = f"enumerate({alpha}, 1)"
    if form is hard_margin and not scene.weights.all():  # a row of weight 0 has no constraint
        alphas = f"zip(np.flatnonzero(sample_weight) + 1, {alpha})"
    return _PROGRAM.format(
        formulation=inspect.getsource(form),
        points="\n".join(points),
        positive=labels[1],
        terms="\n".join(f"{name} = {value}" for name, value in terms.items()),
        arguments=", ".join(f"{name}={name}" for name in terms),
        stating="\n".join(stating),
        printing="\n    ".join([*printing, f'print("b =", {b if scene.bias else 0})']),
        alphas=alphas,
        certifying=_certifying(scene),
    )


def _terms(scene: Scene) -> dict[str, Any]:
    """C, and the other arguments of ``SVM`` that are not at their defaults, as Python."""
    s = scene.sample_weight
    terms = {
        "C": "np.inf" if math.isinf(scene.C) else scene.C,
        "A": None if scene.A is None else f"np.array({scene.A.tolist()})",
        "kernel": scene.kernel
        and fold(scene.kernel, _source, "({} + {})".format, "{} * {}".format),
        "bias": None if scene.bias else False,
        "sample_weight": None if s is None else f"np.array({s.tolist()})",
    }
    return {name: value for name, value in terms.items() if value is not None}


def _certifying(scene: Scene) -> str:
    """The lines that certify and draw. A hard margin may not exist, and then they show why."""
    w = '"w =", solution.w, "and", ' if scene.kernel is None else ""
    lines = _CERTIFYING.format(w=w, columns=list(scene.columns), classes=list(scene.classes))
    if math.isfinite(scene.C):
        return lines
    hulls = f"cvxsvm.plot.hulls(svm, class_names={list(scene.classes)!r})"
    handler = indent(f"print(error)\n{hulls if scene.kernel is None else _WITNESS}", "    ")
    return f"try:\n{indent(lines, '    ')}\nexcept cvxsvm.NotSeparableError as error:\n{handler}"


def _source(part: Any) -> str:
    """A part of a built-in kernel as Python. Its ``repr`` may name the types of its numbers."""
    match part:
        case Constant(value):
            return repr(float(value))
        case RBF(gamma):
            part = RBF(float(gamma))
        case Polynomial(degree, gamma, coef0):
            part = Polynomial(int(degree), float(gamma), float(coef0))
    return f"cvxsvm.kernels.{part!r}"
