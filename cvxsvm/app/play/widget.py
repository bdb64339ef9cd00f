"""The playground as a notebook widget."""

from typing import Any

import anywidget
import traitlets

from cvxsvm.app.play import front_end
from cvxsvm.app.play.session import Session
from cvxsvm.models import SVM


class Playground(anywidget.AnyWidget):
    """What ``cvxsvm.playground`` returns."""

    # anywidget takes one module. That one is given the others as text, and imports them.
    _esm = front_end()["widget.js"]
    _files = traitlets.Dict(front_end()).tag(sync=True)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.on_msg(self._answer)

    @property
    def svm(self) -> SVM:
        """The problem as it now stands. With one class or no points, this raises ``InputError``."""
        return self._session.svm

    def _answer(self, _: Any, content: dict[str, Any], __: Any) -> None:
        """Every view of the widget hears the reply, and so learns of a scene that another kept."""
        message = content["message"]
        kept = message["scene"] if message["ask"] == "keep" else None
        self.send({"id": content["id"], "reply": self._session.reply(message), "kept": kept})
