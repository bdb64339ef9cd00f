"""The suite's problems: small, and chosen so that every term matters.

Each model has one base problem, which is varied in two ways. *Traits* are added to it, so that each
pair meets with no third beside it. And it is put in other units, so that its numbers span what
people use. The data have fractions and both signs. They are off centre and their classes are
unequal, so b matters. No C is 1, and no A is orthogonal. Where there is slack, neither term of the
objective dwarfs the other.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, cycle
from typing import Any

import numpy as np

from cvxsvm.kernels import RBF, Polynomial
from cvxsvm.models import SVM, SVR, Model, NuSVM, OneClass, SquaredHingeSVM

# Each trait that a formulation may not take, with its test and the words for it.
TRAITS: dict[str, tuple[Callable[[Model], bool], str]] = {
    "A": (lambda svm: svm.A is not None, "a matrix A"),
    "weights": (lambda svm: svm.sample_weight is not None, "sample weights"),
    "kernel": (lambda svm: svm.kernel is not None, "a kernel"),
    "no_bias": (lambda svm: svm._arguments.get("bias") is False, "no bias"),
    "hard": (lambda svm: svm._is_hard, "C = ∞"),
    "soft": (lambda svm: not svm._is_hard, "a finite C"),
}

LINE, SIDES = np.array([[-1.5], [-0.5], [0.5], [2.5], [3.5]]), np.array([-1, 1, -1, 1, 1])
X = np.array(
    [
        [-1, 0, 1.5],
        [0.5, -1.5, 0],
        [2, 1.5, -0.5],
        [0.5, -0.5, 1],
        [-2, -1, -1],
        [1, 1, 0.5],
        [2.5, 0, 1],
        [-0.5, -0.5, -0.5],
        [3, 2.5, 2],
    ]
)
# The plane x₁ + 2x₂ = 0 gives these labels, and every A below can express that plane.
APART = np.array([-1, -1, 1, -1, -1, 1, 1, -1, 1])
OVERLAPPING = np.array([-1, -1, 1, -1, -1, 1, -1, 1, 1])
TARGETS = np.array([0.5, -2, 4, 2.5, -3, 1.5, 5.5, -1, 7])
WEIGHTS = np.array([1, 2.5, 0.5, 0, 2, 1.5, 1, 0.5, 1.5])
_MAPS: list[Any] = [
    [[2, 0, 0], [1, 1, 0], [0, -1, 0.5]],  # square
    [[1, 0, 0], [0.5, 1, 0], [0, -1, 1], [0, 1, 1.5]],  # tall
    [[1, 1, 0.5], [0, 2, -1]],  # wide
    [[1, 1, 0.5], [0, 1, -0.5], [0.5, 1, 0], [1, 0, 1]],  # tall, of rank 2
    [[0.5, 1, 0], [-0.25, -0.5, 0]],  # wide, of rank 1
]
_KERNELS = [RBF(0.1), Polynomial(2, 0.2)]
_REPEATED = [0, 1, 2, 3, 3, 4]
# More columns than rows, and a row that is in both classes.
_WIDE = [[1, 0.5, -1, 2, 0], [0, -1.5, 1, 0.5, 1], [1, 0.5, -1, 2, 0], [2, 1, 0.5, -1, -0.5]]


def battery(model: type[Model] = SVM) -> Sequence[Model]:
    """Every problem for a class of model, the plainer ones first."""
    base, *others = _NUMBERS[model]()
    return (*others, *_with_traits(base))


def _of_hinge(kind: type[SVM | SquaredHingeSVM], C: float, outlier: float) -> list[Model]:
    """Dividing X by t and multiplying C by t² multiplies w by t, and α by t².

    No slack can pass the number of rows, so the problem with a far outlier repeats its rows.
    """
    return [
        kind(X, OVERLAPPING, C=C),
        kind(LINE, SIDES, C=0.1),
        kind(LINE / 4 - 50, SIDES, C=0.7),
        kind(LINE / 4 + 50, SIDES, C=1.5),
        kind([[-1]] * 11 + [[1.5]] * 12 + [[outlier]], [-1] * 11 + [1] * 13, C=C / 2),
        kind(_WIDE, [1, -1, -1, 1], C=0.3),
        kind(X * 15, -OVERLAPPING, C=1e-3),
        kind(X / 200, OVERLAPPING, C=1e4),
        kind(LINE / 4000, -SIDES, C=2e6),
    ]


_NUMBERS: dict[type, Callable[[], list[Model]]] = {
    SVM: lambda: [
        *_of_hinge(SVM, 0.3, outlier=-18),
        SVM(X, -APART, C=50),
        SVM(X / 100, -APART, C=math.inf),
        SVM(LINE[[2, 0, 1, 4, 3]] / 2000, [-1, -1, -1, 1, 1], C=math.inf),
    ],
    SquaredHingeSVM: lambda: _of_hinge(SquaredHingeSVM, 0.05, outlier=-6),
    NuSVM: lambda: [
        NuSVM(X, OVERLAPPING, nu=0.6),
        NuSVM(LINE, SIDES, nu=0.6),
        NuSVM(LINE[_REPEATED] + 50, -SIDES[_REPEATED], nu=0.6),
        NuSVM(_WIDE, [1, -1, -1, 1], nu=0.95),
        NuSVM(X * 10, APART, nu=0.05),
        NuSVM(X, -APART, nu=0.3),
        NuSVM(LINE * 4000, SIDES, nu=0.7),
    ],
    SVR: lambda: [
        SVR(X, TARGETS, C=0.4, epsilon=0.6),
        SVR(LINE, [-1, 2, 1, 6, 4.5], C=0.3, epsilon=0.5),
        SVR(LINE[_REPEATED] + 50, [1, -1, 0.5, -4, -4, -2], C=0.1, epsilon=0),
        SVR(_WIDE, [3, -2.5, 0.5, 8], C=2, epsilon=1.5),
        SVR(X * 15, TARGETS, C=1e-3, epsilon=0.05),
        SVR(X, TARGETS * -4000, C=1e4, epsilon=250),
    ],
    OneClass: lambda: [
        OneClass(X + 1.5, nu=0.6),
        OneClass(LINE + 1, nu=0.45),
        OneClass(LINE, nu=0.7, kernel=RBF(0.2)),
        OneClass(_WIDE, nu=0.95),
        OneClass(X - [4, 1, 0], nu=0.05),
        OneClass(X, nu=0.05, kernel=RBF(0.1)),
        OneClass(LINE * -4000, nu=0.8),
    ],
}


def _with_traits(base: Model) -> Iterator[Model]:
    """Every set of the other traits, with no A and with one. A single trait meets every A."""
    optional = {"no_bias": "bias" in base._arguments, "hard": isinstance(base, SVM)}
    names = ["weights", "kernel", *(name for name, has in optional.items() if has)]
    maps, kernels = cycle(_MAPS), cycle(_KERNELS)
    for size in range(len(names) + 1):
        for chosen in combinations(names, size):
            for A in [None, *(_MAPS if size < 2 else [next(maps)])]:
                changes: dict[str, Any] = {"A": A}
                changes |= {"sample_weight": WEIGHTS} if "weights" in chosen else {}
                changes |= {"kernel": next(kernels)} if "kernel" in chosen else {}
                changes |= {"bias": False} if "no_bias" in chosen else {}
                if "hard" in chosen:  # a row of weight 0 is mislabelled, so that it must be dropped
                    mislabelled = (WEIGHTS == 0) & ("weights" in chosen)
                    changes |= {"C": math.inf, "y": np.where(mislabelled, -APART, APART)}
                yield base.replace(**changes)


def traits(svm: Model) -> list[str]:
    return [name for name, (holds, _) in TRAITS.items() if holds(svm)]


def described(svm: Model) -> str:
    """What is special about a problem."""
    words = {name: TRAITS[name][1] for name in traits(svm)}
    if "soft" in words:
        words["soft"] = ", ".join(f"{name} = {v:g}" for name, v in svm._parameters.items())
    if "A" in words:
        (m, d), rank = svm._samples.map.shape, svm._samples.map.svd.rank
        words["A"] = f"a {m} × {d} matrix A of rank {rank}"
    return ", ".join(words.values())


def as_code(svm: Model) -> str:
    """The call that states a problem of the battery."""

    def plain(array: np.ndarray) -> str:
        return str(array.tolist()).replace(".0,", ",").replace(".0]", "]")

    parts = [plain(getattr(svm, name)) for name in ("X", "y") if hasattr(svm, name)]
    parts += [f"{name}={v:g}".replace("inf", "math.inf") for name, v in svm._parameters.items()]
    parts += [] if svm.A is None else [f"A={plain(np.asarray(svm.A))}"]
    parts += [] if svm.kernel is None else [f"kernel=cvxsvm.kernels.{svm.kernel!r}"]
    parts += ["bias=False"] if "no_bias" in traits(svm) else []
    parts += [] if svm.sample_weight is None else [f"sample_weight={plain(svm.sample_weight)}"]
    return "\n".join([f"cvxsvm.{type(svm).__name__}(", *(f"    {part}," for part in parts), ")"])
