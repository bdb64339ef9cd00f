"""Why CVXPY cannot see that a problem is convex, and on which line of a function that began."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FrameType
from typing import Any

import cvxpy as cp
import numpy as np
from cvxpy.atoms.affine.binary_operators import DivExpression, MulExpression
from cvxpy.atoms.affine.wraps import nsd_wrap
from cvxpy.atoms.quad_form import QuadForm

from cvxsvm._base import process
from cvxsvm.kernels.rank import gram_roundoff

_QUADRATIC = "Write ‖w‖² as sum_squares(w), and βᵀKβ as quad_form(beta, psd_wrap(K))."


def nodes(item: Any) -> Iterator[Any]:
    """Everything in a CVXPY problem or expression, each part before the whole that holds it."""
    for part in [item.objective, *item.constraints] if isinstance(item, cp.Problem) else item.args:
        yield from nodes(part)
    yield item


def mark_semidefinite(problem: cp.Problem) -> None:
    """Tell CVXPY of each matrix in a ``quad_form`` that is semidefinite but for rounding.

    Its own test often fails on a singular Gram matrix, which would fail a right dual.
    """
    for node in nodes(problem):
        P = node.args[1] if isinstance(node, QuadForm) else None
        if isinstance(P, cp.Constant) and isinstance(P.value, np.ndarray):
            least, most = np.linalg.eigvalsh(P.value)[[0, -1]]
            if min(most, -least) <= gram_roundoff(max(most, -least), P.shape[0]):
                node.args[1] = (cp.psd_wrap if most >= -least else nsd_wrap)(P)


def is_dcp(item: Any) -> bool:
    """Whether it follows the rules of disciplined convex programming."""
    try:
        with process.quiet_solvers:
            return item.is_dcp()
    except (RuntimeError, ValueError):  # the eigenvalue test behind quad_form can break down
        return False


def why_not_dcp(problem: cp.Problem) -> str:
    """The first rule that a problem breaks."""
    match node := next(node for node in nodes(problem) if not is_dcp(node)):
        case QuadForm():
            cause = f"It cannot confirm that the matrix of quad_form is semidefinite. {_QUADRATIC}"
        case MulExpression():
            cause = f"It multiplies a variable by a variable, or by both signs. {_QUADRATIC}"
        case DivExpression():
            cause = "It divides by a variable."
        case cp.Minimize():
            cause = "It minimises something concave. A dual is maximised."
        case cp.Maximize():
            cause = "It maximises something convex. Check the sign of each term."
        case cp.constraints.Equality():
            cause = "It has an equality that is not linear. Try ≤ in its place."
        case cp.Constraint():
            cause = "It has a constraint that is not of the form convex ≤ concave."
        case cp.atoms.affine.add_expr.AddExpression():
            cause = "It adds a convex term to a concave one. Check the sign of each."
        case _:
            cause = f"The rules do not allow {type(node).__name__} of that expression."
    return f"CVXPY cannot see that the problem is convex (DCP). {cause}"


def first_line_not_dcp(code: CodeType, run: Callable[[], Any]) -> int:
    """The line of this code after which, in a run, it first holds anything that is not DCP.

    CVXPY does not record where an expression was made, so the code is watched as it runs.
    """
    last, found = code.co_firstlineno, False

    def watch(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal last, found
        if frame.f_code is not code:
            return None
        held = [v if isinstance(v, list) else [v] for v in frame.f_locals.values()]
        found = found or any(hasattr(x, "is_dcp") and not is_dcp(x) for v in held for x in v)
        last = last if found else frame.f_lineno
        return watch

    before = sys.gettrace()
    sys.settrace(watch)
    try:
        with contextlib.suppress(Exception):
            run()
    finally:
        sys.settrace(before)
    return last
