"""``compare`` over the whole battery, with the smallest problem that fails."""

import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cvxsvm._base.errors import Error, InputError
from cvxsvm._base.progress import track
from cvxsvm._base.validation import several
from cvxsvm.equivalence import plain
from cvxsvm.equivalence.battery import TRAITS, as_code, battery, described, traits
from cvxsvm.equivalence.catalogue import FORMULATIONS, VARIANTS, formulations_of, model_of
from cvxsvm.equivalence.comparison import Group, Row, Verdicts, agrees, took_part
from cvxsvm.equivalence.convexity import is_dcp
from cvxsvm.equivalence.formulation import Formulation
from cvxsvm.equivalence.judging import NEGATED, formulation_of, judged
from cvxsvm.equivalence.solvers import solver_names
from cvxsvm.models import MODELS, SVM, Model
from cvxsvm.qp.bounds import CERTIFIED
from cvxsvm.reference.optimum import optimum, reference

Function = Callable[..., Any]
Results = dict[Model, Group]

_WITNESSES = ("CLARABEL", "OSQP")  # both are always installed
# A cone problem with an optimum above 1e5 is skipped, if the solvers miss it by under 1%.
_LARGEST_CONE, _ROUGHLY = 1e5, 1e-2
_MISSED = "- A problem that one solver missed counts, as it agrees under another."


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Suite(Verdicts):
    """The result of ``suite``. It shows as a table, and is true only if ``agree`` is.

    Attributes:
        agree: Whether every formulation ran on some problem, and agrees wherever it ran.
        counterexample: The smallest problem on which one of them fails, or None.
    """

    agree: bool
    counterexample: Any
    _cells: list[list[str]]
    _notes: list[str]


def suite(
    formulations: Iterable[Function] = FORMULATIONS,
    *,
    solvers: Sequence[str] | None = None,
    without: Iterable[str] = (),
    model: type[Model] = SVM,
) -> Suite:
    """Run ``compare`` on a battery of small problems on which every term matters.

    Every pair of these meets in it: each rank case of A, sample weights, a kernel, no bias and
    C = ∞. Each problem is solved as it is stated, and never in other units. A formulation sits one
    out if it has no argument for it, raises ``NotApplicableError``, or multiplies by C = ∞, and the
    notes count those. Any other exception is a failure.

    Args:
        formulations: Plain functions, or functions from a model to a ``Formulation``. A class of
            model, such as ``NuSVM``, stands for its own, and so does the default.
        solvers: Their names. The default is those installed of Clarabel, ECOS and OSQP.
        without: Leave out the problems with any of ``"A"``, ``"weights"``, ``"kernel"``,
            ``"no_bias"``, ``"hard"`` (C = ∞) and ``"soft"`` (any other).
        model: The class of model that your own functions state. A built-in one knows its own, and
            a plain function's ``nu`` or ``epsilon`` shows it.
    """
    functions = _functions(model if formulations is FORMULATIONS else formulations, model)
    names, left_out = solver_names(solvers), several(without)
    if unknown := [trait for trait in left_out if trait not in list(TRAITS)]:
        raise InputError(f"without takes {', '.join(map(repr, TRAITS))}, not {unknown[0]!r}.")
    whole = {kind: battery(kind) for kind in {kind for _, kind in functions}}
    problems = {
        kind: [svm for svm in whole[kind] if not set(traits(svm)) & set(left_out)] for kind in whole
    }
    if not all(problems.values()):
        raise InputError("without leaves no problem. Keep 'soft' or, for an SVM, 'hard'.")

    cells, failures, smallest = [["formulation", *names]], [], []
    remarks: dict[str, list[str]] = {}
    tested: set[Model] = set()
    for function, kind in track(functions, "Running the suite"):
        results = _of_one_sign({svm: _rows(function, svm, names) for svm in problems[kind]})
        ran = {svm: group for svm, group in results.items() if took_part(group)}
        name = next(iter((ran or results).values()))[0].formulation
        cells.append([name, *(_cell(list(ran.values()), k) for k in range(len(names)))])
        tested |= ran.keys()
        for remark in _remarks(results):
            remarks.setdefault(remark, []).append(name)
        if failing := [svm for svm, group in ran.items() if not agrees(group)]:
            svm, group = _shrunk(function, min(failing, key=_size), ran, names)
            smallest.append(svm)
            failures += _failure(name, svm, group, failing, ran)
        elif not ran:
            failures.append(f"- {name} applies to none of the problems, so nothing was tested.")
    total = sum(map(len, whole.values()))
    count = f"{len(tested)}" if len(tested) == total else f"{len(tested)} of the {total}"
    verdict = "DO NOT agree" if failures else "agree"
    return Suite(
        agree=not failures,
        counterexample=min(smallest, key=_size, default=None),
        _cells=cells,
        _notes=[
            f"The formulations {verdict} with the optimum, over {count} problems.",
            *failures,
            *[_MISSED] * any("missed" in cell for row in cells for cell in row[1:]),
            *(f"- {', '.join(subjects)}: {remark}" for remark, subjects in remarks.items()),
        ],
    )


