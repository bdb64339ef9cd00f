"""``compare`` over the whole battery, with the smallest problem that fails."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvxsvm.equivalence import table
from cvxsvm.equivalence.battery import TRAITS, as_code, battery, described, traits
from cvxsvm.equivalence.comparison import Row, agrees, took_part
from cvxsvm.equivalence.judging import rows_of, several, solver_names
from cvxsvm.errors import Error, InputError, NotApplicableError
from cvxsvm.formulations import FORMULATIONS, formulations_of
from cvxsvm.formulations.formulation import Body, Formulation
from cvxsvm.model import Model, given
from cvxsvm.models import MODELS
from cvxsvm.progress import track
from cvxsvm.reference.optimum import optimum
from cvxsvm.svm import SVM, is_hard

Group = tuple[Row, ...]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Suite:
    """The result of ``suite``. It shows as a table, and is true only if ``agree`` is.

    Attributes:
        agree: Whether every formulation ran on some problem, and agrees wherever it ran.
        counterexample: The smallest problem on which one of them fails, or None.
    """

    agree: bool
    counterexample: Model | None
    _cells: list[list[str]]
    _notes: list[str]

    def __bool__(self) -> bool:
        return self.agree

    def __repr__(self) -> str:
        return table.as_text(self._cells, self._notes)

    def _repr_html_(self) -> str:
        return table.as_html(self._cells, self._notes)


def suite(
    formulations: Iterable[Body] = FORMULATIONS,
    *,
    solvers: Sequence[str] | None = None,
    without: Iterable[str] = (),
    model: type[Model] = SVM,
) -> Suite:
    """Run ``compare`` on a battery of small problems on which every term matters.

    They cover each rank case of A, no bias, sample weights, kernels, separable data and several C.
    A formulation sits out a problem on which it raises ``NotApplicableError``, and those with
    C = ∞ if it needs a finite one. Any other exception is a failure.

    Args:
        formulations: Functions from a model to a ``Formulation``. A class of model, such as
            ``NuSVM``, stands for its own, and so does the default.
        solvers: Their names. The default is those installed of Clarabel, ECOS and OSQP.
        without: Leave out the problems with any of ``"A"``, ``"weights"``, ``"kernel"``,
            ``"no_bias"``, ``"hard"`` (C = ∞) and ``"soft"`` (any other).
        model: The class of model that your own functions take. A built-in one knows its own.
    """
    bodies = _bodies(model if formulations is FORMULATIONS else formulations, model)
    names, left_out = solver_names(solvers), several(without)
    if unknown := [trait for trait in left_out if trait not in list(TRAITS)]:
        raise InputError(f"without takes {', '.join(map(repr, TRAITS))}, not {unknown[0]!r}.")
    problems = {
        kind: [svm for svm in battery(kind) if not set(traits(svm)) & set(left_out)]
        for kind in {kind for _, kind in bodies}
    }
    if not all(problems.values()):
        raise InputError("without leaves no problem. Keep 'soft' or, for an SVM, 'hard'.")

    cells, notes, smallest = [["formulation", *names]], [], []
    for body, kind in track(bodies, "Running the suite"):
        groups = {svm: _rows(body, svm, names) for svm in problems[kind]}
        ran = {svm: group for svm, group in groups.items() if took_part(group)}
        name = next(iter((ran or groups).values()))[0].formulation
        cells.append(
            [name, *(_cell([group[k] for group in ran.values()]) for k in range(len(names)))]
        )
        failing = [svm for svm, group in ran.items() if not agrees(group)]
        if failing:
            svm, group = _shrunk(body, min(failing, key=_size), ran, names)
            smallest.append(svm)
            notes += _failure(name, svm, group, failing, list(ran))
        elif not ran:
            notes.append(f"- {name} applies to none of the problems, so nothing was tested.")
    verdict = "DO NOT agree" if notes else "agree"
    count = sum(map(len, problems.values()))
    head = f"The formulations {verdict} with the optimum, over {count} problems."
    return Suite(
        agree=not notes,
        counterexample=min(smallest, key=_size, default=None),
        _cells=cells,
        _notes=[head, *notes],
    )


def _bodies(formulations: Any, model: Any) -> list[tuple[Body, type[Model]]]:
    """Each function, with the class of model that it states."""
    kinds = (SVM, *MODELS)
    if model not in kinds:
        raise InputError(f"model must be a class of model, such as cvxsvm.NuSVM, not {model!r}.")
    entries = several(formulations)
    bodies = [
        b for entry in entries for b in (formulations_of(entry) if entry in kinds else [entry])
    ]
    if not bodies or not all(map(callable, bodies)):
        raise InputError(
            "suite states each formulation of many problems, so it needs functions from a model to "
            "a Formulation, such as cvxsvm.primal. For one problem or Formulation, use compare."
        )
    return [(body, getattr(body, "model", model)) for body in bodies]


def _rows(body: Body, svm: Model, solvers: list[str]) -> Group:
    """One formulation of one problem, under each solver."""
    name, hard = getattr(body, "__name__", repr(body)), is_hard(svm)
    try:
        with np.errstate(all="ignore"):
            form = body(svm)
    except NotApplicableError:
        verdict, reason = "skipped", ""
    except Exception as error:  # it is the user's code, and the suite reports on it
        verdict, reason = "skipped" if hard else "failed", f"It raised {error!r}."
    else:
        if not (hard and isinstance(form, Formulation) and _holds_infinity(form)):
            return rows_of(svm, form, solvers)
        verdict, reason = "skipped", ""
    return tuple(Row(formulation=name, solver=s, verdict=verdict, reason=reason) for s in solvers)


def _holds_infinity(form: Formulation) -> bool:
    """Whether C = ∞ went into the problem as a number."""
    constants = form.problem.constants()
    return not all(np.isfinite(abs(constant.value).sum()) for constant in constants)


def _cell(rows: list[Row]) -> str:
    counted = [row for row in rows if row.verdict != "skipped"]
    right, rescaled = sum(r.verdict == "agrees" for r in rows), sum(r.rescaled for r in rows)
    if not counted:
        return "skipped"
    cell = f"agrees on {right}" if right == len(counted) else f"ONLY {right} of {len(counted)}"
    return cell + (f", {rescaled} rescaled" if rescaled else "")


def _size(svm: Model) -> tuple[int, int]:
    return len(traits(svm)), svm.X.size


def _shrunk(
    body: Body, svm: Model, ran: dict[Model, Group], solvers: list[str]
) -> tuple[Model, Group]:
    """The problem without each row that its failure does not need."""
    group = ran[svm]
    for row in reversed(range(len(svm.X))):
        by_row = {name: given(svm).get(name) for name in ("X", "y", "sample_weight")}
        changes = {name: np.delete(v, row, axis=0) for name, v in by_row.items() if v is not None}
        try:
            smaller = svm.replace(**changes)
            optimum(smaller)
        except Error:  # a class ran out, or became too small for ν
            continue
        rows = _rows(body, smaller, solvers)
        if [row.verdict for row in rows] == [row.verdict for row in group]:
            svm, group = smaller, rows
    return svm, group


def _failure(
    name: str, svm: Model, group: Group, failing: list[Model], ran: list[Model]
) -> list[str]:
    """The notes on a formulation that fails, around its smallest counterexample."""
    reason = max(group, key=lambda row: (row.refuted, row.verdict != "skipped")).reason
    notes = [
        f"- {name} fails on {len(failing)} of {len(ran)}. "
        f"The smallest has {described(svm)}. {reason}",
        textwrap.indent(as_code(svm), "    "),
    ]
    # A trait is suspect if it is new in some failing problem, and every failure has a suspect.
    suspects: list[str] = []
    for failure in sorted(failing, key=_size):
        own = [trait for trait in traits(failure) if trait != "soft"]
        suspects += [] if set(own) & set(suspects) else own or ["soft"]
    passing = [other for other in ran if not set(traits(other)) & set(suspects)]
    if passing and "soft" not in suspects:
        notes.append(
            f"  It fails only with {' or '.join(TRAITS[trait][1] for trait in suspects)}. If it is "
            f"not meant for that, pass without={suspects}, or --without {' '.join(suspects)}."
        )
    return notes
