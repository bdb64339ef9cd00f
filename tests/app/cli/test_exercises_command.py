"""``cvxsvm exercises``, on rosters as people save them."""

import csv
import hashlib
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread
from openpyxl import Workbook

from cvxsvm import optimum
from cvxsvm.app.cli import flags, main
from cvxsvm.homework import exercise, handouts
from cvxsvm.homework.problems import LIMITS

IDS = ["007", "7", "NA", "Ann Lee"]
TABLE = "Name,Student ID\nBond,007\nSeven,7\nNa,NA\nLee,Ann Lee\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(roster, *flags):
        Path("roster.csv").write_bytes(roster if isinstance(roster, bytes) else roster.encode())
        return main(["exercises", "roster.csv", *flags]), *capsys.readouterr()

    return run


@pytest.fixture
def students(monkeypatch):
    """The ids that sheets were asked for. Drawing is slow, and the reader is what is tested."""
    asked = []
    monkeypatch.setattr(handouts, "write", lambda ids, *_: asked.extend(ids))
    return asked


def test_sheets_and_keys_go_to_separate_files(run):
    status, out, _ = run("id\nada\nAda\n", "--kind", "soft", "--out", "week 3", "--no-secret")
    assert status == 0
    assert "Read 2 id(s): 'ada', 'Ada'" in out
    folder = Path("week 3")
    assert len({path.name.casefold() for path in folder.glob("*/*-*")}) == 12
    listed = re.findall(
        r"^- `(\w+)`: .*?\((.*?)\).*\((.*?)\)", (folder / "soft-index.md").read_text(), re.M
    )
    assert [student for student, *_ in listed] == ["ada", "Ada"]
    for student, *names in listed:
        set_problem = exercise(student, kind="soft")
        sheet, key = ((folder / name).read_text("utf-8") for name in names)
        assert all(f"({u:g}, {v:g})" in sheet for u, v in set_problem.svm.X)
        assert set_problem.key.to_markdown() in key
        assert not re.search(r"\d/\d|key|Worked", sheet)
        for path in (folder / name for name in names):
            (picture,) = re.findall(r"!\[.*\]\((.*)\)", path.read_text("utf-8"))
            assert f"{{{picture}}}" in path.with_suffix(".tex").read_text("utf-8")
            assert imread(path.parent / picture).std() > 0


def test_a_picture_keeps_nothing_of_the_key_drawn_before_it(run):
    run("bo\n", "--out", "alone", "--secret", "s")
    run("ada\nbo\n", "--out", "second", "--secret", "s")
    for name in ["sheets/hard-bo.png", "keys/key-hard-bo.png"]:
        assert np.array_equal(imread(f"alone/{name}"), imread(f"second/{name}"))
    sheet, key = imread("second/sheets/hard-bo.png"), imread("second/keys/key-hard-bo.png")
    assert np.mean(np.ptp(sheet[..., :3], axis=2) > 0) < 0.01  # only the markers have a colour
    assert np.mean(np.ptp(key[..., :3], axis=2) > 0) > 0.5  # each side is tinted


def test_with_no_secret_a_sheet_is_the_first_releases_byte_for_byte(run):
    assert run("ada\n", "--kind", "soft", "--no-secret")[0] == 0
    md, tex = (Path(f"exercises/sheets/soft-ada.{end}").read_bytes() for end in ("md", "tex"))
    assert hashlib.sha256(md + tex).hexdigest().startswith("678398d218613b09")


