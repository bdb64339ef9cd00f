"""The one place where users' values become checked, read-only arrays and numbers."""

import contextlib
import math
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence, Set, Sized
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from cvxsvm._base import limits
from cvxsvm._base.errors import InputError

# Past this, a product of two entries overflows float64.
_LARGEST = 1e150
# From here on, float64 lacks some of the whole numbers.
_WHOLE = 2**53
# An operator's uᵀ(Av) and (Aᵀu)ᵀv may differ by this much, relatively, through rounding.
_TRANSPOSE_ERROR = 1e-10
# A sparse table is made dense if it has at most 500,000 entries, or a third of them are not zero.
_SMALL, _FULL = 500_000, 1 / 3

Names = tuple[str, ...] | None


def frozen(array: np.ndarray) -> np.ndarray:
    """The same array, made read-only."""
    array.setflags(write=False)
    return array


def as_array(value: Any, name: str, dtype: type = float, *, gram: bool = False) -> np.ndarray:
    """A finite, read-only copy of ``value``. A Gram matrix has a size limit of its own."""
    size = math.prod(getattr(value, "shape", ()))
    if gram:
        limits.GRAM.check(math.isqrt(size), name)
    else:
        limits.DENSE.check(size, name)
    if np.ma.is_masked(value):
        raise InputError(f"{name} has masked entries. Fill them in, or remove their rows.")
    if isinstance(value, LinearOperator):
        value = value @ np.eye(value.shape[1])
    try:
        given = value.toarray() if sparse.issparse(value) else np.asarray(value)
        if given.dtype.kind in ("mM" if dtype is complex else "mMc"):
            raise TypeError(f"its type is {given.dtype}")
        array: np.ndarray = np.array(given, dtype=dtype, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(_why_not_numbers(value, name, error)) from None
    sizes = np.abs(array) if dtype is complex else array
    if array.size and not -_LARGEST <= sizes.min() <= sizes.max() <= _LARGEST:
        index = np.argwhere(~(np.abs(np.atleast_1d(array)) <= _LARGEST))[0]
        raise _not_finite(name, index.tolist(), np.atleast_1d(array)[tuple(index)])
    return frozen(array)


def _not_finite(name: str, index: list[int], entry: Any) -> InputError:
    cause = "NaN" if np.isnan(entry) else "infinite" if np.isinf(entry) else "too large"
    return InputError(
        f"{name}{index} is {cause}. Every entry must be finite and at most {_LARGEST:g} in size: "
        "fill it in, rescale, or remove the row."
    )


def _why_not_numbers(value: Any, name: str, error: Exception) -> str:
    if isinstance(error, OverflowError):
        return f"{name} has an entry past {_LARGEST:g} in size. Rescale it."
    if isinstance(value, str | os.PathLike):
        return f"{name} must hold numbers, not the text {str(value)[:40]!r}. Load a file first."
    if callable(value):
        return (
            f"{name} must hold numbers, but is a function. A linear map f of the rows has the "
            "matrix A = f(np.eye(d)).T. For any other, pass its features f(X) as X."
        )
    if not isinstance(value, Sized) or isinstance(value, Mapping | Set):
        return f"{name} must be a list, an array or a data frame, not a {type(value).__name__}."
    if starts_with_text(value):
        return (
            f"{name} holds strings, not numbers. Turn documents into features, as scikit-learn's "
            "TfidfVectorizer does, or pass their Gram matrix with kernel='precomputed'."
        )
    return (
        f"{name} must hold real numbers in rows of equal length ({error}). "
        "Encode or drop text columns, and fill in missing cells."
    )


def starts_with_text(value: Any) -> bool:
    """Whether it is a flat list whose first entry is a string."""
    with contextlib.suppress(ValueError, IndexError):  # if it is ragged, or empty
        return isinstance(np.atleast_1d(np.asarray(value, dtype=object))[0], str)
    return False


def as_matrix(
    value: Any,
    name: str,
    *,
    columns: int | None = None,
    names: Names = None,
    gram: bool = False,
) -> np.ndarray:
    """A non-empty matrix. If they are given, it has ``columns`` columns, ordered as ``names``."""
    matrix = as_array(value, name, gram=gram)
    if matrix.ndim == 1 and matrix.size:
        raise InputError(
            f"{name} must be a table, but is a flat list of {matrix.size} numbers. If they are one "
            f"column, pass np.reshape({name}, (-1, 1)). If they are one row, pass [{name}]."
        )
    if matrix.ndim != 2 or matrix.size == 0:
        raise InputError(
            f"{name} must be a non-empty 2-D table, but has shape {matrix.shape}. Give it a row "
            f"for each sample, and flatten images with np.reshape({name}, (len({name}), -1))."
        )
    found = column_names(value)
    if names and found and found != names and not (gram and _are_numbers(found)):
        matrix = _in_order(matrix, name, found, names)
    if columns is not None and matrix.shape[1] != columns:
        raise InputError(f"{name} must have {columns} columns, but has shape {matrix.shape}.")
    return matrix


def _are_numbers(names: tuple[str, ...]) -> bool:
    """Whether they are 0, 1, 2, …, which pandas gives to columns that have no names."""
    return names == tuple(map(str, range(len(names))))


def _in_order(
    matrix: np.ndarray, name: str, found: tuple[str, ...], names: tuple[str, ...]
) -> np.ndarray:
    """The columns, which are called ``found``, in the order of ``names``."""
    if (_are_numbers(found) or _are_numbers(names)) and set(found).isdisjoint(names):
        return matrix
    if not _are_numbers(found) and sorted(found) == sorted(names) == sorted(set(names)):
        return frozen(matrix[:, [found.index(column) for column in names]])
    missing = sorted(set(names) - set(found))
    lacks = f" It lacks {listed(missing)}." if missing else ""
    raise InputError(
        f"{name} has the columns {listed(found)}, but the samples had {listed(names)}.{lacks} "
        "Pass the same columns in the same order, or an array."
    )


def as_table(value: Any, name: str, *, columns: int | None = None, **more: Any) -> Any:
    """``as_matrix``, but a sparse matrix stays sparse, as a read-only copy in compressed rows."""
    if not (sparse.issparse(value) and value.ndim == 2 and min(value.shape)):
        return as_matrix(value, name, columns=columns, **more)
    limits.COLUMNS.check(value.shape[1], name)
    limits.SPARSE.check(value.nnz + value.shape[0], name)
    if columns is not None and value.shape[1] != columns:
        raise InputError(f"{name} must have {columns} columns, but has shape {value.shape}.")
    table = sparse.csr_array(value)  # which shares the arrays of a table that is in this form
    if table.dtype.kind == "c":
        as_array(table.data, name)
    parts = table.data.astype(float), table.indices.astype(np.int32), table.indptr.astype(np.int32)
    table = sparse.csr_array(parts, table.shape)
    table.sum_duplicates()
    if not -_LARGEST <= table.data.min(initial=0) <= table.data.max(initial=0) <= _LARGEST:
        first = np.argmin(np.abs(table.data) <= _LARGEST)
        row = int(np.searchsorted(table.indptr, first, side="right")) - 1
        raise _not_finite(name, [row, int(table.indices[first])], table.data[first])
    for part in (table.data, table.indices, table.indptr):
        frozen(part)
    return table


def as_operator(value: LinearOperator, name: str, *, symmetric: bool = False) -> LinearOperator:
    """The operator, once a trial shows that it is real and that its transpose is right."""
    random = np.random.default_rng(0)
    u, v = (random.normal(size=length) for length in value.shape)
    try:
        image, back = value @ v, (value if symmetric else value.T) @ u
    except (NotImplementedError, TypeError, ValueError) as error:
        need = "matvec" if symmetric else "both matvec and rmatvec, as z = Aᵀw"
        raise InputError(f"{name} failed on a vector ({error}). It needs {need}.") from None
    image, back = as_array(image, f"{name} @ x"), as_array(back, f"{name}.T @ w")
    size = np.linalg.norm(image) + np.linalg.norm(back)
    if abs(u @ image - back @ v) > _TRANSPOSE_ERROR * size:
        cause = "is not symmetric" if symmetric else "has an rmatvec that is not its transpose"
        raise InputError(f"{name} {cause}, or is not linear. Check it, and compute in float64.")
    return value


def is_large_and_sparse(table: Any) -> bool:
    """Whether a sparse table is worth keeping so. A small or full one gains by being an array."""
    return math.prod(table.shape) > max(_SMALL, table.nnz / _FULL)


def full_columns(table: Any) -> np.ndarray:
    """The columns of a sparse table in which most rows have an entry."""
    columns, counts = np.unique(table.indices, return_counts=True)
    return columns[2 * counts > table.shape[0]]


def shifted(table: Any, centre: np.ndarray) -> Any:
    """Each row less the centre. A sparse table stays so, and is filled only in those columns."""
    if not sparse.issparse(table):
        return table - centre
    ones = sparse.csr_array(np.ones((table.shape[0], 1)))
    return table - ones @ sparse.csr_array(centre[None]) if centre.any() else table


def dense(table: Any, name: str = "A sparse table") -> np.ndarray:
    """The table as an array."""
    if not sparse.issparse(table):
        return table
    limits.DENSE.check(math.prod(table.shape), f"{name}, made dense,")
    return table.toarray()


def column_names(value: Any) -> Names:
    """The names of a data frame's columns, or None for any other table."""
    if hasattr(type(value), "column_names"):  # an Arrow table's ``columns`` are its data
        return tuple(value.column_names)
    return tuple(map(str, value.columns)) if hasattr(value, "columns") else None


def precision_of(value: Any) -> float:
    """The size of a rounding in the type that ``value`` came in."""
    types = getattr(value, "dtypes", [getattr(value, "dtype", float)])
    return max(float(np.finfo(t if t in (np.float16, np.float32) else float).eps) for t in types)


def narrowed(table: Any, precision: float) -> Any:
    """The table in the type that has this precision, if it loses nothing by that."""
    types = [t for t in (np.float16, np.float32) if np.finfo(t).eps == precision]
    if not types or isinstance(table, LinearOperator):
        return table
    narrow = table.astype(types[0])
    return table if (narrow != table).sum() else narrow


def unrounded(value: Any, rounded: Any) -> Any:
    """A copy of ``value`` if float64 would round a number in it, such as ⅓. Else ``rounded``."""
    is_typed = hasattr(value, "shape") and not sparse.issparse(value)
    if not (is_typed or isinstance(value, Sequence | numbers.Number)) or not np.size(rounded):
        return rounded
    kind = np.asarray(value).dtype.kind if not isinstance(value, LinearOperator) else "f"
    if kind != "O" and not (kind in "iu" and np.abs(rounded).max() >= _WHOLE):
        return rounded
    kept = np.array(value, dtype=object).reshape(np.shape(rounded))
    exact = np.frompyfunc(lambda v: isinstance(v, numbers.Rational | Decimal), 1, 1)(kept)
    return frozen(np.where(exact, kept, rounded))[()] if np.any(exact) else rounded


def as_vector(value: Any, name: str, length: int) -> np.ndarray:
    """A flat vector of ``length`` entries, given flat or as one row or column."""
    vector = as_array(value, name)
    if vector.size != length or vector.squeeze().ndim > 1:
        raise InputError(f"{name} must be a vector of length {length}, not shape {vector.shape}.")
    return vector.reshape(length)


def as_labels(y: Any, length: int) -> tuple[np.ndarray, np.ndarray]:
    """The two classes, sorted, and each row's label as ±1."""
    try:
        labels = np.asarray(y)
    except ValueError:
        raise InputError("y must hold one label a row, flat or as one column.") from None
    if labels.shape not in [(length,), (length, 1)]:
        raise InputError(
            f"y must hold one label for each of the {length} rows of X, "
            f"but has shape {labels.shape}."
        )
    labels = labels.reshape(length)
    if labels.dtype == object and any(isinstance(c, list | tuple | np.ndarray) for c in labels):
        raise InputError("y must hold one label a row, but holds lists. Use numbers or strings.")
    # Among strings NumPy turns NaN into "nan" and 1 into "1", so look at the originals.
    originals = np.asarray(y, dtype=object).ravel() if labels.dtype.kind in "OUS" else labels
    try:
        missing = (originals != originals) | np.ravel(np.ma.getmask(y))
        if missing.any():
            raise InputError(f"y[{missing.argmax()}] is missing. Remove that row.")
        if originals.dtype == object:
            np.sort(originals)  # fails on None, and on mixed types
        classes = np.unique(labels)
    except TypeError:
        raise InputError(
            "y has missing labels or mixes types. Give every row a label of one type."
        ) from None
    if len(classes) != 2:
        found = "only one class" if len(classes) == 1 else f"{len(classes)} classes"
        remedy = "Add rows of another." if len(classes) == 1 else "Keep two, or use CertifiedSVC."
        raise InputError(f"y must have two classes, but has {found}: {listed(classes)}. {remedy}")
    return frozen(classes), frozen(np.where(labels == classes[1], 1.0, -1.0))


def as_weights(value: Any, length: int) -> np.ndarray:
    """One non-negative weight a row."""
    weights = as_vector(value, "sample_weight", length)
    if weights.min() < 0:
        raise InputError(f"sample_weight[{weights.argmin()}] is negative. Use 0 to remove a row.")
    if not weights.any():
        raise InputError("Every sample_weight is zero. Give some rows a positive weight.")
    return weights


def as_positive(value: Any, name: str, *, zero: bool = False, infinite: bool = False) -> float:
    """A positive number; ``zero`` and ``infinite`` admit the two ends."""
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        number: Any = value if isinstance(value, numbers.Rational) else float(value)
        if (
            1 / _LARGEST <= number <= _LARGEST
            or (zero and number == 0)
            or (infinite and number == math.inf)
        ):
            return float(number)
    others = " or 0" * zero + " or infinity (math.inf in Python)" * infinite
    huge = isinstance(value, int | Fraction) and abs(value.numerator) * value.denominator > _LARGEST
    shown = "a number of so many digits" if huge else repr(value)
    raise InputError(f"{name} must be a positive number from 1e-150 to 1e150{others}, not {shown}.")


def as_share(value: Any, name: str) -> float:
    """A number above 0 and at most 1."""
    with contextlib.suppress(InputError):
        if (share := as_positive(value, name)) <= 1:
            return share
    raise InputError(f"{name} is a share, so it must be above 0 and at most 1, not {value!r:.40}.")


def as_count(value: Any, name: str) -> int:
    """A whole number from 1 up."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < 1:
        raise InputError(f"{name} must be a whole number, 1 or more, not {value!r}.")
    return int(value)


def as_path(value: Any) -> Path:
    """The name of a file, which need not exist."""
    if not isinstance(value, str | os.PathLike) or "\0" in str(value):
        raise InputError(f"path must be the name of a file, as a str or a Path, not {value!r:.40}.")
    return Path(value)


def require(value: Any, kind: Any, wanted: str) -> Any:
    """The value, if it is of that type. ``wanted`` starts the message otherwise."""
    if not isinstance(value, kind):
        raise InputError(f"{wanted}, not a {type(value).__name__}.")
    return value


def several(value: Any) -> list[Any]:
    """The items of an argument that takes one or several."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def listed(values: Any, most: int = 8) -> str:
    """The first few values, for a message."""
    shown = ", ".join(repr(value) for value in np.asarray(values)[:most].tolist())
    return shown + (f" and {len(values) - most} more" if len(values) > most else "")
