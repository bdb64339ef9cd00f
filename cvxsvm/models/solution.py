"""The answer to one problem."""

import html
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from cvxsvm._base import pickles
from cvxsvm._base.errors import NotApplicableError, warn_inaccurate
from cvxsvm._base.text import Printable
from cvxsvm._base.validation import Names, as_table, dense, frozen, shifted
from cvxsvm.kernels import monomials, products
from cvxsvm.kernels.linear_maps import LinearMap

# New rows are scored in blocks of about this many entries.
_BLOCK = 2**20

ROUGH_ALPHA = (
    "float64 has too few digits for α: the terms of Σαyk + b cancel, so that sum does not give the "
    "scores. Use decision_function, which does, or standardise the features."
)


@dataclass(frozen=True, eq=False)
class Plane:
    """f(x) = zᵀ(x − centre) + offset, with w held as its coordinates u."""

    feature_map: LinearMap
    u: np.ndarray
    z: np.ndarray
    centre: np.ndarray
    offset: float

    def __call__(self, X: Any) -> np.ndarray:
        if sparse.issparse(X):
            return shifted(X, self.centre) @ self.z + self.offset
        return _in_blocks(lambda rows: (rows - self.centre) @ self.z, X) + self.offset


@dataclass(frozen=True, eq=False)
class PolynomialPlane:
    """f(x) = uᵀ(φ(x) − origin) + offset, for a polynomial kernel with few features."""

    kernel: Any
    inputs: Callable[[np.ndarray], np.ndarray]
    u: np.ndarray
    origin: np.ndarray
    offset: float

    def __call__(self, X: Any) -> np.ndarray:
        def scores(rows: Any) -> np.ndarray:
            features = monomials.features(self.kernel, dense(self.inputs(rows)))
            return (features - self.origin) @ self.u

        return _in_blocks(scores, X, len(self.u)) + self.offset


@dataclass(frozen=True, eq=False)
class Expansion:
    """f(x) = Σ βᵢ k(x, xᵢ) + offset. If precomputed, ``support`` holds column numbers."""

    kernel: Any
    inputs: Callable[[np.ndarray], np.ndarray]
    support: np.ndarray
    beta: np.ndarray
    offset: float

    def __call__(self, X: Any) -> np.ndarray:
        if isinstance(self.kernel, str):
            return X[:, self.support] @ self.beta + self.offset

        def scores(rows: Any) -> np.ndarray:
            return products.times(self.kernel, self.inputs(rows), self.support, self.beta)

        width = self.support.shape[1]
        both_sparse = sparse.issparse(X) and sparse.issparse(self.support)
        return self.offset + (scores(X) if both_sparse else _in_blocks(scores, X, width))


def _in_blocks(scores: Callable[[Any], np.ndarray], X: Any, width: int = 1) -> np.ndarray:
    """``scores(X)``, for work that needs a dense row of that width, or of X's, for each of X."""
    step = 1 + _BLOCK // max(width, X.shape[1])
    return np.concatenate([scores(X[start : start + step]) for start in range(0, X.shape[0], step)])


Rule = Plane | PolynomialPlane | Expansion


