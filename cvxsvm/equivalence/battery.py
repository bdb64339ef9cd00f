"""The suite's problems: small, in whole numbers, and chosen so that every term matters.

The data are off centre and their classes are unequal, so b matters, with either sign. No C is 1,
and no A is orthogonal. Where there is slack, neither term of the objective dwarfs the other.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from cvxsvm.kernels import RBF, Polynomial
from cvxsvm.model import Model, given, parameters, samples
from cvxsvm.models import SVR, NuSVM, OneClass, SquaredHingeSVM
from cvxsvm.svm import SVM, is_hard

# Each trait that a formulation may not take, with its test and the words for it.
TRAITS: dict[str, tuple[Callable[[Model], bool], str]] = {
    "A": (lambda svm: svm.A is not None, "a matrix A"),
    "weights": (lambda svm: svm.sample_weight is not None, "sample weights"),
    "kernel": (lambda svm: svm.kernel is not None, "a kernel"),
    "no_bias": (lambda svm: given(svm).get("bias") is False, "no bias"),
    "hard": (is_hard, "C = ∞"),
    "soft": (lambda svm: not is_hard(svm), "a finite C"),
}

_LINE, _SIDES = [[1], [2], [3], [5], [6]], np.array([-1, 1, -1, 1, 1])
_X = np.array(
    [
        [0, 1, 2],
        [1, 0, 1],
        [1, 2, 0],
        [3, 2, 2],
        [0, 0, 0],
        [2, 3, 1],
        [3, 1, 2],
        [1, 1, 1],
        [4, 4, 3],
    ]
)
_OVERLAPPING = np.array([-1, -1, -1, -1, -1, 1, 1, 1, 1])
_TARGETS = np.array([3, 5.5, 2, 8, 4, 3.5, 10, 4, 7])
_WEIGHTS = np.array([2, 0.5, 1, 0, 1, 3, 1, 0.5, 1])
_MAPS: list[Any] = [
    [[2, 0, 0], [1, 1, 0], [0, -1, 0.5]],  # square
    [[1, 0, 0], [1, 2, 0], [0, -1, 1], [0, 1, 1]],  # tall
    [[1, 1, 0], [0, 2, -1]],  # wide
    [[1, 1, 0], [0, 1, -1], [1, 2, -1], [2, 2, 0]],  # tall, of rank 2
    [[1, 2, 0], [-0.5, -1, 0]],  # wide, of rank 1
]
# For each other model: problems on a line, and last the one that the rest are variations of.
_PLAIN: dict[type, Callable[[], list[Model]]] = {
    SquaredHingeSVM: lambda: [
        SquaredHingeSVM(_LINE, _SIDES, C=0.1),
        SquaredHingeSVM(_LINE, -_SIDES, C=0.4),
        SquaredHingeSVM(_X, _OVERLAPPING, C=0.06),
    ],
    NuSVM: lambda: [
        NuSVM(_LINE, _SIDES, nu=0.6),
        NuSVM(_LINE, -_SIDES, nu=0.75),
        NuSVM(_X, _OVERLAPPING, nu=0.85),
    ],
    SVR: lambda: [
        SVR(_LINE, [4, 7, 6, 11, 9], C=0.3, epsilon=0.5),
        SVR(_LINE, [-1, -3, -2, -6, -4], C=0.1, epsilon=0.25),
        SVR(_X, _TARGETS, C=0.4, epsilon=0.6),
    ],
    OneClass: lambda: [
        OneClass(_LINE, nu=0.3),
        OneClass(_LINE, nu=0.7, kernel=RBF(0.2)),
        OneClass(_X, nu=0.6),
    ],
}


def battery(model: type[Model] = SVM) -> Sequence[Model]:
    """Every problem for a class of model, the plainer ones first."""
    if model is SVM:
        return _of_svm()
    *lines, plain = _PLAIN[model]()
    weighted = plain.replace(sample_weight=_WEIGHTS)
    return [
        *lines,
        plain,
        *(plain.replace(A=np.divide(A, 2)) for A in _MAPS),
        *([plain.replace(bias=False, X=_X - 1)] if "bias" in given(plain) else []),
        weighted,
        plain.replace(kernel=RBF(0.5)),
        plain.replace(kernel=Polynomial(2, 0.1)),
        weighted.replace(A=_MAPS[2], kernel=RBF(0.1)),
    ]


def _of_svm() -> list[SVM]:
    line, soft = SVM(_LINE, _SIDES), SVM(_X, _OVERLAPPING, C=0.5)
    # The plane x₁ + 2x₂ = 6 separates these, and each A above can express it or one near it.
    apart = SVM(_X, np.where(_X @ [1, 2, 0] > 6, 1, -1), C=50)
    through_zero = apart.replace(X=_X - 2 * np.array([1, 1, 0]), bias=False)
    return [
        *(line.replace(C=C, y=sign * line.y) for C, sign in [(0.1, 1), (0.4, -1), (1.5, 1)]),
        *(soft.replace(C=C, y=sign * soft.y) for C, sign in [(0.05, 1), (0.5, -1), (2, 1)]),
        apart.replace(y=-apart.y),
        apart.replace(C=math.inf),
        *(soft.replace(A=A, C=C) for A, C in zip(_MAPS, (0.3, 0.2, 1.5, 0.1, 0.05), strict=True)),
        *(apart.replace(A=A) for A in _MAPS[1::2]),
        soft.replace(bias=False, X=_X - 1),
        through_zero,
        soft.replace(sample_weight=_WEIGHTS, y=-soft.y),
        apart.replace(sample_weight=_WEIGHTS, C=math.inf),
        soft.replace(kernel=RBF(0.5), C=1.5),
        soft.replace(kernel=Polynomial(2, 0.5), C=0.2),
        soft.replace(kernel=RBF(0.5), C=math.inf),
        soft.replace(A=_MAPS[3], sample_weight=_WEIGHTS, bias=False, X=_X - 1, C=0.2),
        soft.replace(A=_MAPS[2], sample_weight=_WEIGHTS, kernel=RBF(0.1), C=2),
    ]


def traits(svm: Model) -> list[str]:
    return [name for name, (holds, _) in TRAITS.items() if holds(svm)]


def described(svm: Model) -> str:
    """What is special about a problem."""
    words = {name: TRAITS[name][1] for name in traits(svm)}
    if "soft" in words:
        words["soft"] = ", ".join(f"{name} = {v:g}" for name, v in parameters(svm).items())
    if "A" in words:
        (m, d), rank = samples(svm).map.shape, samples(svm).map.svd.rank
        words["A"] = f"a {m} × {d} matrix A of rank {rank}"
    return ", ".join(words.values())


def as_code(svm: Model) -> str:
    """The call that states a problem of the battery."""

    def plain(array: np.ndarray) -> str:
        return str(array.tolist()).replace(".0,", ",").replace(".0]", "]")

    parts = [plain(getattr(svm, name)) for name in ("X", "y") if hasattr(svm, name)]
    parts += [f"{name}={v:g}".replace("inf", "math.inf") for name, v in parameters(svm).items()]
    parts += [] if svm.A is None else [f"A={plain(np.asarray(svm.A))}"]
    parts += [] if svm.kernel is None else [f"kernel=cvxsvm.kernels.{svm.kernel!r}"]
    parts += ["bias=False"] if "no_bias" in traits(svm) else []
    parts += [] if svm.sample_weight is None else [f"sample_weight={plain(svm.sample_weight)}"]
    return "\n".join([f"cvxsvm.{type(svm).__name__}(", *(f"    {part}," for part in parts), ")"])