def _functions(formulations: Any, model: Any) -> list[tuple[Function, type[Model]]]:
    """Each function, with the class of model that it states."""
    if model not in MODELS:
        raise InputError(f"model must be a class of model, such as cvxsvm.NuSVM, not {model!r}.")
    entries = several(formulations)
    functions = [f for e in entries for f in (formulations_of(e) if e in MODELS else [e])]
    if not functions or not all(map(callable, functions)):
        raise InputError(
            "suite states each formulation of many problems, so it needs functions, such as "
            "cvxsvm.formulations.primal. For one problem or Formulation, use compare."
        )
    for primal, dual, _ in VARIANTS.values():
        if {primal.__name__, dual.__name__} & set(map(plain.name_of, functions)):
            raise InputError(
                f"{primal.__name__} and {dual.__name__} state a variant that has no reference. "
                "Hold one against the other with equivalent."
            )
    return [
        (f, model_of(f) if plain.is_plain(f) and model is SVM else getattr(f, "model", model))
        for f in functions
    ]


def _rows(function: Function, svm: Model, solvers: list[str]) -> Group:
    """One formulation of one problem, under each solver.

    The suite tests the formulation and not the solver. So where every solver misses, and none
    refutes it, ``_WITNESSES`` are given the very same problem.
    """
    name, form = formulation_of(svm, function)

    def under(names: list[str]) -> Group:
        return judged(svm, name, form, names, CERTIFIED, lambda: "is a hard margin.", rescale=False)

    rows = under(solvers)
    if agrees(rows) or not took_part(rows) or any(row.refuted for row in rows):
        return rows
    rows += under([solver for solver in _WITNESSES if solver not in solvers])
    is_a_cone = isinstance(form, Formulation) and is_dcp(form.problem) and not form.problem.is_qp()
    if is_a_cone and reference(svm).size > _LARGEST_CONE and not agrees(rows):
        errors = [row.error for row in rows if row.error is not None]
        if min(errors, default=0) < _ROUGHLY:
            reason = "is a cone problem, which no solver settles at this size."
            return tuple(
                Row(formulation=name, solver=s, verdict="skipped", reason=reason) for s in solvers
            )
    return rows


def _of_one_sign(results: Results) -> Results:
    """The results, in which a value may be minus the optimum only if it always is."""
    rows = (row for group in results.values() for row in group)
    if all(row.reason == NEGATED for row in rows if row.verdict == "agrees"):
        return results
    reason = "Its value is minus the optimum here, but not on other problems."
    return {
        svm: tuple(
            replace(row, verdict="differs", reason=reason) if row.reason == NEGATED else row
            for row in group
        )
        for svm, group in results.items()
    }


def _cell(groups: list[Group], solver: int) -> str:
    groups = [group for group in groups if group[solver].verdict != "skipped"]
    right = sum(group[solver].verdict == "agrees" for group in groups)
    if not groups:
        return "skipped"
    if not all(map(agrees, groups)):
        return f"ONLY {right} of {len(groups)}"
    return f"agrees on {right}" + (f", missed {len(groups) - right}" if right < len(groups) else "")


def _remarks(results: Results) -> list[str]:
    """What a formulation sat out and why, and what else its passes do not show."""
    sat_out = (group[0].reason for group in results.values() if not took_part(group))
    reasons = Counter(reason.partition(". ")[0].rstrip(".") for reason in sat_out)
    remarks = [f"sat out {count} ({reason})." for reason, count in reasons.items()]
    passed = [row for group in results.values() if agrees(group) for row in group]
    return remarks + [NEGATED] * any(row.reason == NEGATED for row in passed)


def _size(svm: Model) -> tuple[bool, int, int]:
    """Smaller for a problem that is easier to work by hand."""
    magnitude = np.abs(svm.X).max()
    return not 1 <= magnitude <= 10, len(traits(svm)), svm.X.size


def _shrunk(
    function: Function, svm: Model, ran: Results, solvers: list[str]
) -> tuple[Model, Group]:
    """The problem without each row that its failure does not need."""
    group = ran[svm]
    for row in reversed(range(len(svm.X))):
        by_row = {name: svm._arguments.get(name) for name in ("X", "y", "sample_weight")}
        changes = {name: np.delete(v, row, axis=0) for name, v in by_row.items() if v is not None}
        try:
            smaller = svm.replace(**changes)
            if not optimum(smaller).objective:  # an optimum of 0 shows little
                continue
        except Error:  # a class ran out, or became too small for ν
            continue
        rows = _rows(function, smaller, solvers)
        if [row.verdict for row in rows] == [row.verdict for row in group]:
            svm, group = smaller, rows
    return svm, group


def _failure(name: str, svm: Model, group: Group, failing: list[Model], ran: Results) -> list[str]:
    """The notes on a formulation that fails, around its smallest counterexample."""
    reason = max(group, key=lambda row: (row.refuted, row.verdict != "skipped")).reason
    notes = [
        f"- {name} fails on {len(failing)} of {len(ran)}. "
        f"The smallest has {described(svm)}. {reason}",
        textwrap.indent(as_code(svm), "    "),
    ]
    # Blame the traits of the plainest failures, until every failure has a trait that is blamed.
    suspects: list[str] = []
    for failure in sorted(failing, key=lambda svm: len(traits(svm))):
        own = [trait for trait in traits(failure) if trait != "soft"]
        suspects += [] if set(own) & set(suspects) else own or ["soft"]
    passing = [other for other in ran if not set(traits(other)) & set(suspects)]
    if passing and "soft" not in suspects:
        notes.append(
            f"  It fails only with {' or '.join(TRAITS[trait][1] for trait in suspects)}. If it is "
            f"not meant for that, pass without={suspects}, or --without {' '.join(suspects)}."
        )
    return notes
