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
_OTHERS = (
    "If it is no text file, its name must end in .xlsx, .mat, .npz, .gz or .bz2. Unpack any "
    "other archive, and save any other format as CSV."
)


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
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"{path} cannot be read as {encoding} text ({error}). Save it in UTF-8, or pass "
            f"--encoding, such as --encoding cp1252 or --encoding utf-16. {_OTHERS}"
        ) from None
    if "\0" in text:
        raise InputError(
            f"{path} is not {encoding} text. Save it in UTF-8, or pass --encoding. {_OTHERS}"
        )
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
