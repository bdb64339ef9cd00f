"""``cvxsvm mark``: a table of marks for a class's solvers."""

import csv
import glob
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from cvxsvm._base.text import visible
from cvxsvm._base.writing import check_writable, inert
from cvxsvm.app.cli import flags, output

SUMMARY = "mark students' solvers; this runs their code, and is no sandbox"

_NO_SANDBOX = "This runs each file with your own rights. It is no sandbox."
_COLUMNS = ("file", "result", "causes", "explanation")


def declare(parser: ArgumentParser) -> None:
    parser.set_defaults(tidies_up=True)  # a student's process must not outlive the command
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE.py", help="each defines solve(X, y, C)")
    add("--function", metavar="NAME", help="the solver's name, if it is not solve")
    add("--csv", type=Path, metavar="OUT.csv", help="also write the table, with full explanations")
    add("--explain", action="store_true", help="print each failure in full, with its key")
    add(
        "--timeout", type=float, default=30.0, metavar="SECONDS", help="for each file (default: 30)"
    )
    task = parser.add_argument_group("the task that was set")
    flags.declare_kernel(task, gamma="rbf needs it")
    add = task.add_argument
    add("--hard", action="store_true", help="the hard margin; C is then inf")
    add("--no-bias", action="store_true", help="b is fixed at 0")


def run(options: Namespace) -> bool:
    from cvxsvm._base.errors import InputError
    from cvxsvm._base.validation import as_positive
    from cvxsvm.homework import marking, marking_files

    paths, seconds = _paths(options.files), as_positive(options.timeout, "--timeout")
    task = {"kernel": flags.kernel(options), "hard": options.hard, "bias": not options.no_bias}
    marking.task(**task)  # a task that cannot be set is no student's fault
    if options.csv and options.csv.suffix.lower() == ".py":
        raise InputError(f"--csv would overwrite {str(options.csv)!r}. Give it a name in .csv.")
    if options.csv:
        check_writable(options.csv, "table of marks")
    names = [visible(str(path)) for path in paths]
    width, marks = max(map(len, [*names, _COLUMNS[0]])), []
    with ExitStack() as stack:
        table = options.csv and csv.writer(
            # Excel reads UTF-8 only after a byte-order mark.
            stack.enter_context(options.csv.open("w", encoding="utf-8-sig", newline=""))
        )
        output.aside(_NO_SANDBOX)
        output.write("{:<{width}}  {:<6}  {}".format(*_COLUMNS, width=width))
        if table:
            table.writerow(_COLUMNS)
        for name, path in zip(names, paths, strict=True):
            mark = marking_files.mark_file(path, function=options.function, seconds=seconds, **task)
            result, causes = "pass" if mark else "FAIL", " ".join(mark.causes)
            output.write(f"{name:<{width}}  {result:<6}  {causes}".rstrip())
            if table:
                table.writerow([inert(name), result.lower(), causes, inert(mark.explanation)])
            marks.append(mark)
    for name, mark in zip(names, marks, strict=True):
        if not mark:
            first_line = mark.explanation.partition("\n")[0]
            output.write(f"\n{name}: {mark.explanation if options.explain else first_line}")
    output.write(f"\n{sum(map(bool, marks))} of {len(marks)} passed.")
    return all(marks)


def _paths(arguments: list[str]) -> list[Path]:
    """The files. Windows leaves patterns such as *.py for the program to expand."""
    from cvxsvm._base.errors import InputError

    paths: list[Path] = []
    for argument in arguments:
        found = [argument] if Path(argument).exists() else sorted(glob.glob(argument))
        if not found or not all(Path(name).is_file() for name in found):
            raise InputError(f"{argument!r} is not a file. Name each solver, as in class/*.py.")
        paths += map(Path, found)
    return paths
