"""``solve --plot``."""

import io
from pathlib import Path

from cvxsvm._base.errors import InputError
from cvxsvm._base.writing import write_whole
from cvxsvm.app.cli.problem import Problem
from cvxsvm.models import SVR
from cvxsvm.models.base import Classifier
from cvxsvm.models.solution import Solution

_REMEDY = "Give --plot a name that ends in .png, .pdf or .svg."


def check_format(path: Path) -> None:
    from matplotlib.backend_bases import FigureCanvasBase

    if path.suffix.lower()[1:] not in FigureCanvasBase.get_supported_filetypes():
        raise InputError(f"{path} names no format of picture. {_REMEDY}")


def draw(path: Path, stated: Problem, solution: Solution) -> None:
    from matplotlib.figure import Figure

    from cvxsvm import plot

    figure, data = Figure(figsize=(8, 6), layout="constrained"), stated.data
    names = [f"{name} ({stated.units})" if stated.units else name for name in data.layout.columns]
    classes = data.classes if isinstance(stated.svm, Classifier) else None
    ax = figure.subplots()
    plot.boundary(stated.svm, solution, ax=ax, feature_names=names, class_names=classes)
    if isinstance(stated.svm, SVR) and data.layout.label_name:
        ax.yaxis.label.set_text(data.layout.label_name)
    picture = io.BytesIO()
    try:
        figure.savefig(picture, format=path.suffix.lower()[1:], dpi=150, bbox_inches="tight")
    except Exception as error:  # a backend may need LaTeX or a codec, and each fails its own way
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{path} cannot be drawn here ({cause}). {_REMEDY}") from None
    write_whole(path, picture.getvalue(), "plot")
