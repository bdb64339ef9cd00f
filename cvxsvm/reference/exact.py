"""Answer keys: the optimum as fractions."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from cvxsvm.errors import NotApplicableError
from cvxsvm.reference.active_set import Unbounded
from cvxsvm.reference.instance import Frame
from cvxsvm.reference.optimum import solve_instance
from cvxsvm.reference.witness import exact_refusal
from cvxsvm.svm import SVM, require_svm


@dataclass(frozen=True, kw_only=True, repr=False)
class ExactSolution:
    """The optimum as ``Fraction`` objects, proven by primal = dual.

    Attributes:
        objective: ½‖w‖² + C Σ hinge, which equals Σα − ½‖Σαyφ‖².
        b_interval: The least and greatest optimal bias.
        alpha: An optimal dual point, one entry a row.
    """

    objective: Fraction
    b_interval: tuple[Fraction, Fraction]
    alpha: tuple[Fraction, ...]
    _w: tuple[Fraction, ...] | None

    @property
    def w(self) -> tuple[Fraction, ...]:
        """The weights on the features."""
        if self._w is None:
            raise NotApplicableError("With a kernel, w is not formed. Use alpha and b.")
        return self._w

    @property
    def b(self) -> Fraction:
        """The midpoint of ``b_interval``."""
        return (self.b_interval[0] + self.b_interval[1]) / 2

    def __repr__(self) -> str:
        return f"ExactSolution(objective={as_text(self.objective)}, b={as_text(self.b)})"


def exact(svm: SVM) -> ExactSolution:
    """The optimum in rational arithmetic, for linear problems and polynomial kernels.

    A float is read as its shortest decimal, so 0.1 is 1/10. An ``SVM`` holds floats, so scale
    the data to avoid a third, which has no decimal.

    Raises:
        NotSeparableError: If C = ∞ and no plane separates the classes.
    """
    from cvxsvm.reference import rational

    rational.check_size(require_svm(svm))
    frame = Frame.of(svm)
    try:
        rough = solve_instance(frame.instance)
        guess = rough.alpha if rough else np.zeros(len(frame.rows))
    except Unbounded as unbounded:
        guess = unbounded.ray
    try:
        proof = rational.prove(svm, guess, rational.as_decimals)
    except Unbounded as unbounded:
        raise exact_refusal(svm, unbounded.ray) from None
    return ExactSolution(
        objective=proof.objective,
        b_interval=proof.b_interval,
        alpha=tuple(map(Fraction, frame.spread(proof.alpha, len(svm.y)))),
        _w=tuple(proof.point) if svm.kernel is None else None,
    )


def as_text(value: Fraction) -> str:
    """``str(value)``, without Python's limit on the number of digits."""
    from flint import fmpq

    return str(fmpq(value.numerator, value.denominator))
