"""Every formulation against every solver, each held against the reference."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from cvxsvm.equivalence.comparison import Comparison, Row
from cvxsvm.errors import (
    InputError,
    NotApplicableError,
    NotSeparableError,
    SolveError,
    TooLargeError,
)
from cvxsvm.formulations import FORMULATIONS, formulations_of
from cvxsvm.formulations.formulation import Body, Formulation, statement
from cvxsvm.model import Model, kept_rows, require_model, weights
from cvxsvm.progress import track
from cvxsvm.qp.bounds import CERTIFIED
from cvxsvm.qp.solve import TARGET
from cvxsvm.reference.optimum import Reference, optimum, reference
from cvxsvm.solution import Solution
from cvxsvm.solving import solvers as known
from cvxsvm.solving.attempts import Attempt, attempt
from cvxsvm.svm import SVM, is_hard
from cvxsvm.validation import as_positive

_RESCALED = "It agrees only after a retry on the same SVM, rescaled. As stated, the solver missed."


def compare(
    svm: Model,
    *,
    formulations: Iterable[Body | Formulation] = FORMULATIONS,
    solvers: Sequence[str] | None = None,
    tol: float = 1e-6,
) -> Comparison:
    """Solve each formulation with each solver, and hold each answer against the optimum P*.

    A row agrees when its own value is within ``tol``·P* of P*, ‖w − w*‖² ≤ ``tol``·‖w*‖², and
    its own b and α each lose at most ``tol``·P*. A feasible point that beats P* refutes the
    formulation, whatever another solver or a retry finds. The hard-margin forms take part when
    theorem 11 says that they must agree.

    Args:
        svm: The problem: an ``SVM`` or any other model.
        formulations: Functions of the model, or ``Formulation`` objects. For a model other
            than ``SVM`` the default stands for its own, such as ``NuSVM.FORMULATIONS``.
        solvers: Their names. The default is those installed of Clarabel, ECOS and OSQP.
        tol: The relative tolerance.

    Raises:
        NotSeparableError: If C = ∞ and no plane separates the classes.
    """
    tol, names = as_positive(tol, "tol"), solver_names(solvers)
    formulations = formulations_of(type(svm)) if formulations is FORMULATIONS else formulations
    forms = [_stated(require_model(svm), entry) for entry in several(formulations)]
    if not forms:
        raise InputError("compare needs at least one formulation.")
    refused = [form for _, form in forms if isinstance(form, TooLargeError)]
    if refused and not any(isinstance(form, Formulation) for _, form in forms):
        raise refused[0]
    best, hard_twin = optimum(svm), cache(partial(_hard_twin, svm))
    groups = [
        _judged(svm, best, name, form, names, tol, hard_twin)
        for name, form in track(forms, "Comparing")
    ]
    solved = reference(svm)
    return Comparison(
        optimum=best,
        tol=tol,
        _groups=tuple(groups),
        _has_loss=not is_hard(svm) and not solved.posed.programme.totals.any(),
        _share=solved.best.squared_norm / 2 / solved.size,
    )


def rows_of(svm: Model, form: Any, solvers: list[str]) -> tuple[Row, ...]:
    """The rows that ``compare`` gives for one formulation, with no progress bar."""
    hard_twin = cache(partial(_hard_twin, svm))
    return _judged(svm, optimum(svm), *_stated(svm, form), solvers, CERTIFIED, hard_twin)


def solver_names(solvers: Sequence[str] | None) -> list[str]:
    default = [name for name in known.COMPARED if name in known.installed()]
    names = [known.as_solver(name) for name in several(default if solvers is None else solvers)]
    if not names:
        raise InputError("solvers must name at least one solver, or be None for the usual ones.")
    return names


def several(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _judged(
    svm: Model,
    best: Solution,
    name: str,
    form: Formulation | Exception,
    solvers: list[str],
    tol: float,
    hard_twin: Callable[[], Model | str],
) -> tuple[Row, ...]:
    """One formulation's row under each solver."""
    solved = reference(svm)

    def row(solver: str) -> Row:
        make = partial(Row, formulation=name, solver=solver)
        try:
            if isinstance(form, Exception):
                raise form
            target = (
                hard_twin()
                if is_hard(form.svm) and isinstance(svm, SVM) and not is_hard(svm)
                else svm
            )
            if isinstance(target, str):
                return make(verdict="skipped", reason=target)
            made = attempt(statement(form), target, solver, {}, tol)
        except (NotApplicableError, TooLargeError) as error:
            return make(verdict="skipped", reason=str(error).removeprefix(f"{name} "))
        except SolveError as error:
            return make(verdict="failed", reason=str(error))
        if not best.certified:
            return make(verdict="failed", reason="The reference itself is not certified.")
        right = [] if made[0].refutes else [one for one in made if not _fault(one, solved, tol)]
        shown, rescaled = (right or made)[0], bool(right) and all(one.rescaled for one in right)
        return make(
            objective=shown.objective,
            error=abs(shown.objective - best.objective) / solved.size,
            verdict="agrees" if right else "differs",
            reason=_RESCALED if rescaled else _fault(shown, solved, tol),
            rescaled=rescaled,
            refuted=shown.refutes,
        )

    rows = [row(solver) for solver in solvers]
    if any(one.refuted for one in rows) or all(one.verdict != "differs" for one in rows):
        return tuple(rows)
    # A point that is merely worse than the optimum may be the solver's fault, so ask another.
    others = rows if known.SECOND_OPINION in solvers else [*rows, row(known.SECOND_OPINION)]
    witness = next((one.solver for one in others if one.verdict == "agrees"), None)
    return tuple(_excused(one, witness) if one.verdict == "differs" else one for one in rows)


