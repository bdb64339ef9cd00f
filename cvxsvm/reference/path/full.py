"""``full_path``, the optimum at every C, and ``path``, the optimum at chosen values of C.

The full path is followed in float64 first, and in fractions where that falls short.
"""

import contextlib
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import dropwhile, tee

import numpy as np
from scipy import sparse

from cvxsvm._base import limits, pickles, process, progress
from cvxsvm._base.errors import (
    InputError,
    NotApplicableError,
    NotSeparableError,
    SolveError,
    warn_inaccurate,
)
from cvxsvm._base.progress import track
from cvxsvm._base.text import Printable
from cvxsvm._base.validation import as_positive, dense, frozen
from cvxsvm.kernels.algebra import separates_all
from cvxsvm.kernels.rank import SVD
from cvxsvm.models import SVM, Solution, require_svm
from cvxsvm.models.samples.base import Representation
from cvxsvm.qp.active_set import Unbounded
from cvxsvm.qp.bounds import CERTIFIED
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.solve import TARGET, solve
from cvxsvm.qp.spaces.explicit import Explicit, FeatureSpace
from cvxsvm.qp.spaces.gram import GramSpace
from cvxsvm.qp.spaces.protocol import Space
from cvxsvm.reference.canonical import Canonical, as_alpha, canonicalise, with_bounds_of
from cvxsvm.reference.optimum import Reference, reported, solve_model
from cvxsvm.reference.path.certified import DualPath, follow
from cvxsvm.reference.path.homotopy import first_C
from cvxsvm.reference.witness import refusal, uncancelled

