"""Marking a script or a notebook in a process of its own, so that a crash costs one mark.

This is no sandbox: the file runs with all the rights of whoever marks it.
"""

from __future__ import annotations  # which `compile` hands on to a student's statements

import ast
import json
import linecache
import os
import pickle
import random
import re
import signal
import subprocess
import sys
import tempfile
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from importlib.util import decode_source
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from cvxsvm._base.errors import InputError, SolveError
from cvxsvm._base.text import visible
from cvxsvm._base.validation import as_positive
from cvxsvm.app.cli import flags, functions
from cvxsvm.homework.marking import Mark, judged, refused
from cvxsvm.homework.marking_calls import Solver, fit_of
from cvxsvm.homework.marking_problems import Task

# A line that only IPython reads: %magic, !command, x = !command, ?name or name?.
_MAGIC = r"(\s*)((\w+ *= *)?[%!?].*|[\w.]+\?+\s*)"

# A function with such a name is part of a solver, runs one, or is there to compare one with.
_HELPER = (
    r"(?i)plot|draw|show|test|check|eval|valid|compar|accura|predict|experiment|matrices"
    r"|baseline|reference|(loss|objective|score)$"
)

_NOT_REACHED = (
    "Its other statements ran past the --timeout, or ended Python, before its solver was called. "
    "Remove them, or raise the limit."
)

# How a module is listed. Parts of these two libraries are solvers, and other parts are not.
_LISTED = r"(sklearn|scipy)\.(?!base|utils)[a-z]\w+|(?!sklearn|scipy|numpy)\w+"


def task_of(options: Namespace) -> Task:
    """The task that the flags set, which are checked."""
    as_positive(options.timeout, "--timeout")
    if wrong := [name for name in options.forbid if not re.fullmatch(r"\w+(\.[a-z_]\w*)*", name)]:
        raise InputError(f"--forbid takes modules, such as sklearn.svm, and not {wrong[0]!r}.")
    own = options.task and functions.one_named_by(options.task)
    return Task(own, flags.kernel(options), options.hard, not options.no_bias, options.tolerance)


def mark_file(path: Path, options: Namespace) -> Mark:
    """The file's mark, with no counterexample but the one in its text."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        order, result = Path(folder, "order.pickle"), Path(folder, "result.pickle")
        order.write_bytes(pickle.dumps((path.resolve(), options, result)))
        with_no_result = _run(order, options.timeout)
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return pickle.loads(result.read_bytes())
    return with_no_result


def _run(order: Path, seconds: float) -> Mark:
    """Run the process, and give the mark that is due if it has left none."""
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),  # this very cvxsvm
        "PYTHONUTF8": "1",  # printing α must not fail on Windows
        "MPLBACKEND": "Agg",  # plt.show() must not wait for a window to be closed
    }
    # -P keeps a student's numpy.py from standing in for NumPy, and -B leaves the folder clean.
    with subprocess.Popen(
        [sys.executable, "-P", "-B", "-c", f"import {__name__} as s; s._main()", str(order)],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        try:
            assert process.stdout is not None
            if not process.stdout.readline():  # so that our own imports are not on the clock
                raise SolveError("Python could not start the marking. See its message above.")
            return refused(f"It ended Python with status {process.wait(seconds)}.", "crashed")
        except subprocess.TimeoutExpired:
            return refused(f"It ran for {seconds:g} seconds, which is the --timeout.", "timed_out")
        finally:
            if sys.platform != "win32":  # with any processes that it started
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.wait()  # after Ctrl-C, Popen would not wait for it to die


def _main() -> None:
    """What runs in that process."""
    path, options, result = pickle.loads(Path(sys.argv[1]).read_bytes())
    task = task_of(options)
    print("ready", flush=True)
    # What the file prints is no part of the table. A Windows console needs the new objects too.
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    for descriptor in (1, 2):
        os.dup2(sys.stdout.fileno(), descriptor)
    random.seed(0)  # so that the same file gets the same mark each time
    np.random.seed(0)  # noqa: NPY002
    os.chdir(path.parent)
    sys.argv, sys.path = [str(path)], [*sys.path, str(path.parent)]
    # joblib can send a function to its workers only if it is in __main__, or can be imported.
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = str(path)
    failures = []
    try:
        result.write_bytes(pickle.dumps(refused(_NOT_REACHED, "not_marked")))
        failures = _load(path, vars(module))
        result.unlink()
        found = _unless_a_module_is_missing(_marked(vars(module), task, options), failures)
    except Exception as error:  # the student's own were caught, so they may not be to blame
        found = refused(f"Marking it raised {error!r:.100}. Mark it by hand.", "not_marked")
    notes = *found.notes, *failures[:1]  # the later ones often follow from the first
    result.write_bytes(pickle.dumps(replace(found, counterexample=None, notes=notes)))


def _unless_a_module_is_missing(mark: Mark, failures: list[str]) -> Mark:
    """A solver may lack a name only because this machine lacks a library."""
    first_line = mark.explanation.partition("\n")[0].removeprefix("Failed. ")
    missing = re.findall(r"No module named ('.*?')", " ".join([first_line, *failures]))
    if not (missing and re.search("NameError|ModuleNotFoundError|has no solver", first_line)):
        return mark
    modules = " or ".join(dict.fromkeys(missing))
    return refused(f"{first_line} If it needs {modules}, install that.", "not_marked")


def _load(path: Path, names: dict[str, Any]) -> list[str]:
    """Run each statement by itself, but for the main guard, and list those that raise."""
    failures = []
    for cell, text in _cells(path).items():
        file = f"{path}{cell}"
        linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
        try:
            statements = _statements(text.split("\n"))
        except SyntaxError as error:
            failures.append(f"{cell}line {error.lineno} has a SyntaxError")
            continue
        for node in chain.from_iterable(map(_single_imports, statements)):
            try:
                if not (isinstance(node, ast.If) and "__name__" in ast.unparse(node.test)):
                    exec(compile(ast.Module([node], []), file, "exec"), names)
            except (Exception, SystemExit) as error:
                which = visible(f": {error}") if isinstance(error, ModuleNotFoundError) else ""
                failures.append(f"{cell}line {node.lineno} raised {type(error).__name__}{which}")
    return failures


def _single_imports(node: ast.stmt) -> list[ast.stmt]:
    """`import a, b` as two statements, so that b does not fail with a."""
    if not isinstance(node, ast.Import):
        return [node]
    return [ast.copy_location(ast.Import([name]), node) for name in node.names]


def _statements(lines: list[str]) -> list[ast.stmt]:
    """The code without IPython's own lines, which a script saved from a notebook has too."""
    while True:
        try:
            return ast.parse("\n".join(lines)).body
        except SyntaxError as error:
            i = (error.lineno or 1) - 1
            if not (magic := re.fullmatch(_MAGIC, lines[i])):
                raise
            if lines[i].endswith("\\") and lines[i + 1 :]:  # it goes on in the next line
                lines[i + 1] = f"{magic[1]}!{lines[i + 1]}"
            lines[i] = f"{magic[1]}pass"


