"""What ``diagnose`` and ``audit`` return."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from cvxsvm._base.text import legible
from cvxsvm.reference.certificate import Certificate

Verdict = Literal["optimal", "close", "wrong"]

NO_SLIP = ("not_optimal",)

# With no slip in sight, a gap this small is taken for an early stop.
SMALL_GAP = 1e-2
# A textbook SMO stalls with its scores up to 9% off, and the usual slips are 20% off or more.
CLOSE = 0.15


@dataclass(frozen=True, kw_only=True)
class Diagnosis:
    """The verdict on one answer. It is true only when the answer is optimal.

    Attributes:
        verdict: ``"optimal"`` within the tolerance; ``"close"``, as a right solver is when it
            stops early; or ``"wrong"``.
        causes: Empty if the answer is optimal, and ``("not_optimal",)`` if no slip is named.
            Otherwise the most specific of ``penalized_bias``, ``no_bias``, ``squared_hinge``,
            ``mean_loss``, ``missing_half``, ``wrong_C``, ``wrong_gamma``, ``flipped_labels``,
            ``zero_one_labels``, ``flipped_bias``, ``wrong_bias``, ``outside_box``, ``unbalanced``
            and ``w_not_from_alpha``. There are several if the answer has several slips, or if
            these data cannot tell them apart.
        certificate: The answer's certificate for the problem as stated.
        explanation: The verdict, its causes, the parts of the answer that fail, and the rows that
            break the KKT conditions.
    """

    verdict: Verdict
    certificate: Certificate
    causes: tuple[str, ...]
    explanation: str

    def __bool__(self) -> bool:
        return self.verdict == "optimal"

    def __str__(self) -> str:
        return legible(self.explanation)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "verdict" not in state:  # stored by version 0.1, which kept no answer to judge again
            close = self.causes == NO_SLIP and self.certificate.gap <= SMALL_GAP
            vars(self)["verdict"] = "close" if close else "wrong" if self.causes else "optimal"


def optimal(certificate: Certificate, note: str = "") -> Diagnosis:
    text = f"The answer is optimal: its duality gap is {certificate.gap:.1e}. {note}".rstrip()
    return Diagnosis(verdict="optimal", certificate=certificate, causes=(), explanation=text)


def is_within(certificate: Certificate, tol: float) -> bool:
    """``certified``, at any tolerance."""
    return certificate.gap <= tol and certificate.deviation <= math.sqrt(tol)
