"""The words of an answer key. Each symbol is defined before it is used."""

import math
from fractions import Fraction

import numpy as np

from cvxsvm.homework.conditions import Conditions
from cvxsvm.homework.numerals import cell, indexed, is_long, number, vector, with_decimal
from cvxsvm.homework.pages import Block, Formulas, Heading, Table
from cvxsvm.models.base import is_mapped
from cvxsvm.models.svm import SVM


def key_page(svm: SVM, found: Conditions) -> list[Block]:
    return [
        Heading("Answer key"),
        *_problem(svm, found),
        *_optimum(svm, found),
        Heading("The Karush-Kuhn-Tucker (KKT) conditions"),
        *_table(svm, found),
        *_uniqueness(found),
    ]


def _problem(svm: SVM, found: Conditions) -> list[Block]:
    score = ("wᵀx" if not is_mapped(svm) and svm.kernel is None else "wᵀφ(x)") + svm.bias * " + b"
    text = f"Point $xᵢ$ has the label $yᵢ$, and $i$ counts from 1. The score is $f(x) = {score}$"
    if svm.kernel is not None:
        text += ", where the features $φ(x)$ are those whose inner products the kernel gives"
    elif is_mapped(svm):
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
    text = f"The objective is ${with_decimal(found.objective)}$, and {_margin(found)}."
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
            return f"the margin is $1/‖w‖ = {with_decimal(root)}$"
        if not is_long(square):
            return f"the margin is $1/‖w‖ = √({number(square)}) ≈ {value}$"
    return f"the margin is $1/‖w‖ ≈ {value}$"


def _table(svm: SVM, found: Conditions) -> list[Block]:
    columns, cap = dict(found.columns), "C" if svm.sample_weight is None else "Csᵢ"
    phi = "xᵢ" if not is_mapped(svm) and svm.kernel is None else "φ(xᵢ)"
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
    return Formulas([f"${indexed('α', i)} = {number(alpha[i])}$" for i in rows])
