"""How every subcommand prints."""

import io
import json
import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from cvxsvm._base.text import visible
from cvxsvm._base.writing import plain


def write(text: object) -> None:
    """Print a result."""
    print(visible(str(text), keep="\n"), flush=True)


def aside(text: object) -> None:
    """Print to standard error."""
    print(visible(str(text), keep="\n"), file=sys.stderr, flush=True)


def say(options: Namespace, text: object) -> None:
    """Print text, which --json moves to standard error."""
    (aside if getattr(options, "json", False) else write)(text)


def report(options: Namespace, text: object, fields: Mapping[str, Any]) -> None:
    """``say`` the text and, under --json, print the fields as one object."""
    say(options, text)
    if getattr(options, "json", False):
        write_json(fields)


def write_json(fields: Mapping[str, Any]) -> None:
    print(json.dumps(plain(fields)), flush=True)


@contextmanager
def utf8() -> Iterator[None]:
    """Print in UTF-8 for a while. A redirected stream on Windows has no − or α otherwise."""
    with ExitStack() as undo:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                undo.callback(stream.reconfigure, encoding=stream.encoding, errors=stream.errors)
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        yield
