"""A model's canonical problem, which is a ``Programme``, and the inverse map back to the model.

The programme has a bias for each group of rows. With one group that bias is b, and with none b = 0.
The ν-SVM has two, b + ρ and b − ρ.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from cvxsvm._base.errors import NotSeparableError
from cvxsvm._base.validation import frozen, listed
from cvxsvm.kernels.rank import negligible
from cvxsvm.models import Model
from cvxsvm.models.samples.base import InverseMap, Representation
from cvxsvm.models.solution import Rule
from cvxsvm.qp.active_set import Unbounded
from cvxsvm.qp.programme import Programme, midpoints
from cvxsvm.qp.solve import PrimalDual, prove
from cvxsvm.qp.spaces.protocol import Number


@dataclass(frozen=True, eq=False)
class Canonical:
    """The programme of a model's kept rows in floats, with its inverse map.

    Attributes:
        origin: The programme's features are φ(x) − origin, so its bias is b + wᵀorigin − level.
        level: What was subtracted from every target.
    """

    programme: Programme
    origin: np.ndarray
    level: float
    inverse: InverseMap

    def rule(self, answer: PrimalDual, z: np.ndarray | None = None) -> Rule:
        """The decision function, with the middle of the optimal biases."""
        return self.inverse(answer.point, float(middle_b(answer.biases)) + self.level, z)


@dataclass(frozen=True, eq=False)
class Proof:
    """The same in fractions, with its optimum. ``rounded`` gives a point in floats, and its z."""

    programme: Programme
    answer: PrimalDual
    level: Number
    rounded: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray | None]]


def canonicalise(model: Model, representation: Representation | None = None) -> Canonical:
    """The canonical problem in floats. Models of the same rows may share a representation."""
    rows, level = model._kept_rows, float(model._level(model._term))
    space, origin, inverse = representation or model._samples.represent(rows, centred=model.bias)
    copies = _copies(model)
    copied = space if model._COPIES == 1 else space.subset(copies)
    return Canonical(
        model._programme(copied, model._term),
        np.resize(origin, copied.width),  # as a point may have an entry for each copy
        level,
        lambda point, bias, z: inverse(space.lift(point, copies), bias, z),
    )


def prove_in_fractions(
    model: Model, canonical: Canonical, guess: np.ndarray | None, *, as_written: bool
) -> Proof:
    """The exact optimum of the data as written, or else as float64 has them, from a guess at β.

    Raises:
        NotSeparableError: If there is no optimum.
    """
    from cvxsvm.qp.spaces import rational

    def read(value: Any) -> Any:  # a parameter is always its decimal, so that νn can be whole
        stored = np.ndim(value) and not as_written
        return rational.as_stored(value) if stored else rational.as_decimals(value)

    space, rounded = model._samples.represent_exactly(model._kept_rows, as_written=as_written)
    if model._COPIES > 1:
        space = space.subset(_copies(model))
    term = partial(model._term, read=read, as_written=as_written)
    programme = model._programme(space, term)
    guess = canonical.programme.near_bound if guess is None else guess
    start = with_bounds_of(programme, read(guess), canonical.programme, guess)
    try:
        answer = unridged(programme, prove(programme, start))
    except Unbounded as unbounded:  # only a hard margin is, and a ray in fractions needs no check
        weights = rational.as_fractions(per_user_row(model, np.abs(unbounded.ray)))
        raise not_separable(model, weights / weights.sum() * (1 + model.bias)) from None
    return Proof(programme, answer, model._level(term), rounded)


def not_separable(svm: Any, weights: np.ndarray) -> NotSeparableError:
    """The error for a checked witness, in floats or fractions, with the rows that it names."""
    first, second = (
        f"rows [{listed(np.flatnonzero((weights > 0) & (svm.y == sign)))}] of class {label!r}"
        for sign, label in zip((-1, 1), svm.classes.tolist(), strict=True)
    )
    if svm.bias:
        cause = f"a weighted mean of {first} is also a weighted mean of {second}"
    else:
        cause = f"with no bias, the origin is a weighted mean of y·φ(x) over {first} and {second}"
    if svm._samples.rounded_by_kernel:
        cause += ", to within the rounding of the kernel"
    message = f"The data are not separable: {cause} (counting from 0). Use a finite C, such as 1."
    error = NotSeparableError(message, frozen(weights.astype(float)))
    error._unrounded = weights
    return error


def unridged(programme: Programme, answer: PrimalDual) -> PrimalDual:
    """The answer with the ridge's slack variables left out of its point and its norm."""
    if programme.ridge is None:
        return answer
    point = programme.unridged(answer.point)
    return replace(answer, point=point, squared_norm=programme.features.squared_norm(point))


