"""A student's page as a file of its own. Whatever an id holds, it stays text."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping, Sequence

from cvxsvm._base.text import visible
from cvxsvm.homework import pages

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


def as_markdown(student: str, page: Sequence[pages.Block]) -> str:
    return f"Student: {_code_span(student)}\n\n{pages.as_markdown(page)}"


def as_latex(student: str, page: Sequence[pages.Block]) -> str:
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
