"""Writing a file whole or not at all, and values as CSV and JSON can hold them."""

import math
import os
import re
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cvxsvm.errors import InputError


def inert(cell: str) -> str:
    """The cell, after an apostrophe if a spreadsheet would take it for a formula."""
    is_number = re.fullmatch(r"[+-][\d.]+", cell)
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


def check_writable(path: Path) -> None:
    if not path.resolve().parent.is_dir():
        raise InputError(f"{path} cannot be written, as there is no folder {path.parent}. Make it.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder or a device. Give the name of a file.")


def write_whole(path: Path, data: bytes) -> None:
    """Whatever stops this, ``path`` holds either all the data or what it held before."""
    check_writable(path)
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
        raise InputError(
            f"{path} cannot be written ({error.strerror}), and is as it was. Choose another place."
        ) from None
    finally:
        if draft.exists():
            draft.unlink()
