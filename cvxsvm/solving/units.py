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
SCORE = Unit(0)
LIKE_W = Unit(1)
LIKE_ALPHA = Unit(2)
LENGTH = Unit(-1)
BIAS = Unit(0, "shift")
BIAS_AS_LENGTH = Unit(-1, "shift")
COST_LESS_ALPHA = Unit(2, "from cost")
DEFINED = Unit(1, "defined")
W_OVER_RHO = Unit(1, of_scores=0)
BIAS_OVER_RHO = Unit(0, "shift", of_scores=0)