def _excused(row: Row, witness: str | None) -> Row:
    """The row as a failure of its solver, if the same problem agrees under another."""
    if witness is None:
        return row
    blame = f"It agrees under {witness}, so the fault lies with this solver or with CVXPY."
    return replace(row, verdict="failed", reason=f"{row.reason} {blame}")


def _stated(svm: Model, entry: Any) -> tuple[str, Formulation | Exception]:
    """A name, with the formulation or with the reason that there is none."""
    try:
        form = entry(svm) if callable(entry) else entry
    except (NotApplicableError, TooLargeError) as error:
        return getattr(entry, "__name__", repr(entry)), error
    if not isinstance(form, Formulation):
        raise InputError(
            f"formulations must hold Formulation objects or functions that return one, such as "
            f"cvxsvm.primal, but one gave a {type(form).__name__}."
        )
    return form.name, form


def _hard_twin(svm: Model) -> Model | str:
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
    needed = np.max(np.abs(solved.best.beta) / weights(svm)[kept_rows(svm)])
    return f"The hard margin has another optimum. A C of {needed:.6g} is enough (theorem 11)."


def _fault(one: Attempt, solved: Reference, tol: float) -> str:
    """Why the attempt does not agree, or nothing."""
    found, allowed = one.judgement, tol * solved.size
    shortfall = solved.best.value - found.certificate.lower
    if fault := one.fault_in_value(solved, tol):
        pass
    elif not found.w_error**2 <= tol:
        fault = f"Its value is right, but its w is off by {found.w_error:.2g} of the optimal one."
    elif not found.bias_cost <= allowed:
        fault = f"Its w is right, but its b adds {found.bias_cost:.2g} to the objective."
    elif not found.defect <= tol:
        fault = f"It breaks z = Aᵀw, z ∈ col(Aᵀ) or b = 0, by {found.defect:.2g}."
    elif found.own_beta is not None and not shortfall <= allowed:
        fault = f"Its w is right, but its α is infeasible or short of optimal, by {shortfall:.2g}."
    else:
        return ""
    status = one.state.status
    return fault if status == "optimal" else f"{fault} The solver stopped at {status!r}."
