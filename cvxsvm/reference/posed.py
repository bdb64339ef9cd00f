"""A model as a programme, in floats or in fractions."""

from dataclasses import dataclass

import numpy as np

from cvxsvm.model import kept_rows, programme_of, samples
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.solve import Answer, prove
from cvxsvm.samples.base import ExactFrame, Frame
from cvxsvm.svm import SVM


@dataclass(frozen=True, eq=False)
class Posed:
    """The programme of a model's kept rows in floats, with the way back."""

    frame: Frame
    programme: Programme


@dataclass(frozen=True, eq=False)
class Proof:
    """The same in fractions, with its answer."""

    frame: ExactFrame
    programme: Programme
    answer: Answer


def pose(svm: SVM, frame: Frame | None = None) -> Posed:
    """The programme in floats. A frame may be shared with a model of the same rows."""
    frame = frame or samples(svm).frame(kept_rows(svm), centred=svm.bias)
    return Posed(frame, programme_of(svm, frame.space))


def prove_in_fractions(
    svm: SVM, posed: Posed, guess: np.ndarray | None, *, as_written: bool
) -> Proof:
    """The exact optimum of the data as written, or else as float64 has them, from a guess at β.

    Raises:
        Unbounded: With a ray in fractions, if there is no optimum.
    """
    from cvxsvm.spaces import rational

    read = rational.as_decimals if as_written else rational.as_stored
    frame = samples(svm).exact_frame(kept_rows(svm), as_written=as_written)
    programme = programme_of(svm, frame.space, read, as_written=as_written)
    guess = posed.programme.home if guess is None else guess
    start = with_bounds_of(programme, read(guess), posed.programme, guess)
    return Proof(frame, programme, prove(programme, start))


def with_bounds_of(
    programme: Programme, beta: np.ndarray, other: Programme, other_beta: np.ndarray
) -> np.ndarray:
    """β, with each row exactly at its bound where the other programme's β is at its own."""
    beta = np.where(other_beta == other.lower, programme.lower, beta)
    return np.where(other_beta == other.upper, programme.upper, beta)


def spread(svm: SVM, values: np.ndarray) -> np.ndarray:
    """One entry for each of the user's rows, with zeros where a row was removed."""
    full = np.zeros(len(samples(svm)), dtype=values.dtype)
    full[kept_rows(svm)] = values
    return full
