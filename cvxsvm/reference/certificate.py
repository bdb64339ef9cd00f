"""The verdict on anyone's answer."""

from dataclasses import dataclass

from cvxsvm.qp.bounds import CERTIFIED, NEAR, relative_gap


@dataclass(frozen=True, kw_only=True)
class Certificate:
    """Bounds on the optimum from one answer, widened by rounding and by any repair it needed.

    It is true only if the answer is certified, so ``assert certify(...)`` can fail.

    Attributes:
        lower: A dual value, at most the optimum.
        upper: A primal value, at least the optimum. Infinite if a hard margin misclassifies a row.
        distance: A bound on ‖w − w*‖, from ½‖w − w*‖² ≤ upper − lower.
        deviation: The larger of ‖w − w*‖/‖w*‖ and the worst error in a score, against the
            reference. When the loss dwarfs ½‖w‖², this can be large though the gap is small.
    """

    lower: float
    upper: float
    distance: float
    deviation: float = 0.0
    _scale: float = 0.0

    @property
    def gap(self) -> float:
        """The relative duality gap (upper − lower)/∣upper∣.

        If the optimum is 0, it is relative to the cost of moving a score by its usual size.
        """
        return relative_gap(self.lower, self.upper, self._scale)

    @property
    def certified(self) -> bool:
        """Whether the gap is at most 1e-6, and the deviation at most 1e-3."""
        return bool(self.gap <= CERTIFIED and self.deviation <= NEAR)

    def __bool__(self) -> bool:
        return self.certified

    def __repr__(self) -> str:
        return (
            f"Certificate(lower={self.lower:.10g}, upper={self.upper:.10g}, gap={self.gap:.1e}, "
            f"distance={self.distance:.1e}, deviation={self.deviation:.1e}, "
            f"certified={self.certified})"
        )
