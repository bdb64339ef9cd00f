"""One kind of exercise for a whole class, as files."""

from pathlib import Path

from cvxsvm._base.progress import track
from cvxsvm.homework import handouts
from cvxsvm.homework.exercises import exercise, sheet_of
from cvxsvm.homework.pages import Block, Picture
from cvxsvm.homework.problems import RECIPES
from cvxsvm.plot.graph_paper import GraphPaper
from cvxsvm.reference.optimum import optimum


def write(students: list[str], kind: str, folder: Path) -> Path:
    """Write sheets/ and keys/ in the folder, and return the index that says whose each file is."""
    for name in ("sheets", "keys"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    paper, files = GraphPaper(RECIPES[kind].reach), {}
    for student in track(students, f"Setting {kind}"):
        set_problem, stem = exercise(student, kind=kind), handouts.file_stem(student, kind)
        sheet, key = folder / "sheets" / f"{stem}.png", folder / "keys" / f"key-{stem}.png"
        paper.save(sheet, set_problem.svm)
        paper.save(key, set_problem.svm, optimum(set_problem.svm))
        _write_beside(sheet, student, sheet_of(set_problem), "The points")
        _write_beside(key, student, list(set_problem.key._page), "The optimum")
        files[student] = [f"{path.parent.name}/{path.stem}.md" for path in (sheet, key)]
    index = folder / f"{kind}-index.md"
    index.write_text(handouts.index(files), "utf-8", newline="\n")
    return index


def _write_beside(picture: Path, student: str, page: list[Block], description: str) -> None:
    page = [*page, Picture(picture.name, description)]
    for suffix, render in [(".md", handouts.as_markdown), (".tex", handouts.as_latex)]:
        picture.with_suffix(suffix).write_text(render(student, page), "utf-8", newline="\n")
