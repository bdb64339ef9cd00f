"""Python's side of one playground. It answers each message of the front end with one reply."""

import base64
import re
import shlex
import tempfile
import threading
from argparse import ArgumentError, ArgumentParser
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import numpy as np

from cvxsvm._base import limits
from cvxsvm._base.errors import Error, InputError
from cvxsvm._base.validation import as_positive
from cvxsvm._base.writing import plain
from cvxsvm.app.play import exports
from cvxsvm.app.play.answers import answer
from cvxsvm.app.play.scene import Json, Scene, presets
from cvxsvm.models.solution import inaccuracies
from cvxsvm.models.svm import SVM
from cvxsvm.reference.path.full import full_path

# Of what a browser keeps across a reload. A change to a scene's JSON needs a new one.
VERSION = 1
# In seconds, how long a reply waits for its job. A drag must never queue long behind the path.
_PATIENCE = {"solve": 0.5, "path": 0.02}


class Session:
    """The scenes to start from, and the one that the user has made of them.

    Args:
        own: The user's scene and its title, to open on.
        given: The SVM behind it, which has what JSON cannot carry: labels, and any other kernel.
    """

    def __init__(self, own: dict[str, Scene] | None = None, given: SVM | None = None) -> None:
        self._scenes, self._given = (own or {}) | presets(), given
        self._first = self._scene = next(iter(self._scenes.values()))
        self._jobs = Jobs()

    @classmethod
    def of(cls, svm: SVM | None) -> Self:
        return cls() if svm is None else cls({"Your problem": Scene.of(svm)}, svm)

    @property
    def svm(self) -> SVM:
        """The current problem, with the user's labels and names of columns."""
        scene, given = self._scene, self._given
        if given is not None and scene.to_json() == self._first.to_json():
            return given
        svm = scene.svm()
        svm = svm.replace(y=self._labels(scene)[(svm.y > 0).astype(int)])
        if given is not None and given._samples.names == tuple(scene.columns):
            import pandas as pd

            svm = svm.replace(X=pd.DataFrame(scene.X, columns=scene.columns))
        return svm

    def reply(self, message: Json) -> Json:
        """The reply, as JSON. A failure is a ``sentence``, and unfinished work is ``waiting``."""
        try:
            return plain(self._reply(message))
        except TimeoutError:
            return {"waiting": True}
        except Error as error:
            return {"sentence": str(error)}
        except Exception as error:  # as from a user's kernel; the front end must hear something
            return {"sentence": f"Python failed with {error!r}. Undo, or try something else."}

    def _reply(self, message: Json) -> Json:
        match message["ask"]:
            case "open":
                return self._opening(message.get("kept"))
            case "read":
                return _read(message)
            case "keep":
                self._scene = self._from_json(message["scene"])
                return {}
            case "python":
                scene = self._from_json(message["scene"])
                scene.svm()  # which says if there is nothing to solve
                return {"text": exports.as_python(scene, self._labels(scene).tolist())}
            case "solve" | "path" as ask:
                scene, work = self._from_json(message["scene"]), answer if ask == "solve" else _path
                job = self._jobs.start(message.get("asker"), message, lambda: work(scene, message))
                return job.result(_PATIENCE[ask])
        raise InputError(f"The playground cannot answer {message['ask']!r}. Reload the page.")

    def _opening(self, kept: Any) -> Json:
        """What to show first. A kept scene is passed over if damaged, or of another version."""
        scene = self._scene
        with suppress(LookupError, TypeError, ValueError):
            scene = self._from_json(kept["scene"]) if kept["version"] == VERSION else scene
        own = self._first.kernel if self._first.to_json()["kernel"]["name"] == "given" else None
        return {
            "version": VERSION,
            "scene": scene.to_json(),
            "presets": [{"title": t, "scene": s.to_json()} for t, s in self._scenes.items()],
            "givenKernel": None if own is None else getattr(own, "__name__", repr(own)),
            "mostPoints": limits.PLAYGROUND.most,
            "mostBytes": limits.PLAYGROUND_FILE.most,
        }

    def _from_json(self, sent: Json) -> Scene:
        return Scene.from_json(sent, self._first.kernel)

    def _labels(self, scene: Scene) -> np.ndarray:
        """Labels for y = −1 and +1. An SVM sorts them, so names that would swap cannot serve."""
        if self._given is not None and scene.classes == self._first.classes:
            return self._given.classes
        return np.array(scene.classes if scene.classes[0] < scene.classes[1] else (-1, 1))


class _Job(threading.Thread):
    """``progress.step`` ends it once it is ``abandoned``."""

    def __init__(self, question: Any, work: Callable[[], Any]) -> None:
        super().__init__(daemon=True)
        self.question, self.work, self.abandoned = question, work, False
        self.outcome: Future[Any] = Future()

    def run(self) -> None:
        try:
            self.outcome.set_result(self.work())
        except KeyboardInterrupt:
            self.outcome.cancel()
        except BaseException as error:
            self.outcome.set_exception(error)


class Jobs:
    """One job for each asker, which is a tab or a view of a widget.

    A hard margin under a kernel can take half a minute. So the work runs in a thread, and the
    front end asks again until it is done, or asks for something else.
    """

    def __init__(self) -> None:
        self._latest: dict[Any, _Job] = {}
        self._lock = threading.Lock()

    def start(self, asker: Any, question: Any, work: Callable[[], Any]) -> Future[Any]:
        """The outcome of ``work()``, which is not begun again if the question is the same."""
        with self._lock:
            job = self._latest.get(asker)
            if job is None or job.question != question:
                if job is not None:
                    job.abandoned = True
                job = self._latest[asker] = _Job(question, work)
                job.start()
            return job.outcome


def _path(scene: Scene, question: Json) -> Json:
    with inaccuracies() as warnings:
        path = full_path(scene.svm(), max_C=as_positive(question["most"], "C"))
    return {"sentence": warnings[0]} if warnings else {"breakpoints": path.breakpoints}


def _read(message: Json) -> Json:
    """A file's scene, read as the command would. A wider file gives its ``columns`` to pick."""
    from cvxsvm.app.cli import flags
    from cvxsvm.app.files import training

    name, data = message["name"], base64.b64decode(message["base64"])
    limits.PLAYGROUND_FILE.check(len(data), name)
    flags.declare_reading(parser := ArgumentParser(add_help=False, allow_abbrev=False))
    parser.exit_on_error = False
    try:
        options, unknown = parser.parse_known_args(shlex.split(message.get("flags", "")))
    except (ArgumentError, ValueError) as error:
        raise InputError(f"These flags cannot be read: {error}.") from None
    if unknown:
        raise InputError(f"{unknown[0]} is not a flag for reading a file. Leave it out.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "opened" + "".join(re.findall(r"\.\w{1,8}", name)[-2:]))
        path.write_bytes(data)
        try:
            read = training.read(path, flags.reading(options))
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
    limits.PLAYGROUND.check(read.X.shape[0], "The playground")
    columns, picked = read.layout.columns, message.get("picked")
    if len(columns) > 2 and not picked:
        return {"columns": columns}
    scene = Scene.of_file(SVM(read.X[:, picked or slice(None)], read.y), read).to_json()
    scene["columns"] = [columns[j] for j in picked or (0, 1)]
    return {"scene": scene, "notes": read.account[3:]}
