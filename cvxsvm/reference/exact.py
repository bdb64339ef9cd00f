"""Answer keys: the optimum as fractions."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from cvxsvm.errors import InputError, NotApplicableError
from cvxsvm.features.rank import negligible
from cvxsvm.model import samples, weights
from cvxsvm.qp.active_set import Unbounded
from cvxsvm.qp.solve import solve
from cvxsvm.reference.optimum import optimum
from cvxsvm.reference.posed import pose, prove_in_fractions, spread
from cvxsvm.reference.report import KINDS
from cvxsvm.reference.slow_proofs import patiently
from cvxsvm.reference.witness import exact_refusal
from cvxsvm.solution import Solution
from cvxsvm.svm import SVM, require_svm
from cvxsvm.validation import frozen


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
        parts = [f"objective={as_text(self.objective)}", f"b={as_text(self.b)}"]
        vectors = {"w": self._w, "alpha": self.alpha}
        if self.b_interval[0] != self.b_interval[1]:
            vectors = {"b_interval": self.b_interval} | vectors
        parts += [f"{name}=({', '.join(map(as_text, v))})" for name, v in vectors.items() if v]
        return f"ExactSolution({', '.join(parts)})"


def exact(svm: SVM) -> ExactSolution:
    """The optimum in rational arithmetic, for linear problems and polynomial kernels.

    A float is read as its shortest decimal, so 0.1 is 1/10. A ``Fraction``, a ``Decimal`` or a long
    integer is read as it was given.

    Raises:
        NotSeparableError: If C = ∞ and no plane separates the classes.
    """
    samples(require_svm(svm)).require_exact()
    try:
        rough = solve(pose(svm).programme)
        guess = rough.beta if rough else None
    except Unbounded as unbounded:
        guess = unbounded.ray
    return patiently(_proven, svm, guess)


def _proven(svm: SVM, guess: np.ndarray | None) -> ExactSolution:
    from cvxsvm.spaces.rational import as_fractions

    try:
        proof = prove_in_fractions(svm, pose(svm), guess, as_written=True).answer
    except Unbounded as unbounded:
        raise exact_refusal(svm, unbounded.ray) from None
    low, high = as_fractions(proof.biases[0]) if svm.bias else (Fraction(0), Fraction(0))
    return ExactSolution(
        objective=as_fractions(proof.value),
        b_interval=(low, high),
        alpha=tuple(as_fractions(spread(svm, np.abs(proof.beta)))),
        _w=tuple(as_fractions(proof.point)) if svm.kernel is None else None,
    )


def as_drawable(svm: SVM, proven: ExactSolution) -> Solution:
    """The same answer in floats.

    The optimal w and the interval of b are unique, so they are the reference's. α need not be.
    """
    if exact(svm) != proven:
        raise InputError(f"The exact solution is not that of {svm!r}. Pass this SVM's, or none.")
    alpha = np.array(proven.alpha, dtype=float)
    s = np.where(alpha > 0, weights(svm), 1)  # so that C = ∞ meets no zero
    bound = alpha >= svm.C * s - negligible(alpha, 0)
    return replace(
        optimum(svm), alpha=frozen(alpha), kinds=frozen(KINDS[(alpha > 0) * (1 + bound)])
    )


def as_text(value: Fraction) -> str:
    """``str(value)``, without Python's limit on the number of digits."""
    from flint import fmpq

    return str(fmpq(value.numerator, value.denominator))
