"""Coq files that prove the answer to one problem. ``proofs/coq/Claims.v`` defines their terms."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from cvxsvm._base import limits
from cvxsvm._base.errors import NotApplicableError, NotSeparableError
from cvxsvm._base.validation import dense
from cvxsvm.kernels.algebra import Linear
from cvxsvm.models import SVM, Model, require_model
from cvxsvm.reference.exact import as_text, exact

_WHAT = "A Coq certificate"
# Reading a number of k digits costs Coq as much as this × k² products of digits (`coqc -time`).
_READING = 5
# The fields of a record of Claims.v. Each is a fraction, an array of them, a flag or None.
Record = dict[str, Any]

_MODULUS = 1_000_003  # as in Summary.v
_WIDTH, _INDENT = 100, " " * 4

_FILE = """\
(** A certificate written by cvxsvm. To check it, run: make verify FILE=<this file>
    Its terms are defined in proofs/coq/Claims.v and proofs/coq/Definitions.v. *)

From Coq Require Import QArith.
From mathcomp Require Import all_ssreflect all_algebra.
From SVM Require Import Definitions Claims Checker Summary.
Local Open Scope Q_scope.

(** Every number is exact. Each row of X is a sample x, with the features Ax.
    {names} *)
Definition problem : svm := {problem}.

{answer}.

(** A digit that is changed above fails here, even if the theorem survives it. *)
Example unchanged : checksum problem answer = {checksum}.
Proof. vm_compute. reflexivity. Qed.

Local Open Scope ring_scope.

(** Over any ordered field R, such as the reals:
    {meaning} *)
Theorem certified : well_formed problem answer /\\ forall R : realFieldType,
  let phi := features R problem in
  let y := by_row R problem (y problem) in
{claim}.
Proof. run_checker problem answer. Qed.
"""

_OPTIMUM = """\
  let w := by_feature R problem (w answer) in
  let b := number R (b answer) in
  let alpha := by_row R problem (alpha answer) in
