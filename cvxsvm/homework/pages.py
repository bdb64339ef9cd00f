"""A page that is written once, and rendered as plain text, Markdown or LaTeX.

A page is a list of blocks. In any block, the mathematics stands between dollar signs in Unicode,
as in "the vector $w = Σᵢ αᵢyᵢxᵢ$". Text and Markdown show it as it is, and LaTeX translates it.
"""

import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from typing import Any

from cvxsvm._base.text import latex
from cvxsvm.reference import exact

_WIDTH = 88
_DIGITS = 7

# A tabular cannot break across pages, so a long table is cut into pieces that each fit on one.
_ROWS_TO_A_TABULAR = 25

# A fraction with more characters than this would push a table off the page.
_LONGEST = 17

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Formulas:
    """Mathematics set apart from the prose, one formula a line."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Table:
    """Rows of cells, of which the first names the columns."""

    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Picture:
    """An image file beside the page, named with nothing that Markdown or LaTeX reads specially."""

    file: str
    description: str


Block = str | Heading | Formulas | Table | Picture


def as_text(page: Sequence[Block]) -> str:
    return "\n\n".join(map(_text, page))


def as_markdown(page: Sequence[Block]) -> str:
    return "\n\n".join(map(_markdown, page)) + "\n"


def as_latex(page: Sequence[Block]) -> str:
    """The body of a document. It is all ASCII, and only a picture needs a package, graphicx."""
    return "\n\n".join(map(_latex, page)) + "\n"


def _text(block: Block) -> str:
    match block:
        case Heading(text) | Picture(_, text):
            return _plain(text)
        case Formulas(lines):
            return "\n".join(f"  {_plain(line)}" for line in lines)
        case Table(rows):
            return "\n".join("  " + "  ".join(row) for row in _aligned(rows))
    # A formula is kept on one line by spaces that do not break.
    glued = re.sub(r"\$(.*?)\$", lambda formula: formula[1].replace(" ", "\xa0"), block)
    wrapped = textwrap.fill(glued, _WIDTH, break_long_words=False, break_on_hyphens=False)
    return wrapped.replace("\xa0", " ")


def _markdown(block: Block) -> str:
    match block:
        case Heading(text):
            return f"## {_plain(text)}"
        case Formulas(lines):
            return "\n".join(["```text", *map(_plain, lines), "```"])
        case Table(rows):
            header, *body = _aligned(rows)
            rule = ["-" * max(len(cell) - 1, 1) + ":" for cell in header]
            return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *body])
        case Picture(file, description):
            return f"![{description}]({file})"
    return _plain(block)


def _latex(block: Block) -> str:
    match block:
        case Heading(text):
            return rf"\subsection*{{{_prose(text)}}}"
        case Formulas(lines):
            formulas = "\\\\[3pt]\n".join(map(_prose, lines))
            return f"\\begin{{quote}}\\raggedright\n{formulas}\n\\end{{quote}}"
        case Table(rows):
            starts = range(1, len(rows), _ROWS_TO_A_TABULAR)
            return "\n".join(_tabular(rows[0], rows[i : i + _ROWS_TO_A_TABULAR]) for i in starts)
        case Picture(file, _):
            return rf"\begin{{center}}\includegraphics[height=7.5cm]{{{file}}}\end{{center}}"
    return _prose(block)


def _plain(text: str) -> str:
    return text.replace("$", "")


def _aligned(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    cells = [[_plain(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [[cell.rjust(width) for cell, width in zip(row, widths, strict=True)] for row in cells]


def _tabular(header: Sequence[str], body: Sequence[Sequence[str]]) -> str:
    first, *rest = (" & ".join(map(_prose, row)) + r" \\" for row in [header, *body])
    opening = r"\begin{center}\small\setlength\tabcolsep{4pt}\renewcommand\arraystretch{1.3}"
    columns = rf"\begin{{tabular}}{{{'r' * len(header)}}}"
    return "\n".join([opening, columns, first + r" \hline", *rest, r"\end{tabular}\end{center}"])


def _prose(text: str) -> str:
    text = re.sub(r'"(.*?)"', r"``\1''", text)
    return re.sub(r"\$(.*?)\$", lambda formula: f"${_mathematics(formula[1])}$", text)


def _mathematics(formula: str) -> str:
    """In LaTeX, with leave to break the line after a comma or inside a long number."""
    return re.sub(r"(,|\d{21})", r"\1\\allowbreak ", latex(formula))


def number(value: Any) -> str:
    """A fraction in full, or a float to seven digits."""
    if isinstance(value, Fraction):
        return exact.as_text(value)
    return "∞" if value == math.inf else f"{value:z.{_DIGITS}g}"


def decimal(value: Fraction) -> str:
    """A fraction to seven digits, even one that is past the range of a float."""
    context = Context(prec=_DIGITS)
    rounded = context.divide(value.numerator, value.denominator).normalize(context)
    return f"{rounded:f}" if -4 <= rounded.adjusted() < _DIGITS else f"{rounded:e}"


def is_long(value: Any) -> bool:
    return isinstance(value, Fraction) and len(number(value)) > _LONGEST


def cell(value: Any) -> str:
    """A number that fits in a table."""
    return f"$≈ {decimal(value)}$" if is_long(value) else f"${number(value)}$"


def with_decimal(value: Any) -> str:
    """A number, followed by its decimal if it is a fraction."""
    if not isinstance(value, Fraction) or value.denominator == 1:
        return number(value)
    return f"{number(value)} {'=' if Fraction(decimal(value)) == value else '≈'} {decimal(value)}"


def vector(values: Iterable[Any]) -> str:
    return f"({', '.join(map(number, values))})"


def combination(terms: Iterable[tuple[Any, str]]) -> str:
    """A sum of coefficients times symbols, such as 2w₁ − w₂ + b. The symbol may be empty."""
    text = ""
    for coefficient, symbol in terms:
        if coefficient:
            size = number(abs(coefficient))
            if symbol:
                size = "" if size == "1" else f"({size})" if "/" in size else size
            text += f" {'-' if coefficient < 0 else '+'} {size}{symbol}"
    return text.removeprefix(" + ").replace(" - ", "-", text.startswith(" - ")) or "0"


def indexed(symbol: str, row: int) -> str:
    """The symbol of one row. On a page, rows count from 1."""
    return symbol + str(row + 1).translate(_SUBSCRIPTS)
