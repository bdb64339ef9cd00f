"""A class's sheets and keys as files. Whatever an id holds, it stays text."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

from cvxsvm._base.progress import track
from cvxsvm._base.text import visible
from cvxsvm.homework import pages
from cvxsvm.homework.exercises import exercise
from cvxsvm.homework.pages import Block, Picture
from cvxsvm.homework.problems import LIMITS
from cvxsvm.homework.question_page import question_page
from cvxsvm.plot.graph_paper import GraphPaper
from cvxsvm.reference.optimum import optimum

_LONGEST_STEM = 40

# The macro prints a character if the engine and its font have it, and else its code point.
_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=1.8cm]{geometry}
\usepackage{graphicx}
\ifdefined\Umathchar
  \newcommand\letter[2]{\iffontchar\font"#2 #1\else[U+#2]\fi}
\else
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
  \newcommand\letter[2]{\ifcsname u8:\detokenize{#1}\endcsname#1\else[U+#2]\fi}
\fi
\setlength\parindent{0pt}
\setlength\parskip{4pt}
\pagestyle{empty}
\raggedright
"""

# Commands in LaTeX, and the characters that a font would join to the next or would curl.
_ESCAPES = (
    {c: "\\" + c for c in "#$%&_{} "}
    | {c: c + "{}" for c in "-,<>"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"`": r"\textasciigrave{}", "'": r"\textquotesingle{}"}
)


def file_stem(student: str, kind: str) -> str:
    """A file name that is this id's alone, on any system, whoever else is on the roster.

    An id of small letters, digits, - and _ stands as it is. Any other keeps what it can, and gets
    a + and a hash, since a file system may not tell capitals or accents apart. The kind comes
    first, so that no name is a device of Windows or looks like a flag.
    """
    if re.fullmatch(rf"[a-z0-9_-]{{1,{_LONGEST_STEM}}}", student):
        return f"{kind}-{student}"
    unaccented = unicodedata.normalize("NFKD", student).encode("ascii", "ignore").decode()
    words = "-".join(re.findall(r"[A-Za-z0-9]+", unaccented))[:_LONGEST_STEM]
    digest = hashlib.sha256(student.encode("utf-8", "surrogatepass")).hexdigest()
    return f"{kind}-{words}+{digest[:12]}"


def as_markdown(student: str, page: Sequence[Block]) -> str:
    return f"Student: {_code_span(student)}\n\n{pages.as_markdown(page)}"


def as_latex(student: str, page: Sequence[Block]) -> str:
    """A whole document, for pdflatex, xelatex or lualatex."""
    escaped = "".join(
        _ESCAPES.get(c, c) if c.isascii() else rf"\letter{{{c}}}{{{ord(c):04X}}}"
        for c in visible(student)
    )
    body = f"Student: \\texttt{{{escaped}}}\n\n{pages.as_latex(page)}"
    return f"{_PREAMBLE}\\begin{{document}}\n{body}\\end{{document}}\n"


def index(files: Mapping[str, Sequence[str]]) -> str:
    """A Markdown list of each student's files."""
    return "".join(
        f"- {_code_span(student)}: {', '.join(f'[`{name}`]({name})' for name in names)}\n"
        for student, names in files.items()
    )


def _code_span(text: str) -> str:
    """Markdown reads nothing inside a fence of backticks longer than any run in the text."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " * ("`" in text)
    return f"{fence}{padding}{visible(text)}{padding}{fence}"


def write(students: list[str], kind: str, folder: Path) -> Path:
    """Write sheets/ and keys/ in the folder, and return the index that says whose each file is."""
    for name in ("sheets", "keys"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    paper, files = GraphPaper(LIMITS[kind].reach), {}
    for student in track(students, f"Setting {kind}"):
        set_problem, stem = exercise(student, kind=kind), file_stem(student, kind)
        sheet, key = folder / "sheets" / f"{stem}.png", folder / "keys" / f"key-{stem}.png"
        paper.save(sheet, set_problem.svm)
        paper.save(key, set_problem.svm, optimum(set_problem.svm))
        _write_beside(sheet, student, question_page(set_problem._solved.problem), "The points")
        _write_beside(key, student, list(set_problem.key._page), "The optimum")
        files[student] = [f"{path.parent.name}/{path.stem}.md" for path in (sheet, key)]
    path = folder / f"{kind}-index.md"
    path.write_text(index(files), "utf-8", newline="\n")
    return path


def _write_beside(picture: Path, student: str, page: list[Block], description: str) -> None:
    page = [*page, Picture(picture.name, description)]
    for suffix, render in [(".md", as_markdown), (".tex", as_latex)]:
        picture.with_suffix(suffix).write_text(render(student, page), "utf-8", newline="\n")