def with_bounds_of(
    programme: Programme, beta: np.ndarray, other: Programme, other_beta: np.ndarray
) -> np.ndarray:
    """β, with each row exactly at its bound where the other programme's β is at its own."""
    beta = np.where(other_beta == other.lower, programme.lower, beta)
    return np.where(other_beta == other.upper, programme.upper, beta)


def user_rows(model: Model) -> np.ndarray:
    """The user's row behind each row of the programme."""
    return np.tile(model._kept_rows, model._COPIES)


def per_user_row(model: Model, values: np.ndarray) -> np.ndarray:
    """One entry for each of the user's rows: the sum over its copies, or 0 if it was removed."""
    full, rows = np.zeros(len(model._samples), dtype=values.dtype), model._kept_rows
    full[rows] = values.reshape(-1, len(rows)).sum(axis=0)
    return full


def as_alpha(model: Model, beta: np.ndarray) -> np.ndarray:
    """The programme's β as the model's α."""
    summed = per_user_row(model, beta)
    return np.where(model._signs > 0, summed, 0 - summed)


def as_beta(model: Model, coefficients: np.ndarray) -> np.ndarray:
    """The programme's β for w = Σ coefficientᵢφ(xᵢ). Of two copies, the first takes what is > 0."""
    kept = coefficients[model._kept_rows]
    return kept if model._COPIES == 1 else np.append(np.maximum(kept, 0), np.minimum(kept, 0))


def _copies(model: Model) -> np.ndarray:
    return np.tile(np.arange(len(model._kept_rows)), model._COPIES)


def b_ends(biases: np.ndarray) -> np.ndarray:
    """The least and the greatest b, given those of each group's bias."""
    return biases.sum(axis=0) / len(biases) if len(biases) else np.zeros(2, dtype=int)


def middle_b(biases: np.ndarray) -> Number:
    return b_ends(biases).sum() / 2 if len(biases) else 0


def with_open_ends(programme: Programme, low: Number, high: Number) -> tuple[Number, Number]:
    """The interval of b. An end is infinite if a total forces its whole group onto one bound."""

    def takes_all(bounds: np.ndarray) -> bool:
        spare = np.abs(programme.sums(bounds) - programme.totals)
        roundoff = negligible(np.abs(programme.totals), 0) if programme.space.precision else 0
        return bool(np.any(spare <= roundoff))

    if all(programme.totals == 0):
        return low, high
    return (
        -math.inf if takes_all(programme.upper) else low,
        math.inf if takes_all(programme.lower) else high,
    )


def biases_for(programme: Programme, scores: np.ndarray, b: float) -> np.ndarray:
    """The best biases that have this b, for a programme with at least one group."""
    if len(programme.totals) == 1:
        return np.array([b])
    sides = np.sign(programme.totals)
    folded = replace(  # in α = |β| there is one group, whose bias is −ρ
        programme,
        lower=np.zeros(len(programme)),
        upper=programme.upper - programme.lower,
        totals=np.abs(programme.totals).sum(keepdims=True),
        groups=None,
    )
    return b + sides * midpoints(folded.best_biases(programme.of_group(sides) * (scores + b)))
