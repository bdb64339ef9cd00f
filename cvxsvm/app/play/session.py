"""Python's side of one playground. It answers each message of the front end with one reply."""

import base64
import re
import shlex
import tempfile
import threading
from argparse import ArgumentError, ArgumentParser
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from cvxsvm._base import limits
from cvxsvm._base.errors import Error, InputError, inaccuracies
from cvxsvm._base.validation import as_positive
from cvxsvm._base.writing import plain
from cvxsvm.app.play import exports
from cvxsvm.app.play.answers import answer
from cvxsvm.app.play.scene import Json, Scene, presets
from cvxsvm.models import SVM
from cvxsvm.reference.path.full import full_path

# The version of the scene that a browser keeps across a reload. Raise it if that JSON changes.
VERSION = 1
# How many seconds a reply waits for its job. The path gets little, as a drag queues behind it.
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
        self._jobs: dict[str, Job] = {}  # the latest of each tab, or view of a widget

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
        match message:
            case {"ask": "solve" | "path" as ask}:
                job = self._jobs.get(asker := str(message.get("asker")))
                if job is None or job.message != message:
                    if job is not None:
                        job.abandoned = True
                    job = self._jobs[asker] = Job(self._finished_reply, message)
                job.join(_PATIENCE[ask])
                return job.reply
        return self._finished_reply(message)

    def _finished_reply(self, message: Json) -> Json:
        try:
            return plain(self._reply(message))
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
                scene.svm()  # raises if there is nothing to solve
                return {"text": exports.as_python(scene, self._labels(scene).tolist())}
            case "solve":
                return answer(self._from_json(message["scene"]), message)
            case "path":
                return _path(self._from_json(message["scene"]), message)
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
        """Labels for y = −1 and +1. An SVM sorts its labels, so names out of order become ±1."""
        if self._given is not None and scene.classes == self._first.classes:
            return self._given.classes
        return np.array(scene.classes if scene.classes[0] < scene.classes[1] else (-1, 1))


class Job(threading.Thread):
    """A reply that is worked out in a thread, as a hard margin can take half a minute.

    The front end repeats its message until the reply is ready. If it asks for something else, the
    job is ``abandoned``, and ``progress.step`` interrupts it.
    """

    def __init__(self, work: Callable[[Json], Json], message: Json) -> None:
        super().__init__(daemon=True)
        self.work, self.message, self.abandoned = work, message, False
        self.reply: Json = {"waiting": True}
        self.start()

    def run(self) -> None:
        with suppress(KeyboardInterrupt):
            self.reply = self.work(self.message)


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
    parser = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    flags.declare_reading(parser)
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
    scene = Scene.of(SVM(read.X[:, picked or slice(None)], read.y))
    names = [columns[j] for j in picked or (0, 1)]
    scene = replace(scene, classes=read.classes or scene.classes, columns=names)
    account = [line for line in read.account if not line.startswith("Features")]  # the axes say so
    return {"scene": scene.to_json(), "account": "\n".join(account).replace(str(path), name)}
