"""The built-in formulations as text and as LaTeX, with the numbers of one model."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any

from cvxsvm.model import Model, parameters, samples, weights
from cvxsvm.solving.statement import Recipe

# Each parameter in text and in LaTeX.
SYMBOLS = {"C": ("C", "C"), "nu": ("ν", r"\nu"), "epsilon": ("ε", r"\varepsilon")}


def blackboard(function: Callable[..., Any]) -> str:
    """The problem as it stands in the second paragraph of a formulation's docstring."""
    paragraphs = (inspect.getdoc(function) or "").split("\n\n")
    return textwrap.dedent("".join(paragraphs[1:2]))


def text(name: str, recipe: Recipe, svm: Model) -> str:
    statement = recipe.text
    if not svm.bias:
        statement = statement.replace(",  yᵀα = 0", "").replace(" + b", "")
    values = ", ".join(f"{symbol} = {value:.6g}" for (symbol, _), value in _values(recipe, svm))
    weighted = "" if svm.sample_weight is None else ", and row i counts sᵢ times"
    return f"{name}\n" + textwrap.indent(f"{statement}\nwith        {values}{weighted}", "  ")


def latex(name: str, recipe: Recipe, svm: Model) -> str:
    values = r", \quad ".join(f"{s} = {_number(value)}" for (_, s), value in _values(recipe, svm))
    if svm.sample_weight is not None:
        values += r", \quad \text{and row } i \text{ counts } s_i \text{ times}"
    lines = [
        rf"&\text{{{word}}} && {line}" for word, line in {**recipe.latex, "with": values}.items()
    ]
    statement = r" \\ ".join([rf"&\textbf{{{name.replace('_', ' ')}}}", *lines])
    if not svm.bias:
        statement = statement.replace(r", \quad y^\top \alpha = 0", "").replace(" + b", "")
    return rf"$\displaystyle \begin{{aligned}} {statement} \end{{aligned}}$"


def _values(recipe: Recipe, svm: Model) -> list[tuple[tuple[str, str], float]]:
    own = {symbols: value(svm) for symbols, value in recipe.constants.items()}
    given = {SYMBOLS[name]: value for name, value in parameters(svm).items()}
    n = weights(svm).sum() if "nu" in parameters(svm) else len(samples(svm))
    return list(({("n", "n"): n} | given | own).items())


def _number(value: float) -> str:
    digits, _, exponent = f"{value:.6g}".replace("inf", r"\infty").partition("e")
    return digits + (rf" \times 10^{{{int(exponent)}}}" if exponent else "")
