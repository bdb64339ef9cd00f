"""Every formulation against every solver, each held against the reference."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import cvxpy as cp
import numpy as np
from cvxpy.atoms.affine.binary_operators import DivExpression

from cvxsvm._base import process
from cvxsvm._base.errors import (
    InputError,
    NotApplicableError,
    NotSeparableError,
    SolveError,
    TooLargeError,
)
from cvxsvm._base.progress import track
from cvxsvm._base.validation import as_positive, several
from cvxsvm.equivalence import plain
from cvxsvm.equivalence import solvers as known
from cvxsvm.equivalence.attempts import Attempt, attempt
from cvxsvm.equivalence.catalogue import FORMULATIONS, formulations_of, recipe_of
from cvxsvm.equivalence.comparison import Comparison, Group, Row
from cvxsvm.equivalence.convexity import nodes
from cvxsvm.equivalence.formulation import Formulation, stated
from cvxsvm.models import SVM, Model, require_model
from cvxsvm.qp.bounds import CERTIFIED
from cvxsvm.qp.solve import TARGET
from cvxsvm.reference.optimum import Reference, optimum, reference

NEGATED = "Its value is minus the optimum, as is that of a dual written as a minimisation."
_RESCALED = "It agrees only after a retry on the same SVM, rescaled. As stated, the solver missed."
_BY_NAME = "If a variable named w, z, b, alpha or beta means something else, rename it."


def compare(
    svm: Model,
    *,
    formulations: Iterable[Callable[..., Any] | Formulation] = FORMULATIONS,
    solvers: Sequence[str] | None = None,
    tol: float = 1e-6,
) -> Comparison:
    """Solve each formulation with each solver, and hold each answer against the optimum P*.

    A row agrees when its own value is within ``tol``·P* of P*, ‖w − w*‖² ≤ ``tol``·‖w*‖², and
    its own b and α each lose at most ``tol``·P*. A feasible point that beats P* refutes the
    formulation, whatever another solver or a retry finds. A function that raises has failed. The
    hard-margin forms take part when theorem 11 says that they must agree.

    Args:
        svm: The problem: an ``SVM`` or any other model.
        formulations: Plain functions such as ``formulations.dual``, functions of the model such as
            ``cvxsvm.dual``, or ``Formulation`` objects. For a model other than ``SVM`` the default
            stands for its own, such as ``NuSVM.FORMULATIONS``.
        solvers: Their names. The default is those installed of Clarabel, ECOS and OSQP.
        tol: The relative tolerance.

    Raises:
        NotSeparableError: If C = ∞ and no plane separates the classes.
    """
    tol, names = as_positive(tol, "tol"), known.solver_names(solvers)
    kind = type(require_model(svm))
    entries = several(formulations_of(kind) if formulations is FORMULATIONS else formulations)
    if not entries:
        raise InputError("compare needs at least one formulation.")
    forms = [formulation_of(svm, entry) for entry in entries]
    refused = [form for _, form in forms if isinstance(form, TooLargeError)]
    if refused and not any(isinstance(form, Formulation) for _, form in forms):
        raise refused[0]
    best, hard_margin = optimum(svm), cache(partial(_hard_margin, svm))
    groups = [
        judged(svm, name, form, names, tol, hard_margin, rescale=True)
        for name, form in track(forms, "Comparing")
    ]
    solved = reference(svm)
    return Comparison(
        optimum=best,
        tol=tol,
        _groups=tuple(groups),
        _has_loss=not svm._is_hard and not solved.canonical.programme.totals.any(),
        _share=solved.best.squared_norm / 2 / solved.size,
    )


def formulation_of(svm: Model, entry: Any) -> tuple[str, Formulation | Exception]:
    """A name, with the formulation or with the reason that there is none."""
    name, form = plain.name_of(entry), entry
    try:
        if callable(entry) and plain.is_plain(entry):
            form = stated(recipe_of(entry, type(svm)), svm)
        elif callable(entry):
            with np.errstate(all="ignore"):
                form = entry(svm)
    except (NotApplicableError, TooLargeError) as error:
        return name, error
    except (Exception, SystemExit) as error:  # it is the user's code, and the table reports on it
        return name, SolveError(plain.what_it_raised(entry, error))
    if not isinstance(form, Formulation):
        raise InputError(
            "A formulation is a function of X, y and C that returns a cvxpy.Problem, or a function "
            "of the model that returns a Formulation, such as cvxsvm.primal. "
            f"{name} gave a {type(form).__name__}."
        )
    if svm._is_hard and _uses_infinity(form):
        return form.name, NotApplicableError("needs a finite C. It uses C as a number.")
    return form.name, form


def judged(
    svm: Model,
    name: str,
    form: Formulation | Exception,
    solvers: list[str],
    tol: float,
    hard_margin: Callable[[], Model | str],
    *,
    rescale: bool,
) -> Group:
    """One formulation's row under each solver.

    ``hard_margin`` gives what a hard margin is held against when C is finite, or why nothing is.
    """
    solved = reference(svm)

    def row(solver: str) -> Row:
        make = partial(Row, formulation=name, solver=solver)
        try:
            if isinstance(form, Exception):
                raise form
            as_hard = form.svm._is_hard and isinstance(svm, SVM) and not svm._is_hard
            if isinstance(target := hard_margin() if as_hard else svm, str):
                return make(verdict="skipped", reason=target)
            made = attempt(form, target, solver, {}, tol, rescale=rescale)
        except (NotApplicableError, TooLargeError) as error:
            reason = str(error).removeprefix(f"{name} ") or "raised NotApplicableError."
            return make(verdict="skipped", reason=reason)
        except SolveError as error:
            return make(verdict="failed", reason=str(error))
        if not solved.best.gap <= CERTIFIED:
            return make(verdict="failed", reason="The reference itself is not certified.")
        right = [] if made[0].refutes else [one for one in made if not _fault(one, solved, tol)]
        shown, rescaled = (right or made)[0], bool(right) and all(one.rescaled for one in right)
        note = _RESCALED if rescaled else NEGATED if shown.negated else ""
        return make(
            objective=shown.objective,
            error=abs(shown.objective - solved.best.value) / solved.size,
            verdict="agrees" if right else "differs",
            reason=note if right else _fault(shown, solved, tol),
            rescaled=rescaled,
            refuted=shown.refutes,
        )

    with process.quiet_solvers:  # once, as each run inside then has no filters to set
        rows = [row(solver) for solver in solvers]
    if any(one.refuted for one in rows) or all(one.verdict != "differs" for one in rows):
        return tuple(rows)
    # A point that is merely worse than the optimum may be the solver's fault, so ask another.
    others = rows if known.SECOND_OPINION in solvers else [*rows, row(known.SECOND_OPINION)]
    witness = next((one.solver for one in others if one.verdict == "agrees"), None)
    return tuple(_excused(r, witness) if witness and r.verdict == "differs" else r for r in rows)


def _excused(row: Row, witness: str) -> Row:
    """The row as a failure of its solver, since the same problem agrees under another."""
    blame = f"It agrees under {witness}, so the fault lies with this solver or with CVXPY."
    return replace(row, verdict="failed", reason=f"{row.reason} {blame}")


def _uses_infinity(form: Formulation) -> bool:
    """Whether C = ∞ went into the problem as a factor or a term. As a bound it is in order."""
    bounds = known.constant_bounds(form.problem)
    if any(np.isnan(bound.value).any() for bound in bounds):
        return True
    allowed = {id(node) for bound in bounds for node in nodes(bound)}
    roots = [form.problem, *([] if form._objective is None else [form._objective])]
    return any(_is_infinite(n) for root in roots for n in nodes(root) if id(n) not in allowed)


def _is_infinite(node: Any) -> bool:
    if isinstance(node, DivExpression):  # as by λ = 1/C
        return node.args[1].is_constant() and not np.all(node.args[1].value)
    has_a_value = isinstance(node, cp.Constant | cp.Parameter) and node.value is not None
    return has_a_value and not np.isfinite(np.sum(abs(node.value)))


def _hard_margin(svm: Model) -> Model | str:
    """The C = ∞ problem if theorem 11 gives it the same optimum, or else why it does not."""
    hard = svm.replace(C=math.inf)
    try:
        solved = reference(hard)
    except NotSeparableError:
        return "The data are not separable, so there is no hard margin."
    except SolveError:
        return "The hard margin is too thin for float64, so this C has another optimum."
    if solved.best.value <= reference(svm).best.value * (1 + TARGET):
        return hard
    needed = np.max(np.abs(solved.best.beta) / svm._weights[svm._kept_rows])
    return f"The hard margin has another optimum. A C of {needed:.6g} is enough (theorem 11)."


def _fault(one: Attempt, solved: Reference, tol: float) -> str:
    """Why the attempt does not agree, or nothing."""
    fault, status = one.fault_in_value(solved, tol), one.state.status
    if not fault and (fault := _fault_in_answer(one, solved, tol)):
        recipe = one.form._recipe
        fault += f" {_BY_NAME}" if recipe and not recipe.built_in else ""
    return f"{fault} The solver stopped at {status!r}." if fault and status != "optimal" else fault


def _fault_in_answer(one: Attempt, solved: Reference, tol: float) -> str:
    if (found := one.judgement) is None:
        return ""
    shortfall, allowed = solved.best.value - found.certificate.lower, tol * solved.size
    if not found.w_error**2 <= tol:
        return f"Its value is right, but its w is off by {found.w_error:.2g} of the optimal one."
    if not found.bias_cost <= allowed:
        return (
            f"Its w is right, but its b adds {found.bias_cost:.2g} to the objective. The score is "
            "wᵀx + b, and not wᵀx − b."
        )
    if not found.defect <= tol:
        return f"It breaks z = Aᵀw, z ∈ col(Aᵀ) or b = 0, by {found.defect:.2g}."
    if found.own_beta is not None and not shortfall <= allowed:
        return f"Its w is right, but its α is infeasible or short of optimal, by {shortfall:.2g}."
    return ""
