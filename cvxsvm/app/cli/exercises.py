"""``cvxsvm exercises``: a sheet and a key for each student of a roster."""

import secrets
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from cvxsvm._base.errors import InputError
from cvxsvm.app.cli import output

SUMMARY = "write a different problem for each student, with its key"

KINDS = ("hard", "soft", "kernel", "features")


def declare(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("roster", type=Path, metavar="ROSTER", help="one id a line, or a CSV or .xlsx table")
    add("--kind", choices=KINDS, action="append", help="may be repeated (default: hard)")
    add("--out", type=Path, default="exercises", metavar="FOLDER", help="default: exercises")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--secret", metavar="TEXT", help="draw with this (default: the folder's, or a new one)")
    add("--no-secret", action="store_true", help="draw from the ids alone, as anyone can")
    add = parser.add_argument_group("the roster").add_argument
    add("--column", help="the column of ids, by name or by number from 1 (default: as found)")
    add("--header", action=BooleanOptionalAction, help="whether the first row names the columns")
    add("--skip-rows", type=int, default=0, metavar="N", help="ignore the first N lines")
    add("--separator", metavar="CHAR", help="what divides the cells (default: as found)")
    add("--encoding", default="utf-8", help="the text encoding (default: utf-8)")
    add("--sheet", metavar="NAME", help="the sheet of an .xlsx file (default: the first)")


def run(options: Namespace) -> bool:
    from cvxsvm._base.validation import listed
    from cvxsvm.app.cli import roster
    from cvxsvm.homework import handouts

    students, where = roster.read(options.roster, options)
    output.write(f"Read {len(students)} id(s): {listed(students, 4)}. {where}")
    kinds, folder = list(dict.fromkeys(options.kind or KINDS[:1])), options.out
    handouts.write(students, kinds, folder, _secret(options, folder / "keys" / "secret.txt"))
    output.write(
        f"Wrote the {' and '.join(kinds)} exercises in {str(folder)!r}. Hand out sheets/, or run "
        "`pdflatex all-sheets.tex` there to print them. Keep keys/ and all-keys.tex to yourself."
    )
    return True


def _secret(options: Namespace, file: Path) -> str | None:
    """The secret to draw with, which is kept in the file. A folder's keys all share one."""
    kept = file.read_text("utf-8").strip() if file.exists() else None
    secret = kept or secrets.token_hex(8) if options.secret is None else options.secret.strip()
    secret = None if options.no_secret else secret
    if secret != kept and any(file.parent.glob("key-*")):
        same = "leave out --secret and --no-secret" if kept else "pass --no-secret"
        raise InputError(
            f"The keys in {file.parent} would be replaced by those of other problems. To make the "
            f"same sheets again, {same}. For new ones, give another --out."
        )
    for folder in (file.parent, options.out / "sheets"):
        folder.mkdir(parents=True, exist_ok=True)
    if secret:
        file.write_text(f"{secret}\n", "utf-8")
    return secret
