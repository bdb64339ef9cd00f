"""The playground: one front end, in ``static/``, served as a local page or as a notebook widget.

The front end sends its ``scene`` to a ``session``, and draws what comes back. ``server`` and
``widget`` only carry those messages.
"""

from __future__ import annotations

import importlib.util
from pathlib import Path
from typing import TYPE_CHECKING

from cvxsvm._base.errors import NotApplicableError

if TYPE_CHECKING:
    from cvxsvm.app.play.widget import Playground
    from cvxsvm.models import SVM


def playground(svm: SVM | None = None) -> Playground:
    """A notebook widget in which to drag points, and watch the certified optimum move.

    Show it as the last line of a cell. Its ``.svm`` is the problem as it now stands, with the
    labels that you gave. ``cvxsvm play`` shows the same in a browser, with no notebook.

    Args:
        svm: The problem to start from, with two features and up to 500 rows. It is not changed.
            The default is a built-in example.
    """
    from cvxsvm.app.play.session import Session

    session = Session.of(svm)
    if importlib.util.find_spec("anywidget") is None:
        raise NotApplicableError(
            "The widget needs anywidget, which is cvxsvm's extra [widget]. Run %pip install "
            "anywidget and reload the notebook's page, or run `cvxsvm play` in a terminal."
        )
    from cvxsvm.app.play.widget import Playground

    return Playground(session)


def front_end() -> dict[str, str]:
    """The text of each file of the front end, by name."""
    files = sorted(Path(__file__).with_name("static").glob("[a-z]*.*"))
    return {file.name: file.read_text("utf-8") for file in files}
