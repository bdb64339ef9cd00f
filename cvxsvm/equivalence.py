"""Every formulation against every solver, each held against the reference."""

import html
import math
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from cvxsvm.errors import (
    InputError,
    NotApplicableError,
    NotSeparableError,
    SolveError,
    TooLargeError,
)
from cvxsvm.formulations import FORMULATIONS
from cvxsvm.formulations.attempts import AIM, Attempt, best_attempt
from cvxsvm.formulations.formulation import Formulation
from cvxsvm.formulations.solvers import COMPARED, as_solver, installed
from cvxsvm.progress import track
from cvxsvm.reference.optimum import TARGET, optimum, reference
from cvxsvm.solution import Solution
from cvxsvm.svm import SVM, require_svm
from cvxsvm.validation import as_positive

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, kw_only=True)
class Row:
    """One formulation under one solver.

    Attributes:
        formulation: The formulation's name.
        solver: The solver's name.
        objective: The formulation's own value on the common scale, or None if it has none.
        error: The relative difference of that value from the optimum, or None.
        verdict: ``"agrees"``, ``"differs"``, ``"failed"`` or ``"skipped"``.
        reason: Why it does not agree. Empty if it does.
    """

    formulation: str
    solver: str
    objective: float | None = None
    error: float | None = None
    verdict: str
    reason: str


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Comparison:
    """The result of ``compare``. It shows as a table in a terminal and in a notebook.

    Attributes:
        optimum: The reference ``Solution``.
        tol: The relative tolerance that the rows were held to.
    """

    optimum: Solution
    tol: float
    _groups: tuple[tuple[Row, ...], ...]  # one for each formulation, as names may repeat

    @property
    def rows(self) -> tuple[Row, ...]:
        """A ``Row`` for each formulation and solver."""
        return tuple(row for group in self._groups for row in group)

    @property
    def agree(self) -> bool:
        """Whether some formulations ran, and each of them agrees under at least one solver."""
        verdicts = [{row.verdict for row in group} for group in self._groups]
        ran = [found for found in verdicts if found != {"skipped"}]
        return bool(ran) and all("agrees" in found for found in ran)

    def __bool__(self) -> bool:
        return self.agree

    def to_frame(self) -> "pandas.DataFrame":
        """The rows as a pandas data frame."""
        import pandas

        return pandas.DataFrame(map(asdict, self.rows))

    def __repr__(self) -> str:
        table = self._table()
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        table.insert(1, ["─" * width for width in widths])
        lines = ["   ".join(map(str.ljust, cells, widths)).rstrip() for cells in table]
        notes = [textwrap.fill(note, 80, subsequent_indent="  ") for note in self._notes()]
        return "\n".join([*lines, *notes])

    def _repr_html_(self) -> str:
        def line(cells: list[str], tag: str) -> str:
            styled = (f'<{tag} style="text-align:left">{html.escape(c)}</{tag}>' for c in cells)
            return f"<tr>{''.join(styled)}</tr>"

        head, *body = self._table()
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><table><thead>{line(head, "th")}</thead>'
            f"<tbody>{''.join(line(cells, 'td') for cells in body)}</tbody></table>"
            f"<p>{'<br>'.join(map(html.escape, self._notes()))}</p></div>"
        )

    def _table(self) -> list[list[str]]:
        def cell(row: Row) -> str:
            verdict = row.verdict if row.verdict in ("agrees", "skipped") else row.verdict.upper()
            return (
                verdict if row.error is None else f"{verdict} {row.error:.0e}".replace("0e+00", "0")
            )

        head = ["formulation", *(row.solver for row in self._groups[0])]
        return [head, *([group[0].formulation, *map(cell, group)] for group in self._groups)]

    def _notes(self) -> list[str]:
        """The verdict, then each distinct reason once, after the rows that it explains."""
        subjects: dict[str, list[str]] = {}
        for group in self._groups:
            alike = len({row.reason for row in group}) == 1
            for row in group[:1] if alike else group:
                subject = row.formulation if alike else f"{row.formulation} with {row.solver}"
                subjects.setdefault(row.reason, []).append(subject)
        subjects.pop("", None)
        verdict = "The formulations agree" if self.agree else "The formulations DO NOT agree"
        if all(row.verdict == "skipped" for row in self.rows):
            verdict = "NO formulation could be compared"
        return [
            f"{verdict} with the optimum {self.optimum.objective:.10g} "
            f"(gap {self.optimum.gap:.0e}), to {self.tol:g}.",
            *(f"- {', '.join(names)}: {reason}" for reason, names in subjects.items()),
        ]


