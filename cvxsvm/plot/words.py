"""What a legend calls the parts of each model."""

import math
from dataclasses import dataclass

from cvxsvm.equivalence.display import SYMBOLS
from cvxsvm.kernels.algebra import is_built_in
from cvxsvm.models import SVR, NuSVM, OneClass, SquaredHingeSVM
from cvxsvm.models.base import Model, parameters
from cvxsvm.models.svm import SVM


@dataclass(frozen=True)
class Words:
    """One model's terms. Each pair is for the free and then the bound samples.

    Attributes:
        by_alpha: The kinds at the optimum.
        by_score: The kinds of any other solution, which say nothing of α.
        height: What is drawn upwards, if there is one input.
        rho: The score at the margin.
        at_zero: What an optimum of 0 means.
    """

    by_alpha: tuple[str, str]
    by_score: tuple[str, str] = ("yf = 1", "yf < 1")
    height: str = "label y and score f(x)"
    rho: str = "1"
    at_zero: str = ""


def words_of(model: Model) -> Words:
    s = "" if model.sample_weight is None else "s"
    match model:
        case NuSVM():
            return Words(
                _capped("α", f"{s or 1}/n"),
                ("yf = ρ", "yf < ρ"),
                "label y and score f(x)/ρ",
                rho="ρ",
                at_zero="the reduced hulls meet",
            )
        case OneClass():
            return Words(
                _capped("α", f"{s or 1}/νn"),
                ("f = 0", "f < 0"),
                "score f(x)",
                at_zero="every point is inside",
            )
        case SVR():
            return Words(
                _capped("|α|", f"C{s}"),
                ("|y − f| = ε", "|y − f| > ε"),
                "y",
                at_zero="the tube holds every sample",
            )
        case SquaredHingeSVM():
            return Words((f"α = 2C{s}ξ > 0", ""))
        case SVM(C=math.inf):
            return Words(("α > 0", ""))
    return Words(_capped("α", f"C{s}"))


def optimum_name(model: Model) -> str:
    """Enough to tell the optima of the problems that are usually compared."""
    parts = ["optimum" if isinstance(model, SVM) else type(model).__name__]
    parts += [
        f"{SYMBOLS[name]} = {value:g}" if value < math.inf else "hard margin"
        for name, value in parameters(model).items()
    ]
    if model.kernel is not None:
        parts.append(repr(model.kernel) if is_built_in(model.kernel) else "with a kernel")
    return ", ".join(parts)


def _capped(alpha: str, cap: str) -> tuple[str, str]:
    return f"0 < {alpha} < {cap}", f"{alpha} = {cap}"
