"""An id stays text in Markdown, in LaTeX and in file names."""

import re
import shutil
import subprocess
import unicodedata

import pytest
from common import cancer
from markdown_it import MarkdownIt

from cvxsvm import SVM
from cvxsvm.homework import answer_key, handouts
from cvxsvm.homework.exercises import as_id
from cvxsvm.kernels import RBF

AWKWARD = [
    *["ada", "Ada", "ADA", "a da", "a-da", "a_da", "a.da", "ada.", "../ada", "a/b", r"a\b", "-rf"],
    *["con", "NUL", "José", "Jose", "STRASSE", "straße", "李雷", "王芳", "x" * 300, "x" * 301],
    *[r"\input{x}", "100%_$#&~^{}", "<b>x</b>", "[a](b)", "*a*|", "`a``", 'O\'Neil--"x",,<<'],
]
needs_tex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX and Poppler"
)


def compiled(folder, source, engine="pdflatex"):
    """The text of the PDF, and the log."""
    (folder / "page.tex").write_text(source, "utf-8")
    command = [engine, "-halt-on-error", "-interaction=batchmode", "-no-shell-escape", "page.tex"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    text = subprocess.check_output(["pdftotext", "page.pdf", "-"], cwd=folder, encoding="utf-8")
    return unicodedata.normalize("NFC", text), (folder / "page.log").read_text("latin-1")


def test_no_two_ids_share_a_file_and_none_leaves_its_folder():
    stems = [handouts.file_stem(as_id(student), "hard") for student in AWKWARD]
    assert len({stem.casefold() for stem in stems}) == len(AWKWARD)
    assert all(re.fullmatch(r"hard-[\w+-]{1,60}", stem, re.ASCII) for stem in stems)
    assert stems[0] == "hard-ada"
    assert handouts.file_stem(stems[1].removeprefix("hard-"), "hard") != stems[1]


@pytest.mark.parametrize("student", AWKWARD)
def test_markdown_shows_an_id_as_it_is(student):
    for page in [
        handouts.as_markdown(student, []),
        handouts.index([student], "hard").partition(": [")[0],
    ]:
        (line,) = (token for token in MarkdownIt().parse(page) if token.type == "inline")
        shown = [(token.type, token.content) for token in line.children if token.type != "text"]
        assert shown == [("code_inline", student)]


def test_latex_gets_no_command_from_an_id():
    line = handouts.as_latex(("\\def%$é\x1b\n", [])).split("Student: ")[1].split("\n")[0]
    slash = r"\textbackslash{}"
    assert line == rf"\texttt{{{slash}def\%\$\letter{{é}}{{00E9}}{slash}x1b{slash}n}}"


@needs_tex
@pytest.mark.slow
@pytest.mark.parametrize("engine", ["pdflatex", "xelatex", "lualatex"])
def test_tex_prints_an_id_as_it_is(tmp_path, engine):
    if not shutil.which(engine):
        pytest.skip(f"needs {engine}")
    students = [student for student in AWKWARD if len(student) < 40]
    text, _ = compiled(tmp_path, handouts.as_latex((" ".join(students), [])), engine)
    for student in students:
        assert re.sub(r"[李雷王芳]", lambda c: f"[U+{ord(c[0]):X}]", student) in " ".join(
            text.split()
        )


@needs_tex
@pytest.mark.slow
def test_a_key_compiles_with_no_package_and_stays_on_the_page(tmp_path):
    X, y = cancer(standardised=False)
    X, y = X[::8, :3], y[::8]
    problems = [
        SVM(X, y, sample_weight=[0.5, 1, 0] * 24, A=[[1, 2, 0], [0, 1e-3, 1]]),
        SVM(X, y, kernel=RBF(0.01), C=1e9, bias=False),
        SVM([[0], [0]], [-1, 1]),
    ]
    body = "\n".join(answer_key(svm).to_latex() for svm in problems)
    text, log = compiled(
        tmp_path, rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    )
    assert text.count("Answer key") == 3
    assert not re.findall(r"Overfull \\[hv]box \(\d\d+|Missing character", log)