def compare(
    svm: SVM,
    *,
    formulations: Iterable[Callable[[SVM], Formulation] | Formulation] = FORMULATIONS,
    solvers: Sequence[str] | None = None,
    tol: float = 1e-6,
) -> Comparison:
    """Solve each formulation with each solver, and hold each answer against the optimum P*.

    A row agrees when its own value is within ``tol``·P* of P*, ½‖w − w*‖² ≤ ``tol``·P*, and its
    own b loses at most ``tol``·P* against the best b. The hard-margin forms take part when
    theorem 11 says that they must agree.

    Args:
        svm: The problem.
        formulations: Functions of an ``SVM``, or ``Formulation`` objects.
        solvers: Their names. The default is those installed of Clarabel, ECOS and OSQP.
        tol: The relative tolerance.

    Raises:
        NotSeparableError: If C = ∞ and no plane separates the classes.
    """
    tol = as_positive(tol, "tol")
    default = [name for name in COMPARED if name in installed()]
    names = [as_solver(name) for name in _several(default if solvers is None else solvers)]
    forms = [_stated(require_svm(svm), entry) for entry in _several(formulations)]
    if not names or not forms:
        raise InputError("compare needs at least one formulation and one solver.")
    refused = [form for _, form in forms if isinstance(form, TooLargeError)]
    if refused and not any(isinstance(form, Formulation) for _, form in forms):
        raise refused[0]
    best, hard_twin = optimum(svm), cache(partial(_hard_twin, svm))

    def row(name: str, form: Formulation | Exception, solver: str) -> Row:
        make = partial(Row, formulation=name, solver=solver)
        try:
            if isinstance(form, Exception):
                raise form
            target = hard_twin() if math.isinf(form.svm.C) and math.isfinite(svm.C) else svm
            if isinstance(target, str):
                return make(verdict="skipped", reason=target)
            attempt = best_attempt(form, target, solver, {}, min(AIM, tol))
        except (NotApplicableError, TooLargeError) as error:
            return make(verdict="skipped", reason=str(error).removeprefix(f"{name} "))
        except SolveError as error:
            return make(verdict="failed", reason=str(error))
        if not best.certified:
            return make(verdict="failed", reason="The reference itself is not certified.")
        off, reason = abs(attempt.objective / best.objective - 1), _fault(attempt, best, tol)
        verdict = "differs" if reason else "agrees"
        return make(objective=attempt.objective, error=off, verdict=verdict, reason=reason)

    work = [(name, form, solver) for name, form in forms for solver in names]
    rows = [row(*item) for item in track(work, "Comparing")]
    groups = tuple(tuple(rows[i : i + len(names)]) for i in range(0, len(rows), len(names)))
    return Comparison(optimum=best, tol=tol, _groups=groups)


def _several(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _stated(svm: SVM, entry: Any) -> tuple[str, Formulation | Exception]:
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


def _hard_twin(svm: SVM) -> SVM | str:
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
    needed = (solved.best.alpha / solved.frame.instance.weights).max()
    return f"The hard margin has another optimum until C reaches {needed:.6g} (theorem 11)."


def _fault(attempt: Attempt, best: Solution, tol: float) -> str:
    """Why the attempt does not agree, or nothing."""
    judged, allowed = attempt.judgement, tol * best.objective
    if not abs(attempt.objective - best.objective) <= allowed:
        fault = f"Its value is {attempt.objective:.10g}, not {best.objective:.10g}."
    elif not judged.squared_error / 2 <= allowed:
        fault = (
            f"Its value is right, but its w is {judged.squared_error**0.5:.2g} from the optimum."
        )
    elif not judged.bias_cost <= allowed:
        fault = f"Its w is right, but its b adds {judged.bias_cost:.2g} to the objective."
    elif not judged.defect <= tol:
        fault = f"It breaks z = Aᵀw, z ∈ col(Aᵀ) or b = 0, by {judged.defect:.2g}."
    else:
        return ""
    status = attempt.state.status
    return fault if status == "optimal" else f"{fault} The solver stopped at {status!r}."
