"""Where a proof in fractions runs. On long numbers one call of FLINT can take minutes."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from cvxsvm import progress, waiting
from cvxsvm.kernels import lifting
from cvxsvm.model import Classifier, Model, given, samples
from cvxsvm.validation import dense

Result = TypeVar("Result")

# With no more entries than this, and no more digits in the answer, each call takes under a second.
_FEW_ENTRIES, _FEW_DIGITS = 20_000, 2_500
_DIGITS_OF_A_FLOAT = 17
_DESCRIPTION = "Proving in fractions"


def patiently(prove: Callable[[Model, Any], Result], svm: Model, guess: Any) -> Result:
    """``prove(svm, guess)``: in a process of its own if it is large, so that Ctrl-C can end it."""
    if _is_small(svm):
        with progress.working(_DESCRIPTION):
            return prove(svm, guess)
    arguments = given(svm)
    if isinstance(svm, Classifier):  # its labels may be of a class that no other process can import
        arguments["y"] = svm.y
    return waiting.in_process(_DESCRIPTION, partial(prove, type(svm)(**arguments), guess))


def _is_small(svm: Model) -> bool:
    """By Cramer's rule, the answer has about as many digits as all the rows of a basis together."""
    n, width, degree = len(samples(svm)), min(samples(svm).map.shape), 1
    if svm.kernel is not None:
        width, degree = lifting.n_features(svm.kernel, width), lifting.degree(svm.kernel)
    order = min(n, width)
    digits = sum(_digits(dense(matrix)) for matrix in (svm.X, svm.A) if matrix is not None)
    few_entries = max(samples(svm).entries, n * order) <= _FEW_ENTRIES
    return few_entries and order * degree * digits <= _FEW_DIGITS


def _digits(matrix: np.ndarray) -> float:
    """Of its entries over a common denominator."""
    exponents = np.log10(np.abs(matrix[matrix != 0]))
    return _DIGITS_OF_A_FLOAT + float(np.ptp(np.append(exponents, 0)))
