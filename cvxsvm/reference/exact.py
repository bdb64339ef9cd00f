"""Answer keys: the optimum as fractions."""

import math
from dataclasses import dataclass
from fractions import Fraction

from cvxsvm._base.errors import NotApplicableError
from cvxsvm.models import Model, require_model
from cvxsvm.qp.active_set import Unbounded
from cvxsvm.qp.programme import midpoints
from cvxsvm.qp.solve import solve
from cvxsvm.reference.canonical import (
    as_alpha,
    b_ends,
    canonicalise,
    prove_in_fractions,
    with_open_ends,
)


@dataclass(frozen=True, kw_only=True, repr=False)
class ExactSolution:
    """The optimum as ``Fraction`` objects, proven by primal = dual.

    Attributes:
        objective: For an SVM ½‖w‖² + C Σ hinge, which equals Σα − ½‖Σαyφ‖².
        b_interval: The least and greatest optimal bias. At the largest ν, an end is infinite.
        alpha: An optimal dual point, one entry a row.
        rho: The ρ of ``NuSVM`` and ``OneClass``, and otherwise 1.
    """

    objective: Fraction
    b_interval: tuple[Fraction, Fraction]
    alpha: tuple[Fraction, ...]
    rho: Fraction = Fraction(1)
    _w: tuple[Fraction, ...] | None
    _finite: tuple[Fraction, Fraction] | None = None  # the part that b halves, if not all of it

    @property
    def w(self) -> tuple[Fraction, ...]:
        """The weights on the features."""
        if self._w is None:
            raise NotApplicableError("With a kernel, w is not formed. Use alpha and b.")
        return self._w

    @property
    def b(self) -> Fraction:
        """The midpoint of ``b_interval``, or its finite end."""
        low, high = self._finite or self.b_interval
        return (low + high) / 2

    def __repr__(self) -> str:
        parts = [f"objective={as_text(self.objective)}", f"b={as_text(self.b)}"]
        parts += [f"rho={as_text(self.rho)}"] if self.rho != 1 else []
        vectors = {"w": self._w, "alpha": self.alpha}
        if self.b_interval[0] != self.b_interval[1]:
            vectors = {"b_interval": self.b_interval} | vectors
        parts += [f"{name}=({', '.join(map(as_text, v))})" for name, v in vectors.items() if v]
        return f"ExactSolution({', '.join(parts)})"


def exact(svm: Model) -> ExactSolution:
    """Any model's optimum in rational arithmetic, for linear problems and polynomial kernels.

    A float is read as its shortest decimal, so 0.1 is 1/10. A ``Fraction``, a ``Decimal`` or a long
    integer is read as it was given.

    Raises:
        NotSeparableError: If C = ∞ and no plane separates the classes.
    """
    from cvxsvm.qp.spaces.rational import as_fractions

    require_model(svm)._samples.require_exact()
    canonical = canonicalise(svm)
    try:
        rough = solve(canonical.programme)
        guess = rough.beta if rough else None
    except Unbounded as unbounded:
        guess = unbounded.ray
    proof = prove_in_fractions(svm, canonical, guess, as_written=True)
    best, programme = proof.answer, proof.programme
    low, high = as_fractions(b_ends(best.biases) + proof.level)
    interval = with_open_ends(programme, low, high)
    return ExactSolution(
        objective=as_fractions(best.value),
        b_interval=interval,
        alpha=tuple(as_fractions(as_alpha(svm, best.beta))),
        rho=as_fractions(programme.threshold(midpoints(best.biases))),
        _w=tuple(as_fractions(best.point)) if svm.kernel is None else None,
        _finite=None if interval == (low, high) else (low, high),
    )


def as_text(value: Fraction) -> str:
    """``str(value)``, without Python's limit on the number of digits."""
    from flint import fmpq

    if abs(value) == math.inf:
        return str(value)
    return str(fmpq(value.numerator, value.denominator))
