"""Writing a file whole or not at all."""

import os
import uuid
from pathlib import Path

from cvxsvm.errors import InputError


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
