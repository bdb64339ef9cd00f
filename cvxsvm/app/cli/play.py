"""``cvxsvm play``."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from cvxsvm._base.errors import InputError
from cvxsvm.app.cli import flags, output

if TYPE_CHECKING:
    from cvxsvm.app.play.scene import Scene

SUMMARY = "drag points in a browser, and watch the certified optimum move"


def declare(parser: ArgumentParser) -> None:
    parser.set_defaults(tidies_up=True)  # Ctrl-C is its normal end, with status 0
    add = parser.add_argument
    add("file", type=Path, nargs="?", metavar="FILE", help="data with two features, to start from")
    add("--no-browser", action="store_true", help="only print the address")
    _declare_flags_of_the_file(parser)


def run(options: Namespace) -> bool:
    import threading
    import webbrowser

    from cvxsvm.app.play.server import Server

    own = _scene_of_the_file(options)
    with Server() as server, suppress(KeyboardInterrupt):
        output.write(f"The playground is at {server.address}\nPress Ctrl-C to stop it.")
        from cvxsvm.app.play.session import Session  # which takes a second

        server.reply = Session(own).reply
        if not options.no_browser:  # some browsers are waited for, and they wait for the page
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_forever()
    return True


def _declare_flags_of_the_file(parser: ArgumentParser) -> None:
    flags.declare_reading(parser)
    flags.declare_problem(parser, playground=True)


def _scene_of_the_file(options: Namespace) -> "dict[str, Scene]":
    if (options.model, options.nu, options.epsilon) != ("svm", None, None):
        raise InputError(
            "The playground shows the SVM alone. Leave out --model, --nu and --epsilon, or draw "
            "another model with cvxsvm solve --plot."
        )
    if options.file is None:
        _declare_flags_of_the_file(bare := ArgumentParser())
        for name, default in vars(bare.parse_args([])).items():
            if getattr(options, name) != default:
                raise InputError(f"--{name.replace('_', '-')} needs a FILE. Name one, or omit it.")
        return {}
    from cvxsvm.app.cli import problem
    from cvxsvm.app.play.scene import Scene

    stated = problem.read(options)
    scene, data, units = Scene.of(stated.svm), stated.data, stated.units
    columns = [f"{name} ({units})" if units else name for name in data.layout.columns]
    scene = replace(scene, classes=data.classes or scene.classes, columns=columns)
    return {options.file.name: scene}
