"""Writing a file whole or not at all, and values as CSV and JSON can hold them."""

import math
import os
import re
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cvxsvm._base import limits
from cvxsvm._base.errors import InputError

# Each kind of file that cvxsvm writes, and a pattern that tells one from somebody's own file.
_OURS = {
    "model": rb'(?s)\s*\{.*"format"\s*:\s*"cvxsvm model"',
    "certificate": rb"\(\*\* A certificate written by cvxsvm",
    "plot": rb"(?s).*Matplotlib v\d",
    "table of marks": rb"(\xef\xbb\xbf)?file,result,",
}
# Most raster formats do not record what wrote them, so a plot replaces any file that is so named.
_RASTER = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".gif", ".avif", ".rgba")


def inert(cell: str) -> str:
    """The cell, after an apostrophe if a spreadsheet would take it for a formula."""
    is_number = re.fullmatch(r"[+-]([\d.]+([eE][+-]?\d+)?)?", cell)  # or a bare sign
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) and not is_number else cell


def plain(value: Any) -> Any:
    """A value that JSON can hold. It has no infinity, so that becomes null."""
    if getattr(value, "dtype", None) == "float64" and (abs(value) < math.inf).all():
        return value.tolist()  # at once, as the playground sends thousands a frame
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, Mapping):
        return {name: plain(item) for name, item in value.items()}
    return value


def check_writable(path: Path, kind: str) -> None:
    """Refuse to write there, unless the file is new, empty, or an earlier one of this kind."""
    try:
        if not path.resolve().parent.is_dir():
            raise InputError(
                f"{path} cannot be written, as there is no folder {path.parent}. Make it."
            )
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is a folder or a device. Give the name of a file.")
        if kind == "plot" and path.resolve().suffix.lower() in _RASTER:
            return
        size = path.stat().st_size if path.exists() else 0
        if size > limits.MODEL.most or (size and not re.match(_OURS[kind], path.read_bytes())):
            raise InputError(
                f"Writing {path} would overwrite a file that is not recognised as an earlier "
                f"{kind}. Choose another name, or delete that file."
            )
    except OSError as error:
        raise _unwritable(path, error) from None


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError(
        f"{path} cannot be written ({error.strerror}), and is as it was. Choose another place."
    )


def write_whole(path: Path, data: bytes, kind: str) -> None:
    """Whatever stops this, ``path`` holds either all the data or what it held before."""
    check_writable(path, kind)
    target = path.resolve()  # a link stays a link
    draft = target.with_name(f".cvxsvm-{uuid.uuid4().hex}")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        if draft.exists():
            draft.unlink()
