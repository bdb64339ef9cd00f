"""How a formulation's variable or multiplier changes when the features are measured anew.

With φ′ = t(φ − φ(centre)) and C′ = C/t², the scores are the same and w = tw′.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Unit:
    """The original quantity is tᵖ times the rescaled one, for p = ``power``.

    ``then`` names a further step:

    - ``"shift"``: it is a multiple of b, so it loses that multiple of wᵀφ(centre).
    - ``"from cost"``: it is C·s less something, so it gains what C was lowered by.
    - ``"defined"``: a constraint ``variable == expression`` gives it from the others.
    """

    power: int
    then: Literal["shift", "from cost", "defined", ""] = ""


PURE = Unit(0)  # a score, a slack, a direction or a share
LIKE_W = Unit(1)
LIKE_ALPHA = Unit(2)
LENGTH = Unit(-1)
BIAS = Unit(0, "shift")
BIAS_AS_LENGTH = Unit(-1, "shift")
COST_LESS_ALPHA = Unit(2, "from cost")
DEFINED = Unit(1, "defined")
