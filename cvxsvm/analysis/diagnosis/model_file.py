"""The model files that LIBSVM's ``svm-train`` writes."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from cvxsvm._base.contents import foreign_format
from cvxsvm._base.errors import InputError, NotApplicableError
from cvxsvm._base.validation import dense
from cvxsvm.analysis.diagnosis.fitted import other_data
from cvxsvm.kernels.algebra import libsvm_kernel

# The training file may have held only the six digits of printf's %g.
_SAME_NUMBER = 1e-5
# The size that an empty column is taken to have, as it is divided by.
_LEAST_SIZE = 1e-150


@dataclass(frozen=True, eq=False)
class ModelFile:
    """The score Σ coefᵢ k(vectorᵢ, x) − rho, which is positive for the first of the labels.

    The columns of ``vectors`` are the file's own indices, so the first is usually empty.
    """

    kernel: Callable[..., Any] | str | None
    labels: tuple[float, float]
    rho: float
    coef: np.ndarray
    vectors: Any

    @classmethod
    def read(cls, path: Path) -> "ModelFile":
        from sklearn.datasets import load_svmlight_file

        try:
            top, _, table = path.read_bytes().replace(b"\r\n", b"\n").partition(b"\nSV\n")
        except OSError as error:
            raise InputError(f"Cannot read the model file {str(path)!r}: {error}") from None
        lines = (line.split() for line in top.decode(errors="replace").splitlines())
        header = {words[0]: words[1:] for words in lines if len(words) > 1}
        _require_two_class_svc(header, path, foreign_format(top))
        try:
            vectors, coef = load_svmlight_file(io.BytesIO(table), zero_based=True)
            if len(coef) != int(header["total_sv"][0]):
                raise ValueError(f"it lists {len(coef)} of its {header['total_sv'][0]} vectors")
            first, second = map(float, header["label"])
            rho = float(header["rho"][0])
            gamma, degree, coef0 = (
                float(header.get(name, ["0"])[0]) for name in ("gamma", "degree", "coef0")
            )
            name = header["kernel_type"][0]
        except (KeyError, ValueError) as error:
            cause = f"it has no line {error}" if isinstance(error, KeyError) else error
            raise InputError(
                f"The model file {str(path)!r} is damaged: {cause}. Run svm-train again."
            ) from None
        kernel = libsvm_kernel(name, gamma=gamma, degree=int(degree), coef0=coef0)
        return cls(kernel, (first, second), rho, coef, vectors)

    def rows(self, X: Any, labels: np.ndarray) -> tuple[np.ndarray, Any]:
        """The row of X that each support vector is, and that row as the file has rounded it."""
        wanted = np.where(self.coef > 0, *self.labels)
        if self.kernel == "precomputed":  # a vector is then its row's serial number
            rows = self.vectors[:, [0]].toarray().ravel().astype(int) - 1
            if rows.max() >= len(labels) or np.any(labels[rows] != wanted):
                raise other_data("Its serial numbers do not fit these labels")
            return rows, X[rows]
        for first_index in (1, 0):  # scikit-learn writes files that count from 0
            found = _matched(self.vectors, first_index, wanted, X, labels)
            if found is not None:
                return found
        raise other_data("One of its support vectors is not a row of X with that label")


def _require_two_class_svc(header: dict[str, list[str]], path: Path, kind: str | None) -> None:
    if "solver_type" in header:
        raise NotApplicableError(
            f"{str(path)!r} is LIBLINEAR's, and does not record C. Audit a LinearSVC instead."
        )
    if "svm_type" not in header and kind:
        raise NotApplicableError(
            f"{str(path)!r} is {kind}, and audit reads only svm-train's. Pass a model's w or "
            "alpha to diagnose."
        )
    if "svm_type" not in header:
        raise InputError(
            f"{str(path)!r} has no line svm_type, so it is not a model. Pass the file that "
            "svm-train wrote, not the one that it read."
        )
    if header["svm_type"] != ["c_svc"]:
        raise NotApplicableError(
            f"audit takes the svm_type c_svc, not {header['svm_type'][0]!r}, whose file does not "
            "record its ν or ε. Train with -s 0, or audit scikit-learn's model of that type."
        )
    if header.get("nr_class", ["2"]) != ["2"]:
        raise InputError(f"audit takes two classes, not {header['nr_class'][0]!r}. Train on two.")


def _matched(
    vectors: Any, first_index: int, wanted: np.ndarray, X: Any, labels: np.ndarray
) -> tuple[np.ndarray, Any] | None:
    """A different row for each vector, so that copies of a row keep their own α."""
    written = sparse.csr_array(vectors[:, first_index : first_index + X.shape[1]])
    if written.count_nonzero() != vectors.count_nonzero():
        return None
    written.resize(len(wanted), X.shape[1])
    sizes = dense(abs(X).max(axis=0)).ravel()
    units = sparse.diags_array(1 / np.maximum(sizes, _LEAST_SIZE))
    ours, theirs = sparse.csr_array(X) @ units, written @ units
    # Rows that match have near projections on any direction, and hardly any others have.
    direction = np.random.default_rng(0).uniform(-1, 1, X.shape[1])
    entries = np.diff(ours.indptr).max() + np.diff(theirs.indptr).max()
    projections, unused, rows = ours @ direction, np.ones(len(labels), bool), []
    for i, projection in enumerate(theirs @ direction):
        is_near = np.abs(projections - projection) <= _SAME_NUMBER * entries
        near = np.flatnonzero(unused & (labels == wanted[i]) & is_near)
        if not len(near):
            return None
        misses = abs(ours[near] - theirs[[i] * len(near)]).max(axis=1) if near[1:].size else 0
        rows.append(near[np.argmin(dense(misses))])
        unused[rows[-1]] = False
    if abs(ours[rows] - theirs).max() > _SAME_NUMBER:
        return None
    return np.array(rows), written if sparse.issparse(X) else written.toarray()
