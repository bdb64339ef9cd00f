"""Which space the path is followed in: float64 first, and fractions where that falls short."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from cvxsvm._base import limits, process, progress
from cvxsvm._base.errors import NotSeparableError
from cvxsvm._base.validation import dense
from cvxsvm.kernels.algebra import separates_all
from cvxsvm.kernels.rank import SVD
from cvxsvm.models import SVM
from cvxsvm.qp.active_set import Unbounded
from cvxsvm.qp.bounds import CERTIFIED
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.solve import TARGET, solve
from cvxsvm.qp.spaces.explicit import FeatureSpace
from cvxsvm.qp.spaces.gram import GramSpace
from cvxsvm.qp.spaces.protocol import Space
from cvxsvm.reference.canonical import Canonical, canonicalise, with_bounds_of
from cvxsvm.reference.path.certified import DualPath, follow
from cvxsvm.reference.path.homotopy import first_C
from cvxsvm.reference.witness import refusal, uncancelled

# In fractions, a path on this many entries takes a second, so any sign of trouble is enough.
_QUICK_EXACT_ENTRIES = 500
# On this many it can take a minute, so fractions are used only if float64 stops short.
_MAX_EXACT_ENTRIES = 6000
# Slopes that move w can cancel to 1/κ², for a condition number κ. Below this 1/κ, w may seem fixed.
_MIN_INVERSE_CONDITION = 1e-5


def best_path(svm: SVM, limit: float) -> DualPath | None:
    """The path up to C = limit, or else the furthest that can be certified."""
    unit = svm.replace(C=1)
    canonical, task = canonicalise(unit), progress.working("Following the path")
    with process.one_blas_thread(), np.errstate(all="ignore"), task:
        return _in_each_space(unit, canonical, limit)


def _in_each_space(unit: SVM, canonical: Canonical, limit: float) -> DualPath | None:
    floats = canonical.programme
    paths, guess, F = [], floats.near_bound, floats.space.coordinates
    entries = len(floats) ** 2 if F is None else math.prod(F.shape)
    suspect = F is not None and entries <= _QUICK_EXACT_ENTRIES and _is_ill_conditioned(dense(F))
    for space in _spaces(floats.space):
        programme = replace(floats, features=space)
        guess = _first_guess(programme)
        if path := follow(programme, guess, limit):
            if path.max_C == math.inf and not _truly_ends(unit, canonical, space, path):
                path = replace(path, Cs=path.Cs[:-1])
            if path.max_C >= limit and path.error <= TARGET and not (path.ambiguous or suspect):
                return path
            paths.append(path)
    best = max(paths, key=lambda path: (min(path.max_C, limit), -path.error), default=None)
    most = _QUICK_EXACT_ENTRIES if best and best.max_C >= limit else _MAX_EXACT_ENTRIES
    if unit._samples.quick_in_fractions and entries <= most:
        return _in_fractions(unit, floats, guess, limit) or best
    return best


def _spaces(space: Space) -> Iterator[Space]:
    """Ways to hold the same inner products for many steps, from the quickest to the most exact."""
    F = space.coordinates
    if F is None:
        yield space
        return
    if sparse.issparse(F):
        F = F[:, np.unique(F.indices) if F.nnz else [0]]
    if F.shape[1] > F.shape[0]:
        yield GramSpace(space.gram())
    if not sparse.issparse(F):
        yield space
    elif math.prod(F.shape) <= limits.HELD**2:
        yield FeatureSpace(F := F.toarray(), F)


def _first_guess(programme: Programme) -> np.ndarray:
    """β/C at ``first_C``."""
    C = first_C(programme)
    first = programme.with_bounds_times(C)
    with contextlib.suppress(Unbounded):  # as it is if C has overflowed
        if answer := solve(first):
            return with_bounds_of(programme, answer.beta / C, first, answer.beta)
    return programme.near_bound


def _truly_ends(unit: SVM, canonical: Canonical, space: Space, path: DualPath) -> bool:
    """Whether the last slopes cancel in fact, and not by roundoff alone."""
    slopes, found = path.beta_over_C(math.inf), unit._samples
    if not slopes.any():
        return True
    if space.coordinates is not None and not found.rounded_by_kernel:
        return not _is_ill_conditioned(space.coordinates)
    if separates_all(unit.kernel):  # then only equal rows cancel
        return uncancelled(unit, slopes) <= CERTIFIED * float(np.abs(slopes).max())
    hard = unit.replace(C=math.inf)  # they must be a point in both classes' hulls (theorem 10)
    programme = hard._programme(canonical.programme.features, hard._term)
    refused = refusal(hard, replace(canonical, programme=programme), slopes)
    return isinstance(refused, NotSeparableError)


def _is_ill_conditioned(F: np.ndarray) -> bool:
    """Whether F has a tiny singular value, or a quarter of its rows are tiny beside the longest.

    Each column is taken in its own units, as a small one keeps its digits.
    """
    if not F.any():
        return False
    F = F / np.where(F.any(axis=0), np.abs(F).max(axis=0), 1)
    S, lengths = SVD.of(F).S, np.abs(F[F.any(axis=1)]).max(axis=1)
    quartile = np.quantile(lengths, 1 / 4, method="lower")
    return bool(min(S[-1] / S[0], quartile) < _MIN_INVERSE_CONDITION)


def _in_fractions(unit: SVM, floats: Programme, guess: np.ndarray, limit: float) -> DualPath | None:
    """The path of the data as written, as ``exact`` reads them."""
    from cvxsvm.qp.spaces.rational import as_decimals

    space = unit._samples.represent_exactly(unit._kept_rows, as_written=True)[0]
    programme = unit._programme(space, partial(unit._term, read=as_decimals, as_written=True))
    guess = with_bounds_of(programme, as_decimals(guess), floats, guess)
    return follow(programme, guess, limit, as_decimals)
