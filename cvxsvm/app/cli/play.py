"""``cvxsvm play``."""

import threading
import webbrowser
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from cvxsvm._base.errors import InputError
from cvxsvm.app.cli import flags, output
from cvxsvm.app.play.server import Server

if TYPE_CHECKING:
    from cvxsvm.app.play.scene import Scene


def run(options: Namespace) -> bool:
    own = _scene_of_the_file(options)
    with Server() as server, suppress(KeyboardInterrupt):
        output.write(f"The playground is at {server.address}\nPress Ctrl-C to stop it.")
        from cvxsvm.app.play.session import Session  # which takes a second

        server.reply = Session(own).reply
        if not options.no_browser:  # some browsers are waited for, and they wait for the page
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_forever()
    return True


def _scene_of_the_file(options: Namespace) -> "dict[str, Scene]":
    if (options.model, options.nu, options.epsilon) != ("svm", None, None):
        raise InputError(
            "The playground shows the SVM alone. Leave out --model, --nu and --epsilon, or draw "
            "another model with cvxsvm solve --plot."
        )
    if options.file is None:
        for name, default in vars(flags.parser().parse_args(["play"])).items():
            if getattr(options, name) != default and name != "no_browser":
                raise InputError(f"--{name.replace('_', '-')} needs a FILE. Name one, or omit it.")
        return {}
    from cvxsvm.app.cli import problem
    from cvxsvm.app.play.scene import Scene

    stated = problem.read(options)
    scene, data, units = Scene.of(stated.svm), stated.data, stated.units
    columns = [f"{name} ({units})" if units else name for name in data.layout.columns]
    scene = replace(scene, classes=data.classes or scene.classes, columns=columns)
    return {options.file.name: scene}