# So many breakpoints are printed in full.
_MAX_SHOWN = 8
_REMEDY = "Standardise the features, or compute a kernel in float64."
# In fractions, a path on this many entries takes a second, so any sign of trouble is enough.
_QUICK_EXACT_ENTRIES = 500
# On this many it can take a minute, so fractions are used only if float64 stops short.
_MAX_EXACT_ENTRIES = 6000
# Slopes that move w can cancel to 1/κ², for a condition number κ. Below this 1/κ, w may seem fixed.
_MIN_INVERSE_CONDITION = 1e-5


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FullPath(Printable):
    """The result of ``full_path``. It is frozen and picklable.

    Attributes:
        svm: The problem. Its own C plays no part.
        breakpoints: The values of C at which w bends, rising. Before the first, w is a multiple
            of C. Between two, it is straight.
        max_C: Every breakpoint below this C is listed. It is ∞ if w never changes after the last.
    """

    svm: SVM
    max_C: float
    _dual: DualPath
    __setstate__ = pickles.set_state

    @property
    def breakpoints(self) -> np.ndarray:
        return frozen(self._dual.breakpoints)

    def at(self, C: float) -> Solution:
        """The optimum at any C, read off the path and certified as ``optimum`` certifies it.

        Past ``max_C``, and for the hard margin, it is solved afresh.

        Raises:
            NotSeparableError: If C = ∞ and no plane separates the classes.
        """
        svm = self.svm.replace(C=C)
        on_path = self.max_C >= svm.C and math.isfinite(svm.C)
        warm = svm.C * self._dual.beta_over_C(svm.C) if on_path else None
        return reported(svm, solve_model(svm, warm))

    def nu(self, C: float) -> float:
        """ν = Σα/(nC), with n = Σs. ``NuSVM`` at this ν has the same w, divided by nC.

        ν never rises with C. At C = ∞ it is the limit, which is 0 on separable data. On other
        data only a path that has reached its end knows it.
        """
        C = as_positive(C, "C", infinite=True)
        try:
            total = (alpha_over_C(self, C) if self.max_C >= C else self.at(C)._alpha / C).sum()
        except NotSeparableError:
            raise NotApplicableError(
                f"The limit of ν is at the end of the path, and this one stops at C = "
                f"{self.max_C:.7g}. Pass a finite C, or follow the path with no max_C."
            ) from None
        return float(total / self.svm._weights.sum())

    def __repr__(self) -> str:
        values = [f"{C:.7g}" for C in self.breakpoints]
        if len(values) > _MAX_SHOWN:
            values[_MAX_SHOWN // 2 : -_MAX_SHOWN // 2] = ["…"]
        count = len(self.breakpoints)
        end = "w = 0 for every C" if not count else "w never changes after the last"
        lines = {
            "problem": repr(self.svm).replace(f", C={self.svm.C:g}", "", 1),
            "breakpoints": f"{count}, at C = {', '.join(values)}" if count else "none",
            "end": end if self.max_C == math.inf else f"followed up to C = {self.max_C:.7g}",
        }
        return "\n".join(["FullPath", *(f"  {name:<12} {text}" for name, text in lines.items())])


def full_path(svm: SVM, *, max_C: float | None = None) -> FullPath:
    """The optimum for every C from 0 to where w stops changing. w is piecewise linear in C.

    Each piece is certified by its two ends (theorem 19). If float64 cannot certify one and exact
    arithmetic is out of reach, the path stops there with an ``InaccurateWarning``.

    Args:
        svm: A problem of up to 5,000 rows. Its own C plays no part, and may be ∞.
        max_C: Where to stop looking for breakpoints, if not at the last.
    """
    limit = math.inf if max_C is None else as_positive(max_C, "max_C", infinite=True)
    limits.PATH.check(len(require_svm(svm)._kept_rows), "The full path")
    path = _best_path(svm.replace(C=1), limit)
    if path is None:
        raise SolveError(f"float64 has too few digits to certify any of this path. {_REMEDY}")
    reach = path.max_C
    if reach < limit:
        warn_inaccurate(
            f"The path stops at C = {reach:.7g}, as float64 has too few digits to certify its next "
            f"piece, and later breakpoints are missing. Pass a max_C below that. {_REMEDY}"
        )
    return FullPath(svm=svm, max_C=reach if reach == math.inf else min(reach, limit), _dual=path)


def path(svm: SVM, Cs: Iterable[float]) -> list[Solution]:
    """The certified optimum for each C, in the order given, each started from the one before."""
    if not np.iterable(Cs) or isinstance(Cs, str):
        raise InputError(f"Cs must be a list of values of C, not {Cs!r}.")
    problems = [require_svm(svm).replace(C=C) for C in Cs]
    shared = require_svm(svm)._samples.representations(svm._kept_rows, centred=svm.bias)
    solutions, last = [], None
    for problem, left in zip(
        track(problems, "Following the path"), tee(shared, len(problems)), strict=True
    ):
        warm = None
        if last is not None:  # the representations before the last one used fell short
            left, warm = _from(last.canonical.programme.features, left), _carried(last, problem)
        last = solve_model(problem, warm, left)
        solutions.append(reported(problem, last))
    return solutions


def _from(space: Space, representations: Iterator[Representation]) -> Iterator[Representation]:
    return dropwhile(lambda representation: representation[0] is not space, representations)


def _carried(last: Reference, problem: SVM) -> np.ndarray:
    """Its β, scaled with C if any row is at its bound, so that those rows are again."""
    beta, before = last.best.beta, last.canonical.programme
    if math.inf == problem.C or not np.any(~before.is_free(beta) & (beta != 0)):
        return beta
    return beta / (before.upper - before.lower) * (problem.C * problem._weights[problem._kept_rows])


def knots(path: FullPath) -> np.ndarray:
    """The values of C between which α is straight. α can bend where w does not."""
    return path._dual.Cs[path._dual.Cs < path.max_C]


def alpha_over_C(path: FullPath, C: float) -> np.ndarray:
    """α/C for each of the user's rows, at a C up to ``max_C``."""
    return as_alpha(path.svm, path._dual.beta_over_C(C))


@process.one_blas_thread()
@np.errstate(all="ignore")
@progress.working("Following the path")
def _best_path(unit: SVM, limit: float) -> DualPath | None:
    """The path up to C = limit, or else the furthest that can be certified. ``unit`` has C = 1."""
    canonical = canonicalise(unit)
    floats = canonical.programme
    paths, guess, entries = [], floats.near_bound, len(floats) * floats.space.width
    suspect = entries <= _QUICK_EXACT_ENTRIES and _is_ill_conditioned(floats.space)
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
    if isinstance(space, Explicit) and not found.rounded_by_kernel:
        return not _is_ill_conditioned(space)
    if separates_all(unit.kernel):  # then only equal rows cancel
        return uncancelled(unit, slopes) <= CERTIFIED * float(np.abs(slopes).max())
    hard = unit.replace(C=math.inf)  # they must be a point in both classes' hulls (theorem 10)
    programme = hard._programme(canonical.programme.features, hard._term)
    refused = refusal(hard, replace(canonical, programme=programme), slopes)
    return isinstance(refused, NotSeparableError)


def _is_ill_conditioned(space: Space) -> bool:
    """Whether its features have a tiny singular value, or a quarter of the rows are tiny.

    Each column is taken in its own units, as a small one keeps its digits.
    """
    if not (isinstance(space, Explicit) and (F := dense(space.F)).any()):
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
