"""A model's rows with their features φ(x), and the one choice of how those are reached."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from cvxsvm._base import limits
from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import (
    as_matrix,
    as_operator,
    as_table,
    column_names,
    dense,
    frozen,
    is_large_and_sparse,
    precision_of,
    unrounded,
)
from cvxsvm.kernels import monomials
from cvxsvm.kernels.algebra import Linear, is_built_in
from cvxsvm.kernels.filter_bank import FilterBank, FourierMap
from cvxsvm.kernels.linear_maps import (
    Identity,
    ImplicitMetricMap,
    LinearMap,
    MetricMap,
    OperatorMap,
)
from cvxsvm.kernels.mercer import is_precomputed
from cvxsvm.models.samples.base import Samples
from cvxsvm.models.samples.implicit import KernelSamples, PolynomialSamples
from cvxsvm.models.samples.linear import LinearSamples, MetricSamples


def as_samples(X: Any, A: Any, kernel: Any, metric: Any = None) -> Samples:
    """The arguments of those names, validated."""
    precomputed = is_precomputed(kernel)
    if precomputed and not (A is None and metric is None):
        raise InputError(f"A or a metric needs a callable kernel, not {kernel!r}. Leave one out.")
    if kernel is not None and not precomputed and hasattr(X, "shape") and X.shape:
        limits.KERNEL.check(X.shape[0], "A kernel")
    table = as_matrix(X, "X", gram=True) if precomputed else as_table(X, "X")
    feature_map = as_feature_map(A, table.shape[1], metric)
    if sparse.issparse(table) and not _stays_sparse(table, feature_map, kernel):
        table = frozen(dense(table, "X"))
    mapped = A is not None and isinstance(feature_map.A, np.ndarray)
    samples = _kind(table, feature_map, kernel)(
        X=table,
        map=feature_map,
        kernel=kernel,
        names=column_names(X),
        precision=precision_of(X),
        given_X=table if sparse.issparse(X) else unrounded(X, table),
        given_A=unrounded(A, feature_map.A) if mapped else None if A is None else feature_map.A,
    )
    samples.check()
    return samples


def _kind(X: Any, feature_map: LinearMap, kernel: Any) -> type[Samples]:
    if kernel is None or type(kernel) is Linear:
        return MetricSamples if isinstance(feature_map, ImplicitMetricMap) else LinearSamples
    limits.KERNEL.check(X.shape[0], "A kernel")
    return PolynomialSamples if monomials.is_polynomial(kernel) else KernelSamples


def _stays_sparse(X: Any, feature_map: LinearMap, kernel: Any) -> bool:
    """A user's kernel and a filter bank need arrays."""
    built_in = kernel is None or is_built_in(kernel)
    return built_in and not isinstance(feature_map, FourierMap) and is_large_and_sparse(X)


def as_feature_map(A: Any, d: int, metric: Any = None) -> LinearMap:
    """The argument ``A`` or ``metric`` as a map on d inputs."""
    if metric is not None:
        return _as_metric(metric, d, A)
    if A is None:
        return Identity(d)
    feature_map: LinearMap
    if isinstance(A, FilterBank):
        feature_map = FourierMap(A)
    elif isinstance(A, LinearOperator):
        feature_map = OperatorMap(as_operator(A, "A"))
    else:
        feature_map = LinearMap(as_table(A, "A"))
    if feature_map.shape[1] != d:
        raise InputError(
            f"A has shape {feature_map.shape}, but X has {d} columns. "
            "A must be m × d, with one column for each column of X."
        )
    return feature_map


def _as_metric(metric: Any, d: int, A: Any) -> LinearMap:
    if A is not None:
        raise InputError("metric stands for AᵀA, so pass it or A, but not both.")
    is_operator = isinstance(metric, LinearOperator)
    M = as_operator(metric, "metric", symmetric=True) if is_operator else as_table(metric, "metric")
    if M.shape != (d, d):
        raise InputError(f"metric must be {d} × {d}, as X has {d} columns, but is {M.shape}.")
    if d > limits.ROOT.most:
        return ImplicitMetricMap(M, precision_of(metric))
    feature_map = MetricMap(M, precision_of(metric))
    _ = feature_map.A  # forming the root tests that there is one
    return feature_map
