"""From an SVM to its data and its answer in fractions, and so to a certificate."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from cvxsvm._base import limits
from cvxsvm._base.errors import NotApplicableError, NotSeparableError, SolveError
from cvxsvm._base.validation import dense
from cvxsvm.analysis.coq.text import Record, written
from cvxsvm.kernels.algebra import Linear
from cvxsvm.models.base import Model, given, require_model
from cvxsvm.models.samples.base import has_matrix
from cvxsvm.models.svm import SVM, is_hard
from cvxsvm.qp.active_set import Unbounded
from cvxsvm.reference.exact import exact
from cvxsvm.reference.posed import as_alpha, as_beta, pose, prove_in_fractions

_WHAT = "A Coq certificate"
# Coq reads a number of k digits in the time of this many times k² products of two digits,
# by `coqc -time` on the breast cancer data.
_READING = 5


def coq_certificate(svm: SVM) -> str:
    """The text of a Coq file that states this SVM and proves its answer, for ``make verify``.

    The file holds the data, and the w, b, α and value of ``exact``. Its theorem says that (w, b)
    minimises ½‖w‖² + C Σᵢ sᵢ max(0, 1 − yᵢ(wᵀAxᵢ + b)) over any ordered field. If C = ∞ it says
    that of the hard margin, or else that no plane separates the classes. Writing it needs no Coq.

    Raises:
        NotApplicableError: For another model, a kernel, a metric, or an A that is not a matrix.
        InputError: If Coq would take more than a few minutes.
    """
    return with_names(svm, None, None)


def with_names(model: Model, classes: Sequence[Any] | None, columns: Sequence[str] | None) -> str:
    """The certificate, for an SVM whose classes and columns may have other names in a file."""
    svm = _linear(require_model(model))
    entries = svm._samples.entries
    limits.COQ_ENTRIES.check(entries, _WHAT)
    limits.COQ_SIDE.check(max(len(svm.y), *svm._samples.map.shape), _WHAT)
    problem, answer = _problem(svm), _answer(svm)
    longest = max(map(_digits, answer.values()))
    limits.COQ_DIGITS.check(longest, _WHAT)
    text = written(problem, answer, classes or svm.classes.tolist(), columns or svm._samples.names)
    reading = _READING * sum(len(number) ** 2 for number in re.findall(r"[\d.]+", text))
    limits.COQ_WORK.check(reading + entries * longest * _digits(problem["X"]), _WHAT)
    return text


def _linear(svm: Model) -> SVM:
    """The same SVM with no kernel, if Claims.v can state it."""
    if not isinstance(svm, SVM):
        cause, remedy = f"the model {type(svm).__name__}", "Use exact, which proves it in Python"
    elif svm.kernel is not None and type(svm.kernel) is not Linear:
        cause, remedy = "a kernel", "Pass its features as X with no kernel, or use optimum"
    elif svm.metric is not None:
        cause, remedy = "a metric", "Pass an A whose AᵀA is the metric"
    elif not has_matrix(svm._samples):
        cause, remedy = "an operator as A", "Pass A as a matrix, such as bank.matrix()"
    else:
        return svm.replace(kernel=None)
    raise NotApplicableError(f"{_WHAT} states a linear SVM, and cannot state {cause}. {remedy}.")


def _problem(svm: SVM) -> Record:
    """The arguments, each number read as ``exact`` reads it."""
    from cvxsvm.qp.spaces.rational import as_decimals, as_fractions

    def read(value: Any) -> Any:
        return None if value is None else as_fractions(as_decimals(dense(value)))

    stated = given(svm)
    return {
        "X": read(stated["X"]),
        "y": read(svm.y),
        "C": None if is_hard(svm) else read(stated["C"]),
        "A": read(stated["A"]),
        "sample_weight": read(stated["sample_weight"]),
        "bias": svm.bias,
    }


def _answer(svm: SVM) -> Record:
    try:
        best = exact(svm)
    except NotSeparableError as error:  # its weights are rounded, but make a start that is close
        return {"mu": _witness(svm, as_beta(svm, svm.y * error.weights))}
    return {"w": best.w, "b": best.b, "value": best.objective, "alpha": best.alpha}


def _witness(svm: Model, guess: np.ndarray) -> tuple[Fraction, ...]:
    """Weights μ with Σ μᵢyᵢφᵢ = 0 exactly, on the scale of ``NotSeparableError.weights``."""
    from cvxsvm.qp.spaces.rational import as_fractions

    try:
        prove_in_fractions(svm, pose(svm), guess, as_written=True)
    except Unbounded as unbounded:
        mu = as_fractions(as_alpha(svm, unbounded.ray))
        return tuple(mu / mu.sum() * (2 if svm.bias else 1))
    raise SolveError("The data were found both separable and not. Use a finite C.")


def _digits(numbers: Any) -> int:
    """The decimal length of the longest, once they are over one denominator as in the checker."""
    from flint import fmpz

    flat, common = np.ravel(numbers), fmpz(1)
    for denominator in {q.denominator for q in flat}:
        common = common.lcm(denominator)
    return len(str(common * (1 + int(max(map(abs, flat))))))