@dataclass(frozen=True, eq=False)
class Centred:
    """The inputs of x − centre, for a kernel that depends on differences alone."""

    inputs: Callable[[np.ndarray], np.ndarray]
    centre: np.ndarray

    def __call__(self, X: Any) -> np.ndarray:
        return self.inputs(shifted(X, self.centre))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Solution(Printable):
    """An answer with its certificate. It is frozen and picklable, and holds no CVXPY object.

    Attributes:
        objective: The value reached, on the model's own scale: for an SVM, ½‖w‖² + C Σ hinge.
        b: The midpoint of ``b_interval``, or its finite end. For ``OneClass`` it is −ρ.
        b_interval: The least and greatest of the best biases for this w.
        kinds: For each row, ``"none"`` (α = 0), ``"free"`` or ``"bound"`` (α is at its cap, C·s
            for an SVM). If the answer is not certified: beyond, on and inside its own margin.
        rho: The score at the margin: the ρ of ``NuSVM`` and ``OneClass``, and otherwise 1.
        margin: ρ/‖w‖. The slab between the classes is twice as wide.
        gap: The relative duality gap, recomputed from the data.
        certified: Whether the gap and the error in ``objective`` are both within 1e-6, and w and
            the scores are within 1e-3 of the reference's.
        solver: What produced the answer.
    """

    objective: float
    b: float
    b_interval: tuple[float, float]
    kinds: np.ndarray
    margin: float
    gap: float
    certified: bool
    solver: str
    rho: float = 1.0
    _alpha: np.ndarray
    _model: Rule
    _classes: np.ndarray | None
    _pivots: int
    _n_inputs: int
    _has_kernel: bool
    _names: Names = None
    _fault: str = ""
    _note: str = ""
    _threshold: float = 0.0
    _alpha_is_rough: bool = False

    __setstate__ = pickles.set_state

    @property
    def alpha(self) -> np.ndarray:
        """The optimal dual point from the reference, one entry a row. Its zeros are exact.

        An answer that is not certified keeps its own α, if it has one. For ``SVR`` it has either
        sign, as the β of w = Σ βᵢφ(xᵢ). If Σαyk + b cannot give the scores in float64, reading it
        issues an ``InaccurateWarning``.
        """
        if self._alpha_is_rough:
            warn_inaccurate(ROUGH_ALPHA)
        return self._alpha

    @property
    def w(self) -> np.ndarray:
        """The weights on the features φ(x). A filter bank forms them only here."""
        plane = self._plane()
        return frozen(plane.feature_map.to_w(plane.u))

    @property
    def z(self) -> np.ndarray:
        """The weights z = Aᵀw on the inputs x."""
        return frozen(self._plane().z)

    @property
    def support(self) -> np.ndarray:
        """The indices of the free and the bound rows. At the optimum, those have α ≠ 0."""
        return np.flatnonzero(self.kinds != "none")

    def decision_function(self, X: Any) -> np.ndarray:
        """wᵀφ(x) + b for each row. If precomputed, X holds k(x, xᵢ) for every training row.

        If this and the training data are both data frames, columns are matched by name, and
        other names are refused.
        """
        gram = isinstance(getattr(self._model, "kernel", None), str)
        return self._model(as_table(X, "X", columns=self._n_inputs, names=self._names, gram=gram))

    def predict(self, X: Any) -> np.ndarray:
        """The second class where the score is positive, and the first elsewhere.

        ``SVR`` gives the score itself. ``OneClass`` gives 1 inside its region or on the edge, and
        −1 outside.
        """
        return predictions(self.decision_function(X), self._classes, self._threshold)

    def __repr__(self) -> str:
        return "\n".join(["Solution", *(f"  {name:<10} {text}" for name, text in self._summary())])

    def _repr_html_(self) -> str:
        left = 'style="text-align:left"'
        rows = (
            f"<tr><th {left}>{name}</th><td {left}>{html.escape(text)}</td></tr>"
            for name, text in self._summary()
        )
        return f'<table class="tex2jax_ignore mathjax_ignore">{"".join(rows)}</table>'

    def _summary(self) -> list[tuple[str, str]]:
        low, high = (f"{end:.7g}" for end in self.b_interval)
        free, bound = (np.count_nonzero(self.kinds == kind) for kind in ("free", "bound"))
        verdict = "certified" if self.certified else "NOT certified"
        margin = f"{self.margin:.7g}" if self.margin < math.inf else "inf (w = 0)"
        return [
            ("objective", f"{self.objective:.10g}"),
            ("gap", f"{self.gap:.1e} ({verdict})"),
            ("b", f"{self.b:.7g}" + ("" if low == high else f", or any in [{low}, {high}]")),
            *([("rho", f"{self.rho:.7g}")] if self.rho != 1 else []),
            *([("margin", margin)] if self._classes is not None else []),
            ("support", f"{free + bound} of {len(self.kinds)} rows: {free} free, {bound} bound"),
            ("solver", self.solver),
            *([("fault", self._fault)] if self._fault else []),
            *([("note", self._note)] if self._note else []),
        ]

    def _plane(self) -> Plane:
        if self._has_kernel or not isinstance(self._model, Plane):
            raise NotApplicableError(
                "With a kernel, w and z are not formed. Use alpha and decision_function, "
                "or state the SVM on explicit features."
            )
        return self._model


def predictions(scores: np.ndarray, classes: np.ndarray | None, threshold: float) -> np.ndarray:
    """The second class above the threshold, and the first elsewhere. With none, the scores."""
    return scores if classes is None else classes[(scores > threshold).astype(int)]
