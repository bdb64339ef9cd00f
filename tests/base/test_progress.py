"""Long work shows its progress."""

import contextlib
import io

import pytest
from common import BASE

import cvxsvm
from cvxsvm._base import progress
from cvxsvm.kernels import RBF


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def drawn(monkeypatch):
    """What some work draws on a stream, with no wait before the first drawing."""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "_PATIENCE", 0)

    def drawn(work, stream):
        with contextlib.redirect_stderr(stream):
            work()
        return stream.getvalue()

    return drawn


@pytest.mark.parametrize(
    ("work", "parts"),
    [
        (lambda: cvxsvm.optimum(BASE.replace(C=2)), ["Solving", "step 1"]),
        (lambda: cvxsvm.exact(BASE), ["Proving in fractions"]),
        (lambda: cvxsvm.path(BASE, [1, 2, 3]), ["Following the path", "0/3"]),
        (lambda: cvxsvm.full_path(BASE), ["Following the path", "step "]),
        (lambda: cvxsvm.dual(BASE.replace(kernel=RBF(0.3))), ["Forming the Gram matrix"]),
    ],
)
def test_progress_is_drawn_on_a_terminal_and_then_erased(drawn, work, parts):
    text = drawn(work, Terminal())
    assert all(part in text for part in parts)
    assert text.endswith("\x1b[2K")
    assert "\x1b[?25l" not in text  # the cursor stays
    assert drawn(work, io.StringIO()) == ""


def test_only_the_outermost_task_is_drawn(drawn):
    assert "Solving" not in drawn(lambda: cvxsvm.path(BASE, [1, 2, 3]), Terminal())


def test_quick_work_draws_nothing(drawn, monkeypatch):
    monkeypatch.setattr(progress, "_PATIENCE", 60)
    assert drawn(lambda: cvxsvm.optimum(BASE.replace(C=3)), Terminal()) == ""
