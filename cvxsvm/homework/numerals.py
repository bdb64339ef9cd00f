"""Numbers as they are written on a page."""

import math
from collections.abc import Iterable
from decimal import Context
from fractions import Fraction
from typing import Any

from cvxsvm.reference.exact import as_text

_DIGITS = 7

# A fraction with more characters than this would push a table off the page.
_LONGEST = 17

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def number(value: Any) -> str:
    """A fraction in full, or a float to seven digits."""
    if isinstance(value, Fraction):
        return as_text(value)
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
