"""The named arrays of a MATLAB or NumPy file, as a ``DataTable``. Nothing is unpickled."""

import io
import math
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import loadmat

from cvxsvm._base import limits
from cvxsvm._base.contents import check_archive, parsing, suffix
from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import dense
from cvxsvm.app.files.columns import with_name
from cvxsvm.app.files.table import DataTable, Reading

SUFFIXES = (".mat", ".npz")

# The MAT-file format of versions 5 to 7.
_HEADER_BYTES, _TAG_BYTES, _COMPRESSED = 128, 8, 15


def read(path: Path, data: bytes, reading: Reading) -> DataTable:
    arrays = (_load_mat if suffix(path) == ".mat" else _load_npz)(path, data, reading)
    names = list(arrays)
    X = np.asarray(dense(arrays[names[0]], f"{names[0]} in {path}"))
    if X.dtype.kind not in "biuf" or X.ndim not in (1, 2) or not X.size:
        raise InputError(
            f"{path}: {names[0]} must be a matrix of real numbers with a row for each sample, "
            f"but has shape {X.shape} and type {X.dtype}. Save it so, or pass --arrays."
        )
    X = X.reshape(len(X), -1).astype(float)
    values = pd.DataFrame(X, range(1, len(X) + 1), range(1, X.shape[1] + 1))
    table = DataTable(path=path, values=values, notes=[f"Arrays: {' and '.join(names)}"])
    if len(names) == 1:
        return table
    y = np.asarray(dense(arrays[names[1]], f"{names[1]} in {path}"))
    if y.size != len(X) or y.squeeze().ndim > 1:
        raise InputError(
            f"{path}: {names[1]} must hold one label for each of the {len(X)} rows of {names[0]}, "
            f"but has shape {y.shape}. If the samples are columns, save {names[0]} transposed."
        )
    return table.with_labels([_label(entry) for entry in y.ravel()])


def _load_npz(path: Path, data: bytes, reading: Reading) -> dict[str, Any]:
    remedy = "Save it with numpy.savez(file, X=X, y=y), from arrays of numbers or of type str."
    with parsing(path, ".npz", remedy):
        check_archive(path, data)
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            return _chosen(path, archive, reading)


def _load_mat(path: Path, data: bytes, reading: Reading) -> dict[str, Any]:
    remedy = "In MATLAB or Octave, use save -v7. If it is a table of text, rename it to .txt."
    with parsing(path, ".mat", remedy):
        limits.FILE.check(_unpacked_size(data), f"Unpacked, {path}")
        variables = loadmat(io.BytesIO(data))
    return _chosen(path, {n: v for n, v in variables.items() if not n.startswith("__")}, reading)


def _unpacked_size(data: bytes) -> int:
    """What the compressed variables of a MAT-file declare. Each starts with its type and size."""
    tag = {b"\0\1IM": "<II", b"\1\0MI": ">II"}.get(data[_HEADER_BYTES - 4 : _HEADER_BYTES])
    total, at = 0, _HEADER_BYTES
    while tag and at + _TAG_BYTES <= len(data):
        kind, size = struct.unpack_from(tag, data, at)
        at += _TAG_BYTES
        if kind == _COMPRESSED:
            inner = zlib.decompressobj().decompress(data[at : at + size], _TAG_BYTES)
            total += struct.unpack(tag, inner)[1]
        at += size
    return total


def _chosen(path: Path, arrays: Mapping[str, Any], reading: Reading) -> dict[str, Any]:
    """The matrix, then the labels if there are any."""
    names = dict(enumerate(arrays))
    found = [with_name(name, names) for name in reading.arrays or ("X", "y")]
    if None not in found and len(found) <= 2:
        return {names[i]: arrays[names[i]] for i in found if i is not None}
    # Whatever their names, one array, or a matrix and a vector, can be meant in one way only.
    shapes = [np.shape(array) for array in arrays.values()]
    vectors = [math.prod(shape) == max(shape, default=1) for shape in shapes]
    if len(arrays) == 1 or sorted(vectors) == [False, True]:
        return {names[i]: arrays[names[i]] for i in np.argsort(vectors).tolist()}
    held = [f"{name} {shape}" for name, shape in zip(arrays, shapes, strict=True)]
    raise InputError(
        f"{path} holds {', '.join(held[:20]) or 'no arrays'}. Name the samples and the "
        "labels with --arrays. For --features, the matrix must be called A."
    )


def _label(entry: Any) -> Any:
    """A number or a string. MATLAB wraps each entry of a cell array in an array of its own."""
    inner = np.ravel(entry).tolist()
    label = inner[0] if inner else None
    return label.decode(errors="replace") if isinstance(label, bytes) else label
