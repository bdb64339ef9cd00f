"""``cvxsvm exercises``: a sheet and a key for each student of a roster."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

SUMMARY = "write a different problem for each student, with its key"

KINDS = ("hard", "soft", "kernel", "features")


def declare(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("roster", type=Path, metavar="ROSTER", help="one id a line, or a CSV or .xlsx table")
    add("--kind", choices=KINDS, action="append", help="may be repeated (default: hard)")
    add(
        "--out",
        type=Path,
        default=Path("exercises"),
        metavar="FOLDER",
        help="where sheets/ and keys/ go (default: exercises)",
    )
    add = parser.add_argument_group("the roster").add_argument
    add("--column", help="the column of ids, by name or by number from 1 (default: as found)")
    add("--header", action=BooleanOptionalAction, help="whether the first row names the columns")
    add("--skip-rows", type=int, default=0, metavar="N", help="ignore the first N lines")
    add("--separator", metavar="CHAR", help="what divides the cells (default: as found)")
    add("--encoding", default="utf-8", help="the text encoding (default: utf-8)")
    add("--sheet", metavar="NAME", help="the sheet of an .xlsx file (default: the first)")


def run(options: Namespace) -> bool:
    from cvxsvm._base.validation import listed
    from cvxsvm.app.cli import output, roster
    from cvxsvm.homework import handouts

    students, where = roster.read(options.roster, options)
    output.write(f"Read {len(students)} id(s): {listed(students, 4)}. {where}")
    for kind in dict.fromkeys(options.kind or KINDS[:1]):
        index = handouts.write(students, kind, options.out)
        output.write(f"Wrote the {kind} exercises, which {str(index)!r} lists by student.")
    output.write(
        f"Hand out {str(options.out / 'sheets')!r}, and keep {str(options.out / 'keys')!r}."
    )
    return True
