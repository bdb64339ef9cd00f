"""A class's sheets and keys as files. Whatever an id holds, it stays text."""

import csv
import hashlib
import re
import unicodedata
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from cvxsvm._base.progress import track
from cvxsvm._base.text import visible
from cvxsvm._base.writing import inert
from cvxsvm.homework import pages
from cvxsvm.homework.exercises import exercise
from cvxsvm.homework.pages import Block, Picture
from cvxsvm.homework.problems import LIMITS
from cvxsvm.homework.sheet import question_page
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


def as_latex(*handouts: tuple[str, Sequence[Block]], pictures: str = "") -> str:
    """A document for pdflatex, xelatex or lualatex, with a new page for each student's blocks.

    ``pictures`` is the folder that holds them, if they are not beside the document.
    """
    search = f"\\graphicspath{{{{{pictures}/}}}}\n" if pictures else ""
    body = "\\clearpage\n".join(
        f"Student: \\texttt{{{''.join(map(_escaped, visible(student)))}}}\n\n{pages.as_latex(page)}"
        for student, page in handouts
    )
    return f"{_PREAMBLE}{search}\\begin{{document}}\n{body}\\end{{document}}\n"


def _escaped(c: str) -> str:
    return _ESCAPES.get(c, c) if c.isascii() else rf"\letter{{{c}}}{{{ord(c):04X}}}"


def index(students: Sequence[str], kind: str) -> str:
    """A Markdown list of each student's files."""
    line = "- {0}: [`sheets/{1}.md`](sheets/{1}.md), [`keys/key-{1}.md`](keys/key-{1}.md)\n"
    return "".join(line.format(_code_span(name), file_stem(name, kind)) for name in students)


def _code_span(text: str) -> str:
    """Markdown reads nothing inside a fence of backticks longer than any run in the text."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " * ("`" in text)
    return f"{fence}{padding}{visible(text)}{padding}{fence}"


def write(students: list[str], kinds: list[str], folder: Path, secret: str | None) -> None:
    """Write each sheet and key, and the files for the whole class, in the folder."""
    papers = {kind: GraphPaper(LIMITS[kind].reach) for kind in kinds}
    sheets, keys, answers = [], [], [["student", "kind", "w", "b", "margin", "support_vectors"]]
    for student, kind in track(list(product(students, kinds)), "Setting"):
        made, stem = exercise(student, kind=kind, secret=secret), file_stem(student, kind)
        sheet, key = folder / "sheets" / f"{stem}.png", folder / "keys" / f"key-{stem}.png"
        papers[kind].save(sheet, made.svm)
        papers[kind].save(key, made.svm, optimum(made.svm))
        sheets.append(_beside(sheet, student, question_page(made._solved.problem), "The points"))
        keys.append(_beside(key, student, made.key._page, "The optimum"))
        # A spreadsheet would take a bare fraction such as 3/5 for a date, so b is a decimal.
        w = "" if made.svm.kernel else pages.vector(made.key.w)
        numbers = [pages.number(float(value)) for value in (made.key.b, made.key.margin)]
        support = " ".join(f"x{i}" for i, alpha in enumerate(made.key.alpha, 1) if alpha)
        answers.append([inert(student), kind, w, *numbers, support])
    files = {f"{kind}-index.md": index(students, kind) for kind in kinds}
    files["all-sheets.tex"] = as_latex(*sheets, pictures="sheets")
    files["all-keys.tex"] = as_latex(*keys, pictures="keys")
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8", newline="\n")
    with (folder / "keys" / "answers.csv").open("w", encoding="utf-8-sig", newline="") as table:
        csv.writer(table).writerows(answers)


def _beside(
    picture: Path, student: str, page: Sequence[Block], description: str
) -> tuple[str, list[Block]]:
    """Write the page beside its picture, and return it with the student's id."""
    handout = student, [*page, Picture(picture.name, description)]
    for suffix, text in [(".md", as_markdown(*handout)), (".tex", as_latex(handout))]:
        picture.with_suffix(suffix).write_text(text, "utf-8", newline="\n")
    return handout
