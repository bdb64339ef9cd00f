"""A file's bytes and text, within the size limit however they are packed."""

import bz2
import gzip
import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cvxsvm._base import limits
from cvxsvm._base.errors import Error, InputError

_UNPACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open}
# Files that users bring and cvxsvm may not read, by their first bytes.
_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an Excel workbook in the old .xls format, or one with a password",
    b"PK\x03\x04": "a zip archive, as .ods, .xlsx and .npz files are",
    b"\x1f\x8b": "packed by gzip, as .gz and R's .rds files are",
    b"PAR1": "a Parquet file",
    b"\x89HDF": "an HDF5 file",
    b"\x93NUMPY": "a NumPy .npy file",
    b"<stata_dta>": "a Stata file",
    b"$FL2": "an SPSS file",
    b"svm_type": "a model of LIBSVM's svm-train",
    b"solver_type": "a model of LIBLINEAR",
    b"SVM-light": "a model of SVMlight",
}


def foreign_format(data: bytes) -> str | None:
    """What kind of file starts so, if it is a well-known one."""
    return next((name for start, name in _FORMATS.items() if data.startswith(start)), None)


def suffix(path: Path) -> str:
    """The suffix that names the format, as .csv does in a.CSV.gz."""
    inner = Path(path.stem) if path.suffix.lower() in _UNPACKERS else path
    return inner.suffix.lower()


def read_bytes(path: Path) -> bytes:
    limits.FILE.check(path.stat().st_size, str(path))
    packed, unpack = path.read_bytes(), _UNPACKERS.get(path.suffix.lower())
    if unpack is None:
        return packed
    remedy = "Fetch it again or, if it is already unpacked, remove that suffix."
    with parsing(path, path.suffix, remedy), unpack(io.BytesIO(packed)) as stream:
        # Seeking unpacks without keeping anything, and stops at the end.
        limits.FILE.check(stream.seek(limits.FILE.most + 1), f"Unpacked, the start of {path}")
        stream.seek(0)
        return stream.read()


def check_archive(path: Path, data: bytes) -> None:
    """Hold a zip archive to the limit. ``zipfile`` never unpacks more than a member declares."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
    limits.FILE.check(size, f"Unpacked, {path}")


def as_text(path: Path, data: bytes, encoding: str) -> str:
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read().removeprefix("\ufeff")
        if "\0" in text:
            raise UnicodeError("it holds null characters")
    except (UnicodeError, LookupError) as error:
        cause = (
            f"cannot be read as {encoding} text ({error}). Save it in UTF-8, or pass --encoding, "
            "such as --encoding cp1252 or --encoding utf-16"
        )
        raise InputError(
            f"{path} {f'is {kind}' if (kind := foreign_format(data)) else cause}. Besides text, "
            "only files that end in .xlsx, .mat, .npz, .gz or .bz2 are read. Save any other as CSV."
        ) from None
    return text


@contextmanager
def parsing(path: Path, kind: str, remedy: str) -> Iterator[None]:
    """Around a library's parser. On a damaged file, each raises errors of a dozen types."""
    try:
        yield
    except Error:
        raise
    except Exception as error:
        cause = str(error).strip().rstrip(".") or type(error).__name__
        raise InputError(f"{path} cannot be read as {kind} ({cause}). {remedy}") from None
