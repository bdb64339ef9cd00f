"""``cvxsvm mark``: a table of marks for a class's solvers."""

import csv
import glob
import os
from argparse import Namespace
from pathlib import Path

from cvxsvm._base.errors import InputError
from cvxsvm._base.text import visible
from cvxsvm._base.writing import check_writable, inert
from cvxsvm.app.cli import output, submission
from cvxsvm.homework.marking import UNMARKED

_COLUMNS = ("file", "result", "causes", "explanation", "error", "firm", "notes")


def run(options: Namespace) -> bool:
    paths = _paths(options.files)
    submission.task_of(options)  # a task that cannot be set is no student's fault
    if options.csv:
        check_writable(options.csv, "table of marks")
    names, marks = [visible(str(path)) for path in paths], []
    row = f"{{:<{max(map(len, [*names, 'file']))}}}  {{:<8}}  {{:<18}}  {{:>7}}  {{}}"
    # Excel reads UTF-8 only after a byte-order mark.
    with open(options.csv or os.devnull, "w", encoding="utf-8-sig", newline="") as file:
        output.aside("This runs each file with your own rights. It is no sandbox.")
        output.write(row.format("file", "result", "causes", "error", "notes"))
        (table := csv.writer(file)).writerow(_COLUMNS)
        for name, path in zip(names, paths, strict=True):
            marks.append(mark := submission.mark_file(path, options))
            result = "pass" if mark else "unmarked" if UNMARKED & set(mark.causes) else "FAIL"
            causes, notes = " ".join(mark.causes), "; ".join(mark.notes)
            error = "" if mark.error is None else f"{mark.error:.6f}"
            shown = error and f"{mark.error:.2%}"
            output.write(row.format(name, result, causes, shown, notes).rstrip())
            cells = [name, result.lower(), causes, mark.explanation, error, str(mark.firm), notes]
            table.writerow(map(inert, cells))
    for name, mark in zip(names, marks, strict=True):
        if not mark:
            first_line = mark.explanation.partition("\n")[0]
            output.write(f"\n{name}: {mark.explanation if options.explain else first_line}")
    firm = sum(mark.firm for mark in marks)
    output.write(f"\n{sum(map(bool, marks))} of {len(marks)} passed, {firm} of them firmly.")
    return all(marks)


def _paths(arguments: list[str]) -> list[Path]:
    """The files. Windows leaves patterns such as *.py for the program to expand."""
    paths: list[Path] = []
    for argument in arguments:
        found = [argument] if Path(argument).exists() else sorted(glob.glob(argument))
        if not found or not all(Path(name).is_file() for name in found):
            raise InputError(f"{argument!r} is not a file. Name each solver, as in class/*.py.")
        paths += map(Path, found)
    return paths
