"""The outside of a model file: JSON with a format, a version and a checksum."""

import hashlib
import json
from pathlib import Path
from typing import Any

from cvxsvm._base import limits
from cvxsvm._base.contents import parsing
from cvxsvm._base.errors import InputError
from cvxsvm._base.writing import write_whole

FORMAT, VERSION = "cvxsvm model", 2

_AGAIN = "Write it again with cvxsvm solve --save, or cvxsvm.save_model."


def write(path: Path, fields: dict[str, Any], version: int) -> None:
    document = {"format": FORMAT, "version": version} | fields
    lines = [f" {json.dumps(name)}: {json.dumps(value)}" for name, value in document.items()]
    lines.append(f' "sha256": "{_checksum(document)}"')
    data = ("{\n" + ",\n".join(lines) + "\n}\n").encode()
    limits.MODEL.check(len(data), str(path))
    write_whole(path, data, "model")


def read(path: Path) -> dict[str, Any]:
    """The fields, exactly as they were written."""
    with parsing(path, "a model", "Name a file that cvxsvm solve --save or save_model wrote."):
        limits.MODEL.check(path.stat().st_size, str(path))
        data = path.read_bytes()
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is damaged, or is no cvxsvm model: it is not JSON ({error}). {_AGAIN}"
        ) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{path} is JSON, but is no cvxsvm model. {_AGAIN}")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"{path} has version {version} of the model format, and this cvxsvm reads up to "
            f"version {VERSION}. A newer cvxsvm wrote it, so upgrade."
        )
    if document.pop("sha256", None) != _checksum(document):
        raise damaged(path, "its checksum does not match")
    return document


def damaged(path: Path, cause: object) -> InputError:
    return InputError(f"{path} is damaged, or was edited: {cause}. {_AGAIN}")


def _checksum(document: dict[str, Any]) -> str:
    """Of the values alone, so that a tool may indent the file, sort it, or write 1.0 as 1."""
    values = json.loads(json.dumps(document), parse_int=float)
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()
