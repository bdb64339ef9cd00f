"""A scikit-learn classifier whose optimum is certified. Many classes are handled one-vs-one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from cvxsvm._base import limits, process
from cvxsvm._base.errors import InputError, warn_inaccurate
from cvxsvm._base.pickles import old_names_in
from cvxsvm._base.validation import (
    as_count,
    as_matrix,
    as_positive,
    as_table,
    as_vector,
    as_weights,
    dense,
    is_large_and_sparse,
)
from cvxsvm.kernels.algebra import is_built_in, libsvm_kernel
from cvxsvm.models import SVM, Solution, on_samples
from cvxsvm.models.samples import as_feature_map, as_samples
from cvxsvm.models.solution import ROUGH_ALPHA
from cvxsvm.qp.warm_starts.libsvm import run_libsvm
from cvxsvm.reference.optimum import optimum, reported, solve_model

__all__ = ["CertifiedSVC"]
__getattr__ = old_names_in(__name__)

Pair = tuple[int, int, np.ndarray, Solution]

# The shared warm start takes at most this many of LIBSVM's steps for each row of a pair.
_STEPS = 5


@dataclass(eq=False, repr=False, kw_only=True)
class CertifiedSVC(ClassifierMixin, BaseEstimator):
    """A support vector classifier like ``sklearn.svm.SVC``, solved to a certified optimum.

    It minimises ½‖w‖² + C Σᵢ sᵢ max(0, 1 − yᵢ(wᵀφ(xᵢ) + b)) for each pair of classes, and
    predicts by their votes. An integer sample weight equals that many copies of the row, in
    ``gamma="scale"`` and ``class_weight="balanced"`` too.

    Args:
        C: The price of a unit of slack. ``math.inf`` is the hard margin.
        kernel: ``"linear"``, ``"poly"``, ``"rbf"``, ``"sigmoid"``, ``"precomputed"`` or a
            callable. One that breaks Mercer's condition on the data is refused.
        degree: The degree of ``"poly"``.
        gamma: A number, ``"scale"`` for 1/(m × the variance of Ax), or ``"auto"`` for 1/m.
        coef0: The constant of ``"poly"`` and ``"sigmoid"``.
        class_weight: A factor on C for each class, or ``"balanced"``.
        A: A matrix or ``FilterBank``. The kernel acts on Ax.
        fit_intercept: Whether b is free.
        decision_function_shape: ``"ovr"`` for a column a class, or ``"ovo"`` for one a pair.
        break_ties: Whether equal votes go to the class with the highest ``"ovr"`` score.
        tol: Has no effect, as every fit goes on to a duality gap of 1e-9.
        max_iter: Has no effect, as a fit that stopped early could not be certified.
        cache_size: Has no effect. Kernel values are kept up to 5,000 rows, and never past that.
        random_state: Has no effect, as a fit does not depend on chance.
        shrinking: Has no effect, as it changes only the speed of ``SVC``.
        verbose: Has no effect.
        probability: Must be false. For probabilities, use ``CalibratedClassifierCV``.

    Attributes:
        gap_: The largest relative duality gap over the pairs.
        classes_: The labels that have any weight, sorted.
        class_weight_: The factor on C for each class.
        support_: The indices of the support vectors, class by class.
        support_vectors_: Their rows of X.
        n_support_: How many each class has.
        intercept_: b for each pair.
        n_iter_: The active set's steps for each pair.
        fit_status_: 0 if every pair is certified, and otherwise 1.
    """

    C: float = 1.0
    kernel: Any = "rbf"
    degree: int = 3
    gamma: float | str = "scale"
    coef0: float = 0.0
    class_weight: Any = None
    A: Any = None
    fit_intercept: bool = True
    decision_function_shape: str = "ovr"
    break_ties: bool = False
    tol: float = 1e-3
    max_iter: int = -1
    cache_size: float = 200
    random_state: Any = None
    shrinking: bool = True
    verbose: bool | int = False
    probability: bool | str = False

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "CertifiedSVC":
        """Solve one SVM for each pair of classes."""
        if self.decision_function_shape not in ("ovr", "ovo"):
            raise InputError("decision_function_shape must be 'ovr' or 'ovo'.")
        if self.break_ties and self.decision_function_shape == "ovo":
            raise InputError("break_ties needs decision_function_shape='ovr'.")
        if self.probability not in (False, "deprecated"):  # the second is SVC's default from 1.9
            raise InputError(
                "CertifiedSVC gives no probabilities. Leave out probability, and use "
                "sklearn.calibration.CalibratedClassifierCV(CertifiedSVC(), ensemble=False)."
            )
        with _input_errors():
            X, y = validate_data(self, X, y, accept_sparse="csr")
            check_classification_targets(y)
            narrow = X.dtype if X.dtype.kind == "f" else float
            X = self._table(X)
            weights = (
                np.ones(len(y)) if sample_weight is None else as_weights(sample_weight, len(y))
            )
            kept = weights > 0
            self.classes_ = np.unique(y[kept])
            self.class_weight_ = compute_class_weight(
                self.class_weight, classes=self.classes_, y=y[kept], sample_weight=weights[kept]
            )
        if not self.class_weight_.min() > 0:
            raise InputError("class_weight must be positive. To ignore a class, remove its rows.")
        if len(self.classes_) < 2:
            raise InputError("y has only one class with any weight. Add rows of another.")
        if self.kernel == "precomputed":
            as_matrix(X[:1], "A precomputed Gram matrix", columns=len(X))
            X = X.astype(narrow, copy=False)  # Mercer's condition is judged at that precision
        codes = np.where(kept, np.searchsorted(self.classes_, y), -1)
        kernel = self._kernel(X, weights)
        weights = weights * self.class_weight_[codes]

        table = np.zeros((len(self.classes_) - 1, len(y)))
        terms = {"C": as_positive(self.C, "C", infinite=True), "bias": self.fit_intercept}
        self._fits = []
        for first, second, rows, solution in _one_vs_one(
            X, codes, weights, A=self.A, kernel=kernel, **terms
        ):
            signs = np.where(codes[rows] == first, -1, 1)
            table[_dual_coef_row(signs, first, second), rows] = signs * solution._alpha
            self._fits.append((solution, rows if kernel == "precomputed" else slice(None)))

        support = np.flatnonzero(table.any(axis=0))
        self.support_ = support[np.argsort(codes[support], kind="stable")].astype(np.int32)
        self.support_vectors_ = np.empty((0, 0)) if kernel == "precomputed" else X[self.support_]
        self.n_support_ = np.bincount(codes[support], minlength=len(self.classes_)).astype(np.int32)
        self.dual_coef_ = self._sign() * table[:, self.support_]
        self.intercept_ = self._sign() * np.array([solution.b for solution, _ in self._fits])
        self.gap_ = max(solution.gap for solution, _ in self._fits)
        self.n_iter_ = np.array([solution._pivots + 1 for solution, _ in self._fits])
        self.fit_status_ = 0 if all(solution.certified for solution, _ in self._fits) else 1
        self.shape_fit_ = X.shape
        return self

    @property
    def dual_coef_(self) -> np.ndarray:
        """The support vectors' yα, laid out as in ``SVC``. It warns as ``Solution.alpha`` does."""
        check_is_fitted(self)
        if any(solution._alpha_is_rough for solution, _ in self._fits):
            warn_inaccurate(ROUGH_ALPHA)
        return self.__dict__["dual_coef_"]

    @dual_coef_.setter
    def dual_coef_(self, value: np.ndarray) -> None:
        self.__dict__["dual_coef_"] = value

    @property
    def coef_(self) -> np.ndarray:
        """For the linear kernel, z = Aᵀw for each pair, so that it applies to X itself."""
        if self.kernel != "linear":
            raise AttributeError("coef_ exists only with kernel='linear'.")
        check_is_fitted(self)
        return self._sign() * np.array([solution.z for solution, _ in self._fits])

    def decision_function(self, X: Any) -> np.ndarray:
        """The scores: flat for two classes, and otherwise by ``decision_function_shape``."""
        scores = self._scores(X)
        if len(self.classes_) == 2:
            return scores[:, 0]
        return -scores if self.decision_function_shape == "ovo" else self._ovr_scores(scores)

    def predict(self, X: Any) -> np.ndarray:
        """The class with the most votes. A tie goes to the first, unless ``break_ties``."""
        scores = self._scores(X)
        if self.break_ties and len(self.classes_) > 2:
            return self.classes_[self._ovr_scores(scores).argmax(axis=1)]
        return self.classes_[self._votes(scores >= 0).argmax(axis=1)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags

    def _kernel(self, X: Any, weights: np.ndarray) -> Any:
        if self.kernel not in ("poly", "rbf", "sigmoid"):
            if callable(self.kernel) or self.kernel in ("linear", "precomputed"):
                return None if self.kernel == "linear" else self.kernel
            raise InputError(
                "kernel must be 'linear', 'poly', 'rbf', 'sigmoid', 'precomputed' or a callable, "
                f"not {self.kernel!r}."
            )
        gamma, coef0 = self._gamma(X, weights), float(as_vector(self.coef0, "coef0", 1)[0])
        degree = as_count(self.degree, "degree") if self.kernel == "poly" else 0
        return libsvm_kernel(self.kernel, gamma=gamma, degree=degree, coef0=coef0)

    def _gamma(self, X: Any, weights: np.ndarray) -> float:
        if not (isinstance(self.gamma, str) and self.gamma in ("scale", "auto")):
            return as_positive(self.gamma, "gamma, unless 'scale' or 'auto',")
        feature_map = as_feature_map(self.A, X.shape[1])
        if self.gamma == "auto":
            return 1 / feature_map.shape[0]
        if not (sparse.issparse(X) and self.A is None):
            blocks = (dense(feature_map.apply(X[i : i + 256])) for i in range(0, X.shape[0], 256))
            means, variances = np.hstack([(F.mean(axis=1), F.var(axis=1)) for F in blocks])
        else:
            means = X.mean(axis=1)
            variances = X.power(2).mean(axis=1) - means**2
        spread = (means - np.average(means, weights=weights)) ** 2
        variance = np.average(variances + spread, weights=weights)
        return 1 / (feature_map.shape[0] * variance) if variance else 1.0

    def _scores(self, X: Any) -> np.ndarray:
        """A column for each pair, positive for its second class."""
        check_is_fitted(self)
        with _input_errors():
            X = self._table(validate_data(self, X, accept_sparse="csr", reset=False))
        whole = self.kernel != "precomputed"
        rules = [(fit._model, columns) for fit, columns in self._fits]
        return np.column_stack([rule(X if whole else X[:, columns]) for rule, columns in rules])

    def _table(self, X: Any) -> Any:
        if self.kernel == "precomputed" or not (sparse.issparse(X) and is_large_and_sparse(X)):
            return as_matrix(X, "X", gram=self.kernel == "precomputed")
        return as_table(X, "X")

    def _ovr_scores(self, scores: np.ndarray) -> np.ndarray:
        confidence = scores @ self._incidence()  # scaled below 1/3, so it only breaks ties
        # In ``SVC`` a score of 0 votes for the first class here, and for the second in ``predict``.
        return self._votes(scores > 0) + confidence / (3 * (1 + np.abs(confidence)))

    def _votes(self, second_wins: np.ndarray) -> np.ndarray:
        wins = np.where(second_wins, 1, -1) @ self._incidence()
        return (wins + len(self.classes_) - 1) / 2

    def _incidence(self) -> np.ndarray:
        """For each pair, −1 at its first class and +1 at its second."""
        unit = np.eye(len(self.classes_))
        return np.array([second - first for first, second in combinations(unit, 2)])

    def _sign(self) -> int:
        """``SVC`` counts the second class as positive if there are two, and otherwise the first."""
        return 1 if len(self.classes_) == 2 else -1


@contextmanager
def _input_errors() -> Iterator[None]:
    """scikit-learn's complaints about the input, as cvxsvm's own error."""
    try:
        with process.quiet_solvers:
            yield
    except ValueError as error:
        raise InputError(str(error)) from None


def _one_vs_one(
    X: Any, codes: np.ndarray, weights: np.ndarray, *, A: Any, kernel: Any, **terms: Any
) -> list[Pair]:
    """Each pair of classes, with its rows and its optimum. A row with the code −1 is in none."""
    count = codes.max() + 1
    if count > 2 and is_built_in(kernel) and len(codes) <= limits.HELD:
        with process.one_blas_thread():
            return list(_on_one_gram_matrix(X, codes, weights, A, kernel, terms))
    solved = []
    for first, second in combinations(range(count), 2):
        rows = np.flatnonzero((codes == first) | (codes == second))
        index = np.ix_(rows, rows) if isinstance(kernel, str) else rows
        own = X if len(rows) == len(codes) else X[index]
        svm = SVM(own, codes[rows], A=A, kernel=kernel, sample_weight=weights[rows], **terms)
        solved.append((first, second, rows, optimum(svm)))
    return solved


def _on_one_gram_matrix(
    X: Any, codes: np.ndarray, weights: np.ndarray, A: Any, kernel: Any, terms: dict[str, Any]
) -> Iterator[Pair]:
    """Small pairs are mostly overhead. So K is formed once, and one call of LIBSVM starts all."""
    order = np.argsort(codes, kind="stable")[np.count_nonzero(codes < 0) :]
    shared, codes, weights = as_samples(X[order], A, kernel), codes[order], weights[order]
    ends, starts = np.searchsorted(codes, np.arange(codes[-1] + 2)), None
    if terms["bias"] and terms["C"] < np.inf:
        steps, precomputed = _STEPS * 2 * np.diff(ends).max(), {"kernel": "precomputed"}
        starts = run_libsvm(shared.gram, codes, terms["C"] * weights, precomputed, steps)[0]
    for first, second in combinations(range(len(ends) - 1), 2):
        runs = [slice(*ends[code : code + 2]) for code in (first, second)]
        rows = np.r_[*runs]
        svm = on_samples(
            SVM, shared.subset(runs), y=codes[rows], sample_weight=weights[rows], **terms
        )
        entries = _dual_coef_row(svm.y, first, second), rows
        warm = None if starts is None else svm.y * np.abs(starts[entries])
        yield first, second, order[rows], reported(svm, solve_model(svm, warm))


def _dual_coef_row(y: np.ndarray, first: int, second: int) -> np.ndarray:
    """Where ``SVC`` keeps a coefficient against class j: row j, or j − 1 past its own class."""
    return np.where(y < 0, second - 1, first)
