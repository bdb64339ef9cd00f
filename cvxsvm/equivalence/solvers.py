"""The solvers' settings, and the only call of ``Problem.solve``."""

import signal
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import cvxpy as cp
import numpy as np

from cvxsvm._base import process
from cvxsvm._base.errors import InputError, NotApplicableError, SolveError
from cvxsvm._base.validation import several
from cvxsvm.equivalence.convexity import is_dcp, why_not_dcp

COMPARED = ("CLARABEL", "ECOS", "OSQP")
# Always installed, and takes every problem that the others do.
SECOND_OPINION = "CLARABEL"

_QP_ONLY = ("OSQP", "HIGHS", "PIQP", "PROXQP", "DAQP", "QPALM")
_FINITE_ONLY = ("ECOS", "SCS")
_UNSUITED = ("SCIPY", "ECOS_BB", "GLPK", "GLPK_MI", "GLOP", "PDLP", "CBC")

# In order of preference. Each solver has one or more rounds of settings, each with an iteration
# bound. Tolerances are far below the defaults, as the certificate asks more than a small residual.
_CLARABEL = {"tol_gap_abs": 1e-13, "tol_gap_rel": 1e-11, "tol_feas": 1e-11, "accept_unknown": True}
_OSQP = {"eps_abs": 1e-6, "eps_rel": 1e-6, "eps_prim_inf": 1e-12, "eps_dual_inf": 1e-12}
_OSQP |= {"polishing": True, "polish_refine_iter": 20}
_ROUNDS: dict[str, list[dict[str, Any]]] = {
    "CLARABEL": [_CLARABEL | {"max_iter": 200}],
    "ECOS": [{"abstol": 1e-12, "reltol": 1e-11, "feastol": 1e-11, "max_iters": 200}],
    "OSQP": [
        _OSQP | {"adaptive_rho_interval": 500, "adaptive_rho_tolerance": 2, "max_iter": 6_000},
        _OSQP | {"adaptive_rho": False, "rho": 5.0, "max_iter": 30_000},  # adapting stalls on duals
        _OSQP | {"eps_abs": 1e-9, "eps_rel": 1e-9, "max_iter": 20_000},
    ],
    "HIGHS": [{"qp_iteration_limit": 20_000, "simplex_iteration_limit": 100_000}],
    "SCS": [{"eps_abs": 1e-10, "eps_rel": 1e-10, "max_iters": 20_000}],
}


class NoOptimum(SolveError):
    """A solver ran to its end, and reported that the problem is infeasible or unbounded."""


@cache
def installed() -> tuple[str, ...]:
    """The installed solvers that take a quadratic objective, the preferred ones first."""
    names = [name for name in cp.installed_solvers() if name not in _UNSUITED]
    return (*(n for n in _ROUNDS if n in names), *(n for n in names if n not in _ROUNDS))


def as_solver(name: Any) -> str:
    """A solver's name as CVXPY spells it."""
    if not isinstance(name, str) or name.upper() not in installed():
        hint = " Get ECOS with: pip install ecos" if str(name).upper() == "ECOS" else ""
        raise InputError(
            f"The solver {name!r} is unknown, not installed, or takes no quadratic objective. "
            f"Use one of {', '.join(installed())}.{hint}"
        )
    return name.upper()


def solver_names(solvers: Sequence[str] | None, usual: Sequence[str] = COMPARED) -> list[str]:
    """The solvers that were named, or else those of the usual ones that are installed."""
    if solvers is None:
        return [name for name in usual if name in installed()]
    if not (names := [as_solver(name) for name in several(solvers)]):
        raise InputError("solvers must name at least one solver, or be None for the usual ones.")
    return names


def suited(problem: cp.Problem, solver: str | None) -> list[str]:
    """The named solver, or else every installed one with known settings that can take it."""
    if not is_dcp(problem):
        raise SolveError(why_not_dcp(problem))
    names = [as_solver(solver)] if solver is not None else [n for n in _ROUNDS if n in installed()]
    able = [name for name in names if name not in _QP_ONLY or problem.is_qp()]
    if not able:
        raise NotApplicableError(f"{names[0]} cannot take a cone problem. Use CLARABEL or ECOS.")
    if solver in _FINITE_ONLY and any(np.isinf(b.value).any() for b in constant_bounds(problem)):
        raise NotApplicableError(f"{solver} cannot take an infinite bound. Use CLARABEL or OSQP.")
    return able


def constant_bounds(problem: cp.Problem) -> list[cp.Expression]:
    """The sides of inequalities that are numbers, as C is in α ≤ C."""
    inequalities = (c for c in problem.constraints if isinstance(c, cp.constraints.Inequality))
    sides = (side for c in inequalities for side in c.args)
    return [side for side in sides if side.is_constant() and side.value is not None]


def rounds(solver: str, options: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The settings to try in turn, with the user's options over each."""
    return [{"warm_start": False, **ours, **options} for ours in _ROUNDS.get(solver, [{}])]


def run(problem: cp.Problem, solver: str, settings: Mapping[str, Any]) -> None:
    """Fill the problem's variables, or raise ``SolveError``. No status is taken as proof."""
    try:
        with process.quiet_solvers:
            problem.solve(solver=solver, **settings)
    except Exception as error:  # a solver may raise anything, at a setting that it does not know
        raise SolveError(f"{solver} failed: {error}") from error
    finally:
        # Solvers install their own handler of Ctrl-C, and ECOS leaves it there if it breaks down.
        # Python can put back only a handler that it knows, and only on the main thread.
        with suppress(TypeError, ValueError):
            signal.signal(signal.SIGINT, signal.getsignal(signal.SIGINT))
    if problem.status not in cp.settings.SOLUTION_PRESENT:
        raise NoOptimum(f"{solver} reported {problem.status!r} and gave no answer.")


def satisfies(problem: cp.Problem, share: float) -> bool:
    """Whether any problem's constraints hold, to that share of its largest variable, or of 1."""
    size = max((np.abs(variable.value).max() for variable in problem.variables()), default=0)
    for constraint in problem.constraints:
        sides = [np.abs(side.value) for side in constraint.args]
        largest = max(size, 1, *(np.max(s, initial=0, where=np.isfinite(s)) for s in sides))
        if not np.max(constraint.violation(), initial=0) <= share * largest:
            return False
    return True