def test_a_secret_is_made_and_kept_with_the_keys(run):
    assert run("ada\n", "--kind", "soft")[0] == 0
    secret = Path("exercises/keys/secret.txt").read_text().strip()
    made, sheet = exercise("ada", kind="soft", secret=secret), Path("exercises/sheets/soft-ada.md")
    assert made._repr_markdown_() in (first := sheet.read_text("utf-8"))
    assert made.question != exercise("ada", kind="soft").question
    assert not any(secret.encode() in path.read_bytes() for path in sheet.parent.iterdir())

    with open("exercises/keys/answers.csv", encoding="utf-8-sig") as table:
        (row,) = csv.DictReader(table)
    best = optimum(made.svm)
    found = [*eval(row["w"]), float(row["b"]), float(row["margin"])]
    assert found == pytest.approx([*best.w, best.b, best.margin], abs=1e-5)
    assert row["support_vectors"].split() == [f"x{i + 1}" for i in np.flatnonzero(best.alpha)]

    assert run("ada\n", "--kind", "soft")[0] == 0  # as for a student who joins late
    assert sheet.read_text("utf-8") == first


@pytest.mark.parametrize(
    ("kept", "flags", "remedy"),
    [
        (None, [], "pass --no-secret"),
        ("one", ["--no-secret"], "leave out"),
        ("one", ["--secret", "two"], "another --out"),
    ],
)
def test_the_keys_to_issued_sheets_are_not_replaced(run, students, kept, flags, remedy):
    (keys := Path("exercises/keys")).mkdir(parents=True)
    (keys / "key-hard-ada.md").touch()
    if kept:
        (keys / "secret.txt").write_text(kept)
    status, _, err = run("ada\n", *flags)
    assert (status, students) == (2, [])
    assert remedy in err
    assert [path.read_text() for path in keys.glob("secret.txt")] == [kept] * bool(kept)


def test_each_new_folder_has_its_own_secret(run, students):
    assert [run("ada\n", "--out", out)[0] for out in "ab"] == [0, 0]
    assert Path("a/keys/secret.txt").read_text() != Path("b/keys/secret.txt").read_text()


@pytest.mark.parametrize(
    ("roster", "ids"),
    [
        (
            "Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (88)\n,,,,,Manual Posting\n"
            '    Points Possible,,,,,10.00\n"Bond, J",51,007,jb,A,\n"Student, Test",52,,9f,A,\n',
            ["007"],
        ),
        ("First name,Last name,ID number,Email address\nJ,Bond,007,j@example.org\n", ["007"]),
        (
            "First name,Last name,ID number,Email address\nJ,Bond,,j@example.org\n",
            ["j@example.org"],
        ),
        (
            "Name,SID,Email,Role\nM,,m@example.org,Instructor\nBond,007,j@example.org,Student\n",
            ["007"],
        ),
        ("TA\nReader\n", ["TA", "Reader"]),
        ('Student,ID,SIS User ID,SIS Login ID\n"Bond, J",51,,jb\n', ["jb"]),
    ],
    ids=["Canvas", "Moodle", "Moodle with no numbers", "Gradescope", "no roles", "logins"],
)
def test_a_registers_export_is_read_as_it_is(run, students, roster, ids):
    assert run(roster)[0] == 0
    assert students == ids


def test_the_command_offers_every_kind():
    assert tuple(LIMITS) == flags.KINDS


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_every_kind_compiles(run):
    assert run("Zoë_1%\n", *(f"--kind={kind}" for kind in flags.KINDS))[0] == 0
    for name in ("all-sheets", "all-keys"):
        command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", name]
        subprocess.run(command, cwd="exercises", check=True, capture_output=True)
    assert "(4 pages" in Path("exercises/all-sheets.log").read_text("latin-1").replace("\n", "")
    pages = list(Path("exercises").glob("*/*.tex"))
    assert len(pages) == 8
    for page in pages:
        command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", page.name]
        subprocess.run(command, cwd=page.parent, check=True, capture_output=True)
        log = page.with_suffix(".log").read_text("latin-1")
        assert "Overfull" not in log
        assert page.parent.name == "keys" or "(1 page" in log.replace("\n", "")


