"""A problem as the playground holds it. Unlike an ``SVM``, it may have one class, or no points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from cvxsvm._base import limits
from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import as_matrix, as_positive, as_vector, dense
from cvxsvm.kernels import RBF, Linear, Polynomial
from cvxsvm.models import SVM, require_svm

Json = dict[str, Any]

# The kernels that the front end has sliders for. Any other stays in Python, named "given".
_KERNELS = {"rbf": RBF, "poly": Polynomial}


@dataclass(frozen=True, eq=False, kw_only=True)
class Scene:
    """The arguments of an ``SVM`` on two inputs, with y = ±1 and the names to show."""

    X: np.ndarray
    y: np.ndarray
    weights: np.ndarray
    C: float = 1.0
    A: np.ndarray | None = None
    kernel: Any = None
    bias: bool = True
    classes: Sequence[str] = ("-1", "+1")
    columns: Sequence[str] = ("x₁", "x₂")

    @classmethod
    def of(cls, svm: SVM) -> Self:
        """The scene of an SVM, or an ``InputError`` that says why it has none."""
        found = require_svm(svm)._samples
        if isinstance(svm.kernel, str):
            raise InputError(
                "The playground needs the points' coordinates, which a precomputed kernel lacks. "
                "Give the points themselves, and the kernel as a function."
            )
        if (d := found.X.shape[1]) != 2:
            remedy = "Add a column of zeros." if d == 1 else "Keep two of the columns."
            raise InputError(
                f"The playground needs two features, but these data have {d}. {remedy}"
            )
        limits.PLAYGROUND.check(len(found), "The playground")
        limits.PLAYGROUND_MAP.check(found.map.shape[0], "The playground")
        return cls(
            X=svm.X,
            y=svm.y,
            weights=svm._weights,
            C=svm.C,
            A=dense(found.map.apply(np.eye(2))).T if svm._is_mapped else None,
            kernel=None if type(svm.kernel) is Linear else svm.kernel,
            bias=svm.bias,
            classes=tuple(map(str, svm.classes)),
            columns=found.names or cls.columns,
        )

    @classmethod
    def from_json(cls, sent: Json, given_kernel: Any = None) -> Self:
        """The inverse of ``to_json``."""
        points = sent["points"]
        limits.PLAYGROUND.check(len(points), "The playground")
        limits.PLAYGROUND_MAP.check(len(sent["A"] or []), "The playground")
        X = [point["x"] for point in points]
        (negative, positive), (first, second) = sent["classes"], sent["columns"]
        return cls(
            X=as_matrix(X, "X", columns=2) if X else np.zeros((0, 2)),
            y=np.array([1.0 if point["y"] > 0 else -1.0 for point in points]),
            weights=as_vector([point["weight"] for point in points], "weights", len(X)),
            C=math.inf if sent["C"] is None else as_positive(sent["C"], "C"),
            A=None if sent["A"] is None else as_matrix(sent["A"], "A", columns=2),
            kernel=_kernel_from(sent["kernel"], given_kernel),
            bias=bool(sent["bias"]),
            classes=(str(negative), str(positive)),
            columns=(str(first), str(second)),
        )

    def to_json(self) -> Json:
        """The ``Scene`` of ``static/types.d.ts``. JSON has no infinity, so C = ∞ is null."""
        rows = zip(self.X.tolist(), self.y.tolist(), self.weights.tolist(), strict=True)
        return {
            "points": [{"x": x, "y": int(y), "weight": weight} for x, y, weight in rows],
            "C": None if math.isinf(self.C) else self.C,
            "A": None if self.A is None else self.A.tolist(),
            "kernel": _kernel_to(self.kernel),
            "bias": self.bias,
            "classes": list(self.classes),
            "columns": list(self.columns),
        }

    @property
    def sample_weight(self) -> np.ndarray | None:
        return None if (self.weights == 1).all() else self.weights

    def svm(self) -> SVM:
        """The problem, with the labels ±1."""
        if not len(self.y):
            raise InputError("There are no points yet. Add some of each class.")
        for sign, name in zip((-1, 1), self.classes, strict=True):
            if not self.weights[self.y == sign].any():
                raise InputError(f"An SVM needs both classes. Add a point of class {name}.")
        terms = {"C": self.C, "A": self.A, "kernel": self.kernel, "bias": self.bias}
        return SVM(self.X, self.y, sample_weight=self.sample_weight, **terms)


def _kernel_to(kernel: Any) -> Json:
    for name, kind in _KERNELS.items():
        if type(kernel) is kind:
            return {"name": name} | {f.name: float(getattr(kernel, f.name)) for f in fields(kind)}
    return {"name": "linear" if kernel is None else "given"}


def _kernel_from(sent: Json, given: Any) -> Any:
    match sent["name"]:
        case "linear":
            return None
        case "rbf":
            return RBF(sent["gamma"])
        case "poly":
            return Polynomial(int(sent["degree"]), sent["gamma"], sent["coef0"])
        case "given" if given is not None:
            return given
    raise InputError(f"There is no kernel {sent['name']!r} here. Choose another.")


def presets() -> dict[str, Scene]:
    """The built-in scenes, by a title that says what each shows. The first is the default."""
    low = [[-4, 0.5], [-3.2, -1.8], [-2.6, 2], [-2.4, -0.4], [-1.6, -2.4], [-1.2, 0.4], [0.2, -2]]
    high = [[0.4, 2.4], [1.4, 0.6], [2.2, 2.2], [2.8, -1.6], [3, 0.4], [3.8, 1.8], [4.2, -0.6]]
    # Two wedges, point to point, leave the line free to turn as A changes.
    left = [[-1, -0.2], [-3.2, 1.9], [-3.1, -0.5], [-2.7, -2.3], [-4.2, 0.6]]
    right = [[1, 0.2], [2.7, 2.2], [3, -0.1], [3.3, -2], [4.2, 0.8]]
    corners = [[-2, -2], [2, 2]], [[-2, 2], [2, -2]]
    blobs = [[x + dx, y + dy] for x, y in np.concatenate(corners) for dx, dy in _ring(4, 0.8, 0.5)]
    return {
        "Three kinds of point": _scene([*low, [0.5, 0.1]], [*high, [-0.9, 1.5], [0.3, -0.7]]),
        "The widest margin": _scene(low, high, C=math.inf),
        "One outlier, and the price C": _scene([*low, [0.7, 1.1]], high, C=100.0),
        "A bias that is not unique": _scene(
            [[-3.5, -1.5], [-3.8, 2], [-1, -0.3]], [[1, 0.3], [3.8, -2], [3.5, 1.5]], C=0.2
        ),
        "No line separates them": _scene([*low, [2.9, 1.1]], high, C=math.inf),
        "XOR, with a polynomial kernel": _scene(blobs[:8], blobs[8:], kernel=Polynomial(2, 0.5)),
        "Two moons, with an RBF kernel": _scene(_moon(1), _moon(-1), C=10.0, kernel=RBF(0.3)),
        "A weighted margin": _scene(left, right, C=10.0, A=np.array([[1, 0.7], [-0.3, 0.45]])),
        "A map of rank 1": _scene(left, right, C=10.0, A=np.array([[1, -0.4], [0, 0]])),
    }


def _scene(negative: Any, positive: Any, **terms: Any) -> Scene:
    y = np.repeat([-1.0, 1.0], [len(negative), len(positive)])
    return Scene(X=np.vstack([negative, positive]).round(2), y=y, weights=np.ones(len(y)), **terms)


def _ring(n: int, radius: float, turn: float) -> np.ndarray:
    angles = turn + np.arange(n) * 2 * np.pi / n
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def _moon(side: int) -> np.ndarray:
    """Half a ring, whose radius wavers from point to point."""
    arc = _ring(30, 1, 0)[:16] * (2.8 + 0.4 * np.sin(2.4 * np.arange(16) + side))[:, None]
    return side * (arc - [1.4, 0.7])
