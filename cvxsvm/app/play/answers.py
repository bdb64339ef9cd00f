"""From a question to all that is shown for it: the ``Answer`` of ``static/types.d.ts``."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from cvxsvm._base.errors import Error, NotSeparableError, inaccuracies
from cvxsvm._base.process import one_blas_thread
from cvxsvm._base.validation import as_matrix, as_positive
from cvxsvm.app.play import fits
from cvxsvm.app.play.geometry import Pane, factors
from cvxsvm.app.play.scene import Json, Scene
from cvxsvm.kernels.rank import SVD
from cvxsvm.models import SVM


@one_blas_thread()
def answer(scene: Scene, question: Json) -> Json:
    """The optimum, and any rival that was asked for. A failure is given as a ``sentence``."""
    view = as_matrix(question["view"], "The view", columns=2)
    A = np.eye(2) if scene.A is None else scene.A
    panes = [Pane(view, scene.X, np.eye(2))]
    if shape := question.get("features"):
        panes.append(Pane.of_features(scene.X, A, view, as_positive(shape, "The shape")))
    found: Json = {
        "panes": [{"view": pane.view, "points": pane.points} for pane in panes],
        "rank": SVD.of(A).rank,
        "basis": factors(A)[0] if shape else None,
    }
    try:
        svm = scene.svm()
        try:
            with inaccuracies() as warnings:
                best = fits.best(svm)
        except NotSeparableError as error:  # a line can still be placed, but SMO has no end
            found["witness"] = error.weights
            return found | _rival(svm, question | {"step": None}, panes[0])
        found |= {"optimum": _shown(best, panes[0]), "warning": " ".join(warnings)}
        with inaccuracies():  # their warnings would only repeat the optimum's
            if shape:  # the second pane draws an SVM that is solved on the features
                with suppress(Error):  # they are rounded, so that solve alone may fail
                    twin = fits.best(replace(scene, X=scene.X @ A.T, A=None).svm())
                    found["optimum"]["drawings"].append(panes[1].drawing(twin))
            found |= _rival(svm, question, panes[0])
    except Error as error:
        found["sentence"] = str(error)
    return found


def _shown(fit: fits.Fit, pane: Pane) -> Json:
    return {"numbers": fit.numbers(), "drawings": [pane.drawing(fit)]}


def _rival(svm: SVM, question: Json, pane: Pane) -> Json:
    """The user's line or the step of SMO, if one is asked for."""
    if (line := question.get("line")) is not None:
        fit, remark = fits.placed(svm, as_matrix(line, "The line", columns=2))
        return {"rival": _shown(fit, pane), "remark": remark}
    if (step := question.get("step")) is not None:
        fit, run = fits.stepped(svm, max(int(step), 0))
        return {"rival": _shown(fit, pane), "run": run}
    return {}