@pytest.mark.parametrize(
    ("roster", "flags"),
    [
        ("007\n7\nNA\nAnn Lee", []),
        ("\ufeffID\r\n007 \r\n\r\n7\r\nNA\r\n\xa0Ann Lee\r\n", []),
        ('"Username"\r"007"\r"7"\r"NA"\r"Ann Lee"\r', []),
        ("id,,\n007,,\n,,\n7,,\nNA,,\nAnn Lee,,\n", []),
        ("id,note\n007\n7\nNA\nAnn Lee\n", []),
        (TABLE, []),
        (f"```csv\n{TABLE}```\n", []),
        (TABLE.replace(",", "\t"), []),
        (TABLE.replace(",", " , "), []),
        (TABLE.replace(",", ";").replace("Bond", "Bond, James"), []),
        (TABLE.replace("Bond", '"Bond,\nJames"'), []),
        ("sep=;\n" + TABLE.replace(",", ";"), []),
        ("Optimisation\nAutumn term,\n\n" + TABLE, []),
        (TABLE.replace("Student ID", "Kennung"), ["--column", "kennung"]),
        (TABLE.replace("Name", "SIS User ID"), ["--column", "2"]),
        (TABLE.split("\n", 1)[1], ["--column", "2"]),
        ("Kennung\n007\n7\nNA\nAnn Lee\n", ["--header"]),
        ("Our class\nid\n007\n7\nNA\nAnn Lee\n", ["--skip-rows", "1"]),
        (TABLE.encode("utf-16"), ["--encoding", "utf-16"]),
    ],
)
def test_ids_are_read_as_text(run, students, roster, flags):
    assert run(roster, *flags)[0] == 0
    assert students == IDS


def test_a_workbook_is_a_roster(run, students):
    book = Workbook()
    for row in [["Our class"], [], ["Name", "ID"], ["Bond, J", "007"], ["Seven", 7]]:
        book.active.append(row)
    book.save("roster.xlsx")
    assert main(["exercises", "roster.xlsx"]) == 0
    assert students == ["007", "7"]


def test_a_line_with_a_comma_can_be_one_id(run, students):
    assert run("Lee, Ann\nRoy, Bo\n", "--separator", r"\t")[0] == 0
    assert students == ["Lee, Ann", "Roy, Bo"]


def test_an_id_cannot_steer_the_terminal(run, students):
    _, out, _ = run("\x1b[2J[bold]x\n")
    assert r"'\x1b[2J[bold]x'" in out


@pytest.mark.parametrize(
    ("roster", "flags", "parts"),
    [
        ("\n \n", [], ["no rows"]),
        ("id\n", [], ["only a header"]),
        ("a\nb\n\na \n", [], ["row 4", "'a' is in row 1 too"]),
        ("Jos\u00e9\nJose\u0301\n", [], ["row 2", "row 1 too"]),
        (TABLE + "Total: 4,\n", [], ["row 6", "no id"]),
        (TABLE + TABLE, [], ["row 6", "header is repeated"]),
        (TABLE.replace("Name", "SIS User ID"), [], ["--column", "1 ('SIS User ID')"]),
        (TABLE, ["--column", "Email"], ["no 'Email'", "2 ('Student ID')"]),
        ("Lee, Ann\nRoy, Bo\n", [], ["--column", "--separator"]),
        ("name\nLee, Ann\nRoy, Bo\n", [], ["row 2", "more cells than the header"]),
        ("Ann\nBo\nSid\nZoe\n", [], ["row 3", "--skip-rows 2", "--no-header"]),
        ("id\n1.23457E+11\n", [], ["row 2", "saved as a number"]),
        ('id,name\n1,"Ann\n2,Bo\n', [], ["quotation marks"]),
        ('a\n"b\nc"\n', [], ["row 2", "several lines"]),
        ("José\n".encode("cp1252"), [], ["--encoding"]),
        ("a\n", ["--separator", "::"], ["one character"]),
        ("a\n", ["--skip-rows", "-1"], ["0 or more"]),
    ],
)
def test_a_doubtful_roster_is_refused_before_anything_is_written(run, roster, flags, parts):
    status, _, err = run(roster, *flags)
    assert status == 2
    assert all(part in err for part in parts), err
    assert not Path("exercises").exists()
