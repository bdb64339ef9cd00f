"""How a formulation's variable or multiplier changes when the features are measured anew.

With φ′ = t(φ − φ(centre)) and scores that are u times as small, w = tuw′. For an SVM u = 1.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Unit:
    """The original quantity is ``t**power * u**of_scores`` times the rescaled one.

    ``then`` names a further step:

    - ``"shift"``: it is a multiple of b, so it loses that multiple of wᵀφ(centre).
    - ``"from cost"``: it is C·s less something, so it gains what C was lowered by.
    - ``"defined"``: a constraint ``variable == expression`` gives it from the others.
    """

    power: int
    then: Literal["shift", "from cost", "defined", ""] = ""
    of_scores: int = 1

    def size(self, t: float, u: float) -> float:
        return t**self.power * u**self.of_scores


PURE = Unit(0, of_scores=0)  # a direction, a share, or a slack beside a margin of 1
LIKE_ALPHA = Unit(2)
BIAS = Unit(0, "shift")

# The unit that each name of a variable has, unless its formulation says otherwise.
UNITS = {
    **dict.fromkeys(["w", "z", "a"], Unit(1)),
    **dict.fromkeys(["alpha", "beta"], LIKE_ALPHA),
    **dict.fromkeys(["xi", "mu", "theta"], PURE),
    **dict.fromkeys(["rho", "R2"], Unit(0)),
    **dict.fromkeys(["v", "c"], Unit(1, "defined")),
    "b": BIAS,
    "gamma": Unit(-1),
}