def _cells(path: Path) -> dict[str, str]:
    """The code of each cell of a notebook, or of the whole script."""
    if path.suffix.lower() != ".ipynb":
        return {"": decode_source(path.read_bytes())}
    cells = enumerate(json.loads(path.read_bytes())["cells"], 1)
    return {f"cell {i}, ": "".join(c["source"]) for i, c in cells if c["cell_type"] == "code"}


def _marked(names: dict[str, Any], task: Task, options: Namespace) -> Mark:
    """The mark of the file's solver. A helper is never guessed to be that."""
    own = [name for name, item in names.items() if getattr(item, "__module__", "") == "__main__"]
    found = {name: names.get(name) for name in ([options.function] if options.function else own)}
    if not any(found.values()):
        return refused(f"It has no solver {options.function or 'solve'}(X, y, C).", "not_loaded")
    solvers = {
        name: Solver(item, task)
        for name, item in found.items()
        if (fit_of(item) if isinstance(item, type) else callable(item))
    }
    able = [name for name in solvers if solvers[name].takes_task and not re.search(_HELPER, name)]
    stated = [name for name in (options.function, "solve", "solver") if name in solvers][:1]
    chosen = _likeliest(solvers, stated, able)
    if len(chosen) == 1:
        solver = solvers[chosen[0]]
        mark = _watched(solver, task, options)
        if stated:
            return mark
        # A function that gives no answer may be a helper, unless nothing else could be the solver.
        alone = solver.is_plain and able == chosen and len(solvers) == len(found)
        if alone or solver.fit or not {"raised", "bad_answer"} & set(mark.causes):
            return replace(mark, notes=(f"marked {chosen[0]}", *mark.notes))
    return refused(f"It has {', '.join(found)}. Name its solver with --function.", "ambiguous")


def _likeliest(solvers: dict[str, Solver], stated: list[str], able: list[str]) -> list[str]:
    """The names that could be the solver's. A ``solve(P, q, G, h)`` need not be it."""
    plain = [name for name in solvers if solvers[name].is_plain]
    if stated:
        return stated if stated[0] in plain else stated + plain
    plain = [name for name in plain if name in able]
    if usual := {"fit", "train"} & set(plain):
        return [name for name in plain if name in usual or solvers[name].fit]
    return plain or able


def _watched(solver: Solver, task: Task, options: Namespace) -> Mark:
    """The mark, with the libraries whose Python code the student's own calls while it solves."""
    folder, calls = Path.cwd(), set()

    def record(frame: Any, *_: Any) -> None:
        if (caller := frame.f_back.f_code.co_filename) not in str(options.task):  # not the task
            calls.add((caller, frame.f_globals.get("__name__")))

    sys.settrace(record)
    found = judged(solver, task)
    sys.settrace(None)
    used = {f"{module}." for file, module in calls if Path(file).parent == folder}
    used |= {f"{base.__module__}." for base in getattr(solver.code, "__mro__", ())}
    if banned := [name for name in options.forbid if any(m.startswith(f"{name}.") for m in used)]:
        found = refused(f"It uses {' and '.join(banned)}, which is forbidden.", "forbidden")
    listed = {match[0] for module in used if (match := re.match(_LISTED, module))}
    libraries = sorted((listed & sys.modules.keys()) - sys.stdlib_module_names - {"__main__"})
    notes = [f"uses {', '.join(libraries)}"] if libraries else []
    return replace(found, notes=(*found.notes, *notes))
