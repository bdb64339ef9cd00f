"""The answer key to one problem, and its words. Each symbol is defined before it is used."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from cvxsvm._base.errors import NotApplicableError
from cvxsvm._base.text import Printable
from cvxsvm.homework import pages
from cvxsvm.homework.conditions import Conditions, conditions
from cvxsvm.homework.pages import Block, Formulas, Heading, Table, cell, is_long, number, vector
from cvxsvm.models import SVM, require_svm


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AnswerKey(Printable):
    """The optimum with its KKT table. Print it to read it.

    Its numbers are ``Fraction`` objects where ``exact`` applies, and floats elsewhere.
    """

    _found: Conditions
    _page: Sequence[Block]

    @property
    def objective(self) -> Any:
        """½‖w‖² + C Σ hinge at the optimum."""
        return self._found.objective

    @property
    def w(self) -> tuple[Any, ...]:
        """The weights on the features."""
        if self._found.w is None:
            raise NotApplicableError("With a kernel, w is not formed. Use alpha and b.")
        return tuple(self._found.w.tolist())

    @property
    def b(self) -> Any:
        """The midpoint of ``b_interval``."""
        return self._found.b

    @property
    def b_interval(self) -> tuple[Any, Any]:
        """The least and greatest optimal bias."""
        return self._found.b_interval

    @property
    def margin(self) -> float:
        """1/‖w‖. It is a square root, so always a float."""
        return self._found.margin

    @property
    def alpha(self) -> tuple[Any, ...]:
        """An optimal dual point, one entry a row."""
        return tuple(self._found.alpha.tolist())

    @property
    def alpha_is_unique(self) -> bool:
        """Whether no other α is optimal. If one is, the printed key shows it."""
        return self._found.other_alpha is None

    def to_frame(self) -> Any:
        """The KKT table as a pandas data frame, indexed from 0 like the rows of X.

        Its columns are y, α, yf, the slack ξ = max(0, 1 − yf), its multiplier μ = C·s − α, and
        the kind of each row. In a hard margin μ is infinite.
        """
        import pandas as pd

        return pd.DataFrame(self._found.columns, copy=True)

    def to_markdown(self) -> str:
        """The key in Markdown. Its mathematics is Unicode, so any viewer shows it."""
        return pages.as_markdown(self._page)

    def to_latex(self) -> str:
        """The key as LaTeX for the body of a document. It needs no package."""
        return pages.as_latex(self._page)

    def __repr__(self) -> str:
        return pages.as_text(self._page)

    _repr_markdown_ = to_markdown


def answer_key(svm: SVM) -> AnswerKey:
    """w, b, the margin 1/‖w‖, and the KKT conditions of theorem 9 for each row.

    The key is in fractions where ``exact`` applies, and else in floats from ``optimum``. It says
    so when b or α is not unique, as a student's other answer is then right too.

    Raises:
        NotSeparableError: If C = ∞ and no plane separates the classes.
    """
    return key_of(svm, conditions(require_svm(svm)))


def key_of(svm: SVM, found: Conditions, working: Sequence[Block] = ()) -> AnswerKey:
    """The key to these numbers, followed by any steps that lead to them."""
    page = [
        Heading("Answer key"),
        *_problem(svm, found),
        *_optimum(svm, found),
        Heading("The Karush-Kuhn-Tucker (KKT) conditions"),
        *_table(svm, found),
        *_uniqueness(found),
    ]
    return AnswerKey(_found=found, _page=[*page, *working])


def _problem(svm: SVM, found: Conditions) -> list[Block]:
    score = ("wᵀx" if not svm._is_mapped and svm.kernel is None else "wᵀφ(x)") + svm.bias * " + b"
    text = f"Point $xᵢ$ has the label $yᵢ$, and $i$ counts from 1. The score is $f(x) = {score}$"
    if svm.kernel is not None:
        text += ", where the features $φ(x)$ are those whose inner products the kernel gives"
    elif svm._is_mapped:
        text += ", where $φ(x) = Ax$ are the features"
    text += "." if svm.bias else ", and the bias $b$ is fixed at 0."
    if math.isinf(svm.C):
        problem = "min ½‖w‖²$ subject to $yᵢf(xᵢ) ≥ 1"
    else:
        loss = "Σᵢ ξᵢ" if svm.sample_weight is None else "Σᵢ sᵢξᵢ"
        problem = f"min ½‖w‖² + C {loss}$ subject to $yᵢf(xᵢ) ≥ 1 − ξᵢ$ and $ξᵢ ≥ 0"
    text += f" The problem is ${problem}$."
    if not math.isinf(svm.C):
        text += f" Here $ξᵢ$ is the slack of point $i$, and $C = {number(found.C)}$ is its price."
    if svm.sample_weight is not None:
        text += (
            " Each point has a weight $sᵢ$. One of weight 0 is left out, and meets no condition."
        )
    return [text]


def _optimum(svm: SVM, found: Conditions) -> list[Block]:
    lines = [] if found.w is None else [f"$w = {vector(found.w)}$"]
    if found.z is not None:
        lines.append(f"$z = Aᵀw = {vector(found.z)}$")
    lines += [f"$b = {number(found.b)}$", f"$‖w‖² = {number(found.squared_norm)}$"]
    if found.gap is None:
        opening = "The optimum, proven by primal = dual in exact arithmetic, is"
    else:
        verdict = "certified" if found.certified else "NOT certified"
        opening = (
            "Exact arithmetic does not reach this problem, so the numbers are rounded. The "
            f"duality gap, which bounds the objective's relative error, is ${found.gap:.1e}$. The "
            f"answer, which is {verdict}, is"
        )
    text = f"The objective is ${pages.with_decimal(found.objective)}$, and {_margin(found)}."
    low, high = map(number, found.b_interval)
    if low != high:
        text += (
            f" The bias is not unique: any $b$ in $[{low}, {high}]$ is optimal, and this key uses "
            "the midpoint."
        )
    return [opening, Formulas(lines), text]


def _margin(found: Conditions) -> str:
    if not found.squared_norm:
        return "as $w = 0$ there is no boundary, and the margin $1/‖w‖$ is infinite"
    value = number(found.margin)
    if isinstance(found.squared_norm, Fraction):
        square = 1 / found.squared_norm
        root = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
        if root**2 == square:
            return f"the margin is $1/‖w‖ = {pages.with_decimal(root)}$"
        if not is_long(square):
            return f"the margin is $1/‖w‖ = √({number(square)}) ≈ {value}$"
    return f"the margin is $1/‖w‖ ≈ {value}$"


def _table(svm: SVM, found: Conditions) -> list[Block]:
    columns, cap = dict(found.columns), "C" if svm.sample_weight is None else "Csᵢ"
    phi = "xᵢ" if not svm._is_mapped and svm.kernel is None else "φ(xᵢ)"
    text = (
        f"The multiplier $αᵢ$ belongs to the constraint on $yᵢf(xᵢ)$, whose value is in the column "
        f"$yf$. It gives $w = Σᵢ αᵢyᵢ{phi}$" + (" and $Σᵢ αᵢyᵢ = 0$. " if svm.bias else ". ")
    )
    kinds = 'A point of kind "none" has $αᵢ = 0$ and $yf ≥ 1$. A "free" one has '
    if math.isinf(svm.C):
        del columns["ξ"], columns["μ"]
        text += "A hard margin allows no slack $ξ$, so there is no multiplier $μ$ for one."
        kinds += "$αᵢ > 0$ and $yf = 1$."
    else:
        text += f"The multiplier $μᵢ = {cap} − αᵢ$ belongs to $ξᵢ ≥ 0$."
        kinds += f'$0 < αᵢ < {cap}$ and $yf = 1$. A "bound" one has $αᵢ = {cap}$ and $yf ≤ 1$.'
    if svm.sample_weight is not None:
        columns = {"s": found.weights} | columns
    kind = columns.pop("kind")
    rows = [
        [f"${i + 1}$", *(cell(column[i]) for column in columns.values()), kind[i]]
        for i in range(len(kind))
    ]
    header = [f"${name}$" for name in ["i", *columns]] + ["kind"]
    page: list[Block] = [text, Table([header, *rows]), kinds + " Support vectors have $αᵢ > 0$."]
    if rounded := [i for i, value in enumerate(found.alpha) if is_long(value)]:
        page += ["In full, the rounded multipliers are", _multipliers(found.alpha, rounded)]
    return page


def _uniqueness(found: Conditions) -> list[Block]:
    caveat = "" if found.gap is None else ", to within rounding"
    if found.other_alpha is None:
        return [f"The optimal $α$ is unique{caveat}."]
    changed = np.flatnonzero(found.other_alpha != found.alpha).tolist()
    return [
        f"The optimal $α$ is not unique{caveat}, so a right answer may have other multipliers and "
        "other kinds than the table's. For example, these changes leave it optimal:",
        _multipliers(found.other_alpha, changed),
    ]


def _multipliers(alpha: np.ndarray, rows: list[int]) -> Formulas:
    return Formulas([f"${pages.indexed('α', i)} = {number(alpha[i])}$" for i in rows])
