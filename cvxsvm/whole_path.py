"""The optimum at every C at once: the path, with each of its breakpoints."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from cvxsvm import limits, progress
from cvxsvm.errors import NotSeparableError, SolveError
from cvxsvm.model import kept_rows, programme_of, samples, weights
from cvxsvm.qp.path import Route, first_scale, follow
from cvxsvm.qp.solve import TARGET, solve
from cvxsvm.reference.optimum import reported, solve_model
from cvxsvm.reference.posed import Posed, pose, spread, with_bounds_of
from cvxsvm.reference.witness import refusal
from cvxsvm.solution import Solution, warn_inaccurate
from cvxsvm.spaces.explicit import FeatureSpace
from cvxsvm.spaces.gram import GramSpace
from cvxsvm.spaces.protocol import Space
from cvxsvm.svm import SVM, require_svm
from cvxsvm.validation import as_positive, frozen

# A path of up to this many entries takes a second or so in fractions. So it is found in them if
# float64 is only short of its target, and a larger one only if float64 cannot certify it.
_FEW_ENTRIES = 1000
# So many breakpoints are printed in full.
_SHOWN = 8
_REMEDY = "Standardise the features, or compute a kernel in float64."


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FullPath:
    """The result of ``full_path``. It is frozen and picklable.

    Attributes:
        svm: The problem. Its own C plays no part.
        breakpoints: The values of C at which w bends, rising. Before the first, w is a multiple
            of C. Between two, it is straight.
        max_C: Every breakpoint up to this C is listed. It is ∞ if w never changes after the last.
    """

    svm: SVM
    max_C: float
    _route: Route

    @property
    def breakpoints(self) -> np.ndarray:
        return frozen(self._route.bends)

    def at(self, C: float) -> Solution:
        """The optimum at any C, read off the path and certified as ``optimum`` certifies it.

        Past ``max_C``, and for the hard margin, it is solved afresh.

        Raises:
            NotSeparableError: If C = ∞ and no plane separates the classes.
        """
        svm = self.svm.replace(C=C)
        on_path = svm.C <= self.max_C and math.isfinite(svm.C)
        warm = svm.C * self._route.shares(svm.C) if on_path else None
        return reported(svm, solve_model(svm, warm))

    def nu(self, C: float) -> float:
        """ν = Σα/(nC) with n = Σs, at which the ν-SVM is the same classifier. It never rises."""
        return float(self.at(C).alpha.sum() / weights(self.svm).sum() / C)

    def __repr__(self) -> str:
        values = [f"{C:.7g}" for C in self.breakpoints]
        if len(values) > _SHOWN:
            values[_SHOWN // 2 : -_SHOWN // 2] = ["…"]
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
    limits.PATH.check(len(kept_rows(require_svm(svm))), "The full path")
    with progress.working("Following the path"):
        route = _best_route(svm.replace(C=1), limit)
    if route is None:
        raise SolveError(f"float64 has too few digits to certify any of this path. {_REMEDY}")
    reach = float(route.scales[-1])
    if reach < limit:
        warn_inaccurate(
            f"The path stops at C = {reach:.7g}, as float64 has too few digits to certify its next "
            f"piece, and later breakpoints are missing. Pass a max_C below that. {_REMEDY}"
        )
    return FullPath(svm=svm, max_C=reach if reach == math.inf else min(reach, limit), _route=route)


def knots(path: FullPath) -> np.ndarray:
    """The values of C between which α is straight. α can bend where w does not."""
    return path._route.scales[path._route.scales < path.max_C]


def shares(path: FullPath, C: float) -> np.ndarray:
    """α/C for each of the user's rows, at a C up to ``max_C``."""
    return spread(path.svm, np.abs(path._route.shares(C)))


def _best_route(unit: SVM, limit: float) -> Route | None:
    """In the first space that is on target, else in fractions, else the furthest that was found."""
    posed, routes, guess = pose(unit), [], None
    for space in _spaces(posed.programme.space):
        programme = replace(posed.programme, features=space)
        scale = first_scale(programme)
        start = solve(programme.widened(scale))
        guess = programme.home if start is None else start.beta / scale
        if route := follow(programme, guess, limit):
            routes.append(_with_a_true_end(unit, posed, route))
            if routes[-1].scales[-1] >= limit and route.error <= TARGET:
                return routes[-1]
    best = max(routes, key=lambda route: (min(route.scales[-1], limit), -route.error), default=None)
    found, reached = samples(unit), best is not None and best.scales[-1] >= limit
    if found.quick_in_fractions and (not reached or found.entries <= _FEW_ENTRIES):
        return _in_fractions(unit, posed, guess, limit) or best
    return best


def _spaces(space: Space) -> Iterator[Space]:
    """Ways to hold the same inner products for many steps, from the quickest to the most exact."""
    F = space.coordinates
    if F is None:
        space.gram()  # which a kernel's space then holds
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


def _with_a_true_end(unit: SVM, posed: Posed, route: Route) -> Route:
    """The route, less an endless piece whose slopes only the kernel's rounding lets cancel."""
    if route.scales[-1] < math.inf or not samples(unit).rounded_by_kernel:
        return route
    slopes, hard = route.shares(math.inf), unit.replace(C=math.inf)
    # Slopes that cancel are a point in both classes' hulls (theorem 10).
    if slopes.any() and not isinstance(
        refusal(hard, pose(hard, posed.frame), slopes), NotSeparableError
    ):
        return replace(route, scales=route.scales[:-1])
    return route


def _in_fractions(unit: SVM, posed: Posed, guess: np.ndarray, limit: float) -> Route | None:
    """The path of the data as written, as ``exact`` reads them."""
    from cvxsvm.spaces.rational import as_decimals

    space = samples(unit).exact_frame(kept_rows(unit), as_written=True).space
    programme = programme_of(unit, space, as_decimals, as_written=True)
    guess = with_bounds_of(programme, as_decimals(guess), posed.programme, guess)
    return follow(programme, guess, limit, as_decimals)
