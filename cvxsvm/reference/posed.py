"""A model as a programme, in floats or in fractions."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cvxsvm.models.base import Model, kept_rows, level_of, programme_of, signs
from cvxsvm.models.samples.base import ExactFrame, Frame
from cvxsvm.models.solution import Rule
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.solve import Answer, prove
from cvxsvm.qp.spaces.protocol import Number


@dataclass(frozen=True, eq=False)
class Posed:
    """The programme of a model's kept rows in floats, with the way back.

    The frame has the programme's rows, and ``level`` is what its bias falls short of b by.
    """

    frame: Frame
    programme: Programme
    level: float = 0.0


@dataclass(frozen=True, eq=False)
class Proof:
    """The same in fractions, with its answer."""

    frame: ExactFrame
    programme: Programme
    answer: Answer
    level: Number = 0


def pose(model: Model, frame: Frame | None = None) -> Posed:
    """The programme in floats. A frame may be shared with a model of the same rows."""
    frame = frame or model._samples.frame(kept_rows(model), centred=model.bias)
    if model._COPIES > 1:
        frame = _repeated(frame, _of_each_row(model))
    return Posed(frame, programme_of(model, frame.space), float(level_of(model)))


def prove_in_fractions(
    model: Model, posed: Posed, guess: np.ndarray | None, *, as_written: bool
) -> Proof:
    """The exact optimum of the data as written, or else as float64 has them, from a guess at β.

    Raises:
        Unbounded: With a ray in fractions, if there is no optimum.
    """
    from cvxsvm.qp.spaces import rational

    def read(value: Any) -> Any:  # a parameter is always its decimal, so that νn can be whole
        stored = np.ndim(value) and not as_written
        return rational.as_stored(value) if stored else rational.as_decimals(value)

    frame = model._samples.exact_frame(kept_rows(model), as_written=as_written)
    if model._COPIES > 1:
        frame = replace(frame, space=frame.space.subset(_of_each_row(model)))
    programme = programme_of(model, frame.space, read, as_written=as_written)
    guess = posed.programme.home if guess is None else guess
    start = with_bounds_of(programme, read(guess), posed.programme, guess)
    answer = unridged(programme, prove(programme, start))
    return Proof(frame, programme, answer, level_of(model, read, as_written=as_written))


def unridged(programme: Programme, answer: Answer) -> Answer:
    """The answer with its point and its norm among the features alone."""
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
    return np.tile(kept_rows(model), model._COPIES)


def spread(model: Model, values: np.ndarray) -> np.ndarray:
    """One entry for each of the user's rows: the sum over its copies, or 0 if it was removed."""
    full, rows = np.zeros(len(model._samples), dtype=values.dtype), kept_rows(model)
    full[rows] = values.reshape(-1, len(rows)).sum(axis=0)
    return full


def as_alpha(model: Model, beta: np.ndarray) -> np.ndarray:
    """The programme's β as the model's α."""
    summed = spread(model, beta)
    return np.where(signs(model) > 0, summed, 0 - summed)


def as_beta(model: Model, coefficients: np.ndarray) -> np.ndarray:
    """The programme's β for w = Σ coefficientᵢφ(xᵢ). Of two copies, the first takes what is > 0."""
    kept = coefficients[kept_rows(model)]
    return kept if model._COPIES == 1 else np.append(np.maximum(kept, 0), np.minimum(kept, 0))


def _of_each_row(model: Model) -> np.ndarray:
    return np.tile(np.arange(len(kept_rows(model))), model._COPIES)


def _repeated(frame: Frame, rows: np.ndarray) -> Frame:
    """The frame of these rows, which repeat."""

    def rule(point: np.ndarray, offset: float, z: np.ndarray | None) -> Rule:
        return frame.rule(frame.space.lift(point, rows), offset, z)

    origin = frame.origin[rows] if frame.space.coordinates is None else frame.origin
    return Frame(frame.space.subset(rows), origin, rule)