"""
_SOFT = (
    "no plane has a lower objective than (w, b), whose objective is [value],\n"
    "    and alpha solves the dual. A row's cost is C times its weight.",
    _OPTIMUM
    + """\
  let costs := costs R problem in
  [/\\ soft_optimum (bias problem) phi y costs w b,
      soft_objective phi y costs w b = number R (value answer)
    & dual_optimum (bias problem) phi y costs alpha]""",
)
_HARD = (
    "(w, b) has the hard margin's least objective, which is [value], and alpha\n"
    "    solves the dual. A row is present unless its weight is zero.",
    _OPTIMUM
    + """\
  [/\\ kept_optimum (bias problem) phi y (present R problem) w b,
      sqnorm w / 2 = number R (value answer)
    & kept_dual_optimum (bias problem) phi y (present R problem) alpha]""",
)
_INSEPARABLE = (
    "every plane (w, b) has a row on it or on its wrong side, so the data are\n"
    "    not separable. A row is present unless its weight is zero.",
    """\
  forall w b, bias_allowed (bias problem) b ->
  exists2 i, present R problem i & margin phi y w b i <= 0""",
)


def coq_certificate(svm: SVM) -> str:
    """The text of a Coq file that states this SVM and proves its answer, for ``make verify``.

    The file holds the data, and the w, b, α and value of ``exact``. Its theorem says that (w, b)
    minimises ½‖w‖² + C Σᵢ sᵢ max(0, 1 − yᵢ(wᵀAxᵢ + b)) over any ordered field. If C = ∞ it says
    that of the hard margin, or else that no plane separates the classes. Writing it needs no Coq.

    Raises:
        NotApplicableError: For another model, a kernel, a metric, or an A that is not a matrix.
        InputError: If Coq would take more than a few minutes.
    """
    return with_names(svm, None, None)


def with_names(model: Model, classes: Sequence[Any] | None, columns: Sequence[str] | None) -> str:
    """The certificate, for an SVM whose classes and columns may have other names in a file."""
    svm = _linear(require_model(model))
    entries = svm._samples.entries
    limits.COQ_ENTRIES.check(entries, _WHAT)
    limits.COQ_SIDE.check(max(len(svm.y), *svm._samples.map.shape), _WHAT)
    problem, answer = _problem(svm), _answer(svm)
    longest = max(map(_digits, answer.values()))
    limits.COQ_DIGITS.check(longest, _WHAT)
    classes, columns = classes or svm.classes.tolist(), columns or svm._samples.names
    text = _file_text(problem, answer, classes, columns)
    reading = _READING * sum(len(number) ** 2 for number in re.findall(r"[\d.]+", text))
    limits.COQ_WORK.check(reading + entries * longest * _digits(problem["X"]), _WHAT)
    return text


def _linear(svm: Model) -> SVM:
    """The same SVM with no kernel, if Claims.v can state it."""
    if not isinstance(svm, SVM):
        cause, remedy = f"the model {type(svm).__name__}", "Use exact, or --exact, for a proof"
    elif svm.kernel is not None and type(svm.kernel) is not Linear:
        cause, remedy = "a kernel", "Pass its features as X with no kernel, or ask for no proof"
    elif svm.metric is not None:
        cause, remedy = "a metric", "Pass an A whose AᵀA is the metric"
    elif not svm._samples.map.has_entries:
        cause, remedy = "an operator as A", "Pass A as a matrix, such as bank.matrix()"
    else:
        return svm.replace(kernel=None)
    raise NotApplicableError(f"{_WHAT} states a linear SVM, and cannot state {cause}. {remedy}.")


def _problem(svm: SVM) -> Record:
    """The arguments, each number read as ``exact`` reads it."""
    from cvxsvm.qp.spaces.rational import as_decimals, as_fractions

    def read(value: Any) -> Any:
        return None if value is None else as_fractions(as_decimals(dense(value)))

    stated = svm._arguments
    return {
        "X": read(stated["X"]),
        "y": read(svm.y),
        "C": None if svm._is_hard else read(stated["C"]),
        "A": read(stated["A"]),
        "sample_weight": read(stated["sample_weight"]),
        "bias": svm.bias,
    }


def _answer(svm: SVM) -> Record:
    """The optimum, or else μ with Σ μᵢyᵢφᵢ = 0 exactly, scaled as ``NotSeparableError.weights``."""
    try:
        best = exact(svm)
    except NotSeparableError as error:
        return {"mu": tuple(error._unrounded)}
    return {"w": best.w, "b": best.b, "value": best.objective, "alpha": best.alpha}


def _digits(numbers: Any) -> int:
    """The decimal length of the longest, once they are over one denominator as in the checker."""
    from flint import fmpz

    flat, common = np.ravel(numbers), fmpz(1)
    for denominator in {q.denominator for q in flat}:
        common = common.lcm(denominator)
    return len(str(common * (1 + int(max(map(abs, flat))))))


def _file_text(
    problem: Record, answer: Record, classes: Sequence[Any], columns: Sequence[str] | None
) -> str:
    """The whole file. The answer is a witness if it has ``mu``, and a C of None is infinite."""
    if "mu" in answer:
        heading = "(** Weighted by mu, the rows' y Ax sum to zero. *)\nDefinition answer : witness"
        meaning, claim = _INSEPARABLE
    else:
        heading = "(** The weights, the bias, the optimal value and the multipliers. *)\n"
        heading += "Definition answer : optimum"
        meaning, claim = _HARD if problem["C"] is None else _SOFT
    names = "The negative class is {}, and the positive class is {}.".format(*map(_quoted, classes))
    if columns:
        names += f"\n{_INDENT}The columns are {', '.join(map(_quoted, columns))}."
    data = {name: _literals(value, _decimal) for name, value in problem.items() if name != "bias"}
    found = {name: _literals(value, as_text) for name, value in answer.items()}
    fields = {name: _field(name, value) for name, value in data.items()}
    return _FILE.format(
        names=names,
        problem=_record(fields | {"bias": str(problem["bias"]).lower()}),
        answer=f"{heading} := {_record({name: _listed(v) for name, v in found.items()})}",
        checksum=sum(_parts([*data.values(), *found.values()])) % _MODULUS,
        meaning=meaning,
        claim=claim,
    )


def _quoted(name: Any) -> str:
    """As Python would write it, with nothing that could open or end a Coq comment or string."""
    return repr(name).replace('"', r"\x22").replace("*", r"\x2a")


def _literals(value: Any, write: Any) -> Any:
    return None if value is None else np.frompyfunc(write, 1, 1)(value)


def _decimal(q: Fraction) -> str:
    """In decimals if they end, and otherwise as a fraction."""
    places = q.denominator.bit_length()  # at least as many as its factors of 2 or of 5
    scaled = abs(q) * 10**places
    if q.denominator == 1 or scaled.denominator != 1:
        return as_text(q)
    digits = as_text(scaled).zfill(places + 1)
    return f"{'-' * (q < 0)}{digits[:-places]}.{digits[-places:].rstrip('0')}"


def _parts(fields: list[Any]) -> Iterator[int]:
    """Each numerator and denominator as Coq holds it, where 0.50 is 50/100."""
    for literal in np.concatenate([np.ravel(field) for field in fields if field is not None]):
        top, _, bottom = literal.partition("/")
        whole, _, decimals = top.partition(".")
        yield int(Decimal(whole + decimals))  # int alone refuses a long string
        yield int(Decimal(bottom or 1)) * 10 ** len(decimals)


def _field(name: str, literals: Any) -> str:
    if name == "C":
        return "Hard" if literals is None else f"Soft ({literals})"
    if name in ("A", "sample_weight"):
        return "None" if literals is None else f"Some {_listed(literals)}"
    return _listed(literals)


def _listed(literals: Any) -> str:
    """A number, a vector, or a matrix with each row on a line."""
    if np.ndim(literals) == 0:
        return literals
    if np.ndim(literals) == 2:
        return "[::" + ";".join(f"\n{_INDENT}[:: {'; '.join(row)}]" for row in literals) + "]"
    lines = textwrap.wrap("; ".join(literals), _WIDTH - 2 * len(_INDENT), break_long_words=False)
    return "[::" + (f"\n{_INDENT}" if len(lines) > 1 else " ") + f"\n{_INDENT}".join(lines) + "]"


def _record(fields: dict[str, str]) -> str:
    return "{|" + ";".join(f"\n  {name} := {text}" for name, text in fields.items()) + " |}"
