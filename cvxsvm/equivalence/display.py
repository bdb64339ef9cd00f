"""The built-in formulations as text and as LaTeX, with the numbers of one model."""

import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any

from cvxsvm._base.text import latex
from cvxsvm.equivalence.recipe import Recipe
from cvxsvm.models import Model

SYMBOLS = {"n": "n", "C": "C", "nu": "ν", "epsilon": "ε", "lam": "λ", "rho": "ρ"}

# The leading words of a line, such as "subject to", take this many columns.
_LEAD = 12


def blackboard(function: Callable[..., Any]) -> str:
    """The problem as it stands in the second paragraph of a formulation's docstring."""
    paragraphs = (inspect.getdoc(function) or "").split("\n\n")
    return textwrap.dedent("".join(paragraphs[1:2]))


def as_latex(board: str) -> str:
    """The lines of a blackboard, as those of an ``aligned`` environment."""
    lines = []
    for line in board.splitlines():
        words, formula = line[:_LEAD].strip(), line[_LEAD:]
        formula = re.sub(r" ?\b[a-z]{2,}( [a-z]+)+ ?|col(?=\()", r"\\text{\g<0>}", formula)
        lines.append(rf"&\text{{{words}}} && " + latex(formula).replace(",  ", r", \quad "))
    return re.sub(" +", " ", r" \\ ".join(lines))


def text(recipe: Recipe, svm: Model) -> str:
    values = ", ".join(f"{symbol} = {value:.6g}" for symbol, value in _values(recipe, svm))
    weighted = "" if svm.sample_weight is None else ", and row i counts sᵢ times"
    board = f"{_board(recipe, svm)}\n{'with':{_LEAD}}{values}{weighted}"
    return f"{recipe.name}\n{textwrap.indent(board, '  ')}"


def typeset(recipe: Recipe, svm: Model) -> str:
    values = ",  ".join(f"{symbol} = {value:.6g}" for symbol, value in _values(recipe, svm))
    lines = as_latex(f"{_board(recipe, svm)}\n{'with':{_LEAD}}{values.replace('inf', '∞')}")
    if svm.sample_weight is not None:
        lines += r", \quad \text{and row } i \text{ counts } s_i \text{ times}"
    title = rf"&\textbf{{{recipe.name.replace('_', ' ')}}}"
    return rf"$\displaystyle \begin{{aligned}} {title} \\ {lines} \end{{aligned}}$"


def _board(recipe: Recipe, svm: Model) -> str:
    """The blackboard, with no b if there is no bias, and on φ(x) if the features are not x."""
    board = blackboard(recipe.function)
    if not svm.bias:
        board = board.replace(",  yᵀα = 0", "").replace(" + b", "")
    if "A" in recipe.arguments or (svm.kernel is None and not svm._is_mapped):
        return board
    return re.sub(r"(?<!ma)xᵢ", "φ(xᵢ)", board)


def _values(recipe: Recipe, svm: Model) -> list[tuple[str, float]]:
    n = svm._weights.sum() if "nu" in svm._parameters else len(svm._samples)
    own = {name: value(svm) for name, value in recipe.constants.items()}
    return [(SYMBOLS[name], value) for name, value in ({"n": n} | svm._parameters | own).items()]
