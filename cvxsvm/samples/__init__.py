"""A model's rows with their features φ(x), and the one choice of how those are reached."""

from typing import Any

from cvxsvm import limits
from cvxsvm.errors import InputError
from cvxsvm.features.filter_bank import FilterBank, FourierMap
from cvxsvm.features.maps import Identity, LinearMap
from cvxsvm.kernels import lifting
from cvxsvm.kernels.algebra import Linear, is_built_in
from cvxsvm.kernels.mercer import is_precomputed
from cvxsvm.samples.base import Samples
from cvxsvm.samples.implicit import KernelSamples, PrecomputedSamples
from cvxsvm.samples.linear import LinearSamples
from cvxsvm.samples.polynomial import LiftedSamples, PolynomialSamples
from cvxsvm.validation import as_matrix, column_names, precision_of, unrounded

# A polynomial kernel is solved on its features, which keep twice the digits of its Gram matrix, up
# to this many entries. Forming a feature costs as much as the second constant's worth of rows.
_LIFTED_ENTRIES, _ROWS_FOR_A_FEATURE = 4_000_000, 500


def as_samples(X: Any, A: Any, kernel: Any) -> Samples:
    """The arguments of those names, validated."""
    precomputed = is_precomputed(kernel)
    table = as_matrix(X, "X", gram=precomputed)
    feature_map = as_feature_map(A, table.shape[1])
    if kernel is not None:
        limits.GRAM.check(len(table), "The Gram matrix")
    kind: type[Samples]
    if precomputed:
        if A is not None:
            raise InputError(f"A needs a callable kernel, not {kernel!r}. Leave one out.")
        kind = PrecomputedSamples
    elif kernel is None or type(kernel) is Linear:
        kind = LinearSamples
    elif lifting.is_polynomial(kernel):
        entries = lifting.n_features(kernel, feature_map.n_coordinates)
        entries *= max(len(table), _ROWS_FOR_A_FEATURE)
        kind = LiftedSamples if entries <= _LIFTED_ENTRIES else PolynomialSamples
    else:
        kind = KernelSamples
    samples = kind(
        X=table,
        map=feature_map,
        kernel=kernel,
        names=column_names(X),
        precision=precision_of(X),
        given_X=unrounded(X, table),
        given_A=A if A is None or isinstance(A, FilterBank) else unrounded(A, feature_map.A),
    )
    if kernel is not None and not is_built_in(kernel):
        _ = samples.gram  # forming it tests Mercer's condition
    return samples


def as_feature_map(A: Any, d: int) -> LinearMap:
    """The argument ``A`` as a map on d inputs."""
    if A is None:
        return Identity(d)
    feature_map = FourierMap(A) if isinstance(A, FilterBank) else LinearMap(as_matrix(A, "A"))
    if feature_map.shape[1] != d:
        raise InputError(
            f"A has shape {feature_map.shape}, but X has {d} columns. "
            "A must be m × d, with one column for each column of X."
        )
    return feature_map
