"""The built-in formulations as text and as LaTeX. CVXPY prints neither, so both are written out."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any

from cvxsvm.svm import SVM

_MIN, _MAX, _SUCH = (rf"&\text{{{word}}} &&" for word in ("minimise", "maximise", "subject to"))
_WHERE = r"&\text{where} &&"
_NORM = r"\tfrac12 \lVert w \rVert^2"
_MARGIN = r"y_i (w^\top \phi(x_i) + b)"


def _hinge(score: str) -> str:
    return rf"\sum_i \max\bigl(0,\, 1 - y_i ({score} + b)\bigr)"


_LOSS_OF_Z = "C " + _hinge(r"z^\top x_i")
_LATEX = {
    "primal": [rf"{_MIN} {_NORM} + C " + _hinge(r"w^\top A x_i")],
    "constrained": [rf"{_MIN} {_NORM} + {_LOSS_OF_Z}", rf"{_SUCH} z = A^\top w"],
    "weighted_norm": [
        rf"{_MIN} \tfrac12 z^\top (A^\top A)^{{-1}} z + {_LOSS_OF_Z} + \tfrac12 \lVert a \rVert^2",
        rf"{_WHERE} w = (A^\top)^\dagger z + U_\perp a",
    ],
    "subspace": [
        rf"{_MIN} \tfrac12 z^\top (A^\top A)^\dagger z + {_LOSS_OF_Z}",
        rf"{_SUCH} V_\perp^\top z = 0",
    ],
    "hard_margin": [rf"{_MIN} {_NORM}", rf"{_SUCH} {_MARGIN} \ge 1"],
    "soft_margin": [
        rf"{_MIN} {_NORM} + C \sum_i \xi_i",
        rf"{_SUCH} {_MARGIN} \ge 1 - \xi_i, \quad \xi \ge 0",
    ],
    "dual": [
        rf"{_MAX} \sum_i \alpha_i - \tfrac12 \sum_i \sum_j \alpha_i \alpha_j y_i y_j K_{{ij}}",
        rf"{_SUCH} 0 \le \alpha_i \le C, \quad y^\top \alpha = 0",
    ],
    "max_margin": [
        rf"{_MAX} \gamma",
        rf"{_SUCH} y_i (\theta^\top \phi(x_i) + b) \ge \gamma, \quad \lVert \theta \rVert \le 1",
    ],
    "nearest_hulls": [
        rf"{_MIN} \Bigl\lVert \sum_i \mu_i y_i \phi(x_i) \Bigr\rVert^2",
        rf"{_SUCH} \mu \ge 0, \quad \sum_{{y_i = 1}} \mu_i = \sum_{{y_i = -1}} \mu_i = 1",
    ],
    "regularized": [
        rf"{_MIN} \frac1n " + _hinge(r"w^\top \phi(x_i)") + r" + \frac\lambda2 \lVert w \rVert^2",
        rf"{_WHERE} \lambda = 1 / (nC)",
    ],
    "representer": [rf"{_MIN} \tfrac12 \beta^\top K \beta + C " + _hinge(r"(K\beta)_i")],
}


def blackboard(recipe: Callable[..., Any]) -> str:
    """The problem as it stands in the formulation's docstring."""
    paragraphs = (inspect.getdoc(recipe) or "").split("\n\n")
    return textwrap.dedent("".join(paragraphs[1:2]))


def text(recipe: Callable[..., Any], svm: SVM) -> str:
    name, statement = recipe.__name__, blackboard(recipe)
    if not svm.bias:
        statement = statement.replace(",  yᵀα = 0", "").replace(" + b", "")
    values = ", ".join(f"{symbol} = {value:.6g}" for symbol, _, value in _values(name, svm))
    weighted = "" if svm.sample_weight is None else ", and row i counts sᵢ times"
    return f"{name}\n" + textwrap.indent(f"{statement}\nwith        {values}{weighted}", "  ")


def latex(name: str, svm: SVM) -> str:
    values = r", \quad ".join(f"{symbol} = {_number(v)}" for _, symbol, v in _values(name, svm))
    if svm.sample_weight is not None:
        values += r", \quad \text{and row } i \text{ counts } s_i \text{ times}"
    title = rf"&\textbf{{{name.replace('_', ' ')}}}"
    statement = r" \\ ".join([title, *_LATEX[name], rf"&\text{{with}} && {values}"])
    if not svm.bias:
        statement = statement.replace(r", \quad y^\top \alpha = 0", "").replace(" + b", "")
    return rf"$\displaystyle \begin{{aligned}} {statement} \end{{aligned}}$"


def _values(name: str, svm: SVM) -> list[tuple[str, str, float]]:
    """The constants of this SVM, each with its symbol in text and in LaTeX."""
    if name != "regularized":
        return [("n", "n", len(svm.y)), ("C", "C", svm.C)]
    n = svm._weights.sum()
    return [("n", "n", n), ("C", "C", svm.C), ("λ", r"\lambda", 1 / (n * svm.C))]


def _number(value: float) -> str:
    digits, _, exponent = f"{value:.6g}".replace("inf", r"\infty").partition("e")
    return digits + (rf" \times 10^{{{int(exponent)}}}" if exponent else "")
