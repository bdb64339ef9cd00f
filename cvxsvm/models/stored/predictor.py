"""A trained model that is saved, loaded and applied without its training data."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cvxsvm._base.errors import InputError, NotApplicableError, warn_inaccurate
from cvxsvm._base.text import Printable
from cvxsvm._base.validation import as_path, as_table, as_vector, frozen, require
from cvxsvm.kernels.algebra import RBF, Linear, diagonal
from cvxsvm.kernels.linear_maps import Identity
from cvxsvm.models.solution import Expansion, Rule, Solution, predictions
from cvxsvm.models.stored import file_format
from cvxsvm.models.stored.columns import Layout, Scaling


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Predictor(Printable):
    """A model from ``load_model``. It takes rows in the units of the training file.

    Attributes:
        classes: The two labels. A positive score means the second. They are −1 and 1 for
            ``OneClass``, and None for ``SVR``.
    """

    classes: np.ndarray | None
    _rule: Rule
    _scaling: Scaling | None
    _layout: Layout
    _certified: bool
    _threshold: float = 0.0

    @property
    def columns(self) -> tuple[str, ...]:
        """The features, in order."""
        return tuple(self._layout.columns)

    def decision_function(self, X: Any) -> np.ndarray:
        """The score of each row. If the features had names, a data frame is matched by them."""
        names = self.columns if self._layout.named else None
        if names and set(names) < set(getattr(X, "columns", ())):
            X = X[list(dict.fromkeys(names))]  # it may still hold the ids and the labels
        gram = isinstance(getattr(self._rule, "kernel", None), str)
        X = as_table(X, "X", columns=len(self.columns), names=names, gram=gram)
        return self._rule(self._scaling(X) if self._scaling else X)

    def predict(self, X: Any) -> np.ndarray:
        """What the solution's own ``predict`` gives."""
        return predicted(self, self.decision_function(X))

    def __repr__(self) -> str:
        what = "regression" if self.classes is None else f"classes={self.classes.tolist()}"
        return f"Predictor({len(self.columns)} features, {what})"


def save_model(
    solution: Solution, path: str | os.PathLike[str], *, centre: Any = None, scale: Any = None
) -> None:
    """Write the solution's decision rule as versioned JSON, whole or not at all.

    If the SVM was stated on (X − centre)/scale, pass those two, with an entry for each column.
    The saved model then takes rows of X.

    Raises:
        InputError: If another kind of file has that name. An earlier model is replaced.
        NotApplicableError: If the kernel is a function of your own, as the file holds no code.
    """
    require(solution, Solution, "Expected cvxsvm.optimum(svm)")
    d, names = solution._n_inputs, solution._names
    numbers = list(range(1, d + 1))
    columns = list(names or (f"column {j}" for j in numbers))
    layout = Layout(columns=columns, named=names is not None, features=numbers)
    scaling = _as_scaling(d, centre, scale)
    save(of_file(solution, solution._classes, layout, scaling), as_path(path))


def load_model(path: str | os.PathLike[str]) -> Predictor:
    """The model that ``save_model`` or ``cvxsvm solve --save`` wrote. No code in it is run.

    Raises:
        InputError: If the file is missing or damaged, or a newer cvxsvm wrote it.
    """
    document = file_format.read(as_path(path))
    try:
        layout = Layout(columns=document["columns"], **document["layout"])
        d, units = len(layout.columns), document["standardisation"]
        classes = document["classes"]
        model = Predictor(
            classes=None if classes is None else frozen(np.array(classes).reshape(2)),
            _rule=file_format.decode(document, d),
            _scaling=units and _as_scaling(d, **units),
            _layout=layout,
            _certified=document["certified"],
            _threshold=float(document.get("threshold", 0)),
        )
        model.decision_function(np.zeros((1, d))).reshape(1)  # fails unless the shapes fit
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise file_format.damaged(Path(path), repr(error)) from None
    if not model._certified:
        warn_inaccurate(f"{path} was saved from an answer that is not certified.")
    return model


def of_file(solution: Solution, classes: Any, layout: Layout, scaling: Scaling | None) -> Predictor:
    """The solution as a model of a file's own labels, columns and units."""
    return Predictor(
        classes=None if classes is None else frozen(np.array(classes)),
        _rule=solution._model,
        _scaling=scaling,
        _layout=layout,
        _certified=bool(solution.certified),  # a pickle of version 0.1 may hold a NumPy bool
        _threshold=solution._threshold,
    )


def save(model: Predictor, path: Path) -> None:
    place, scaling = asdict(model._layout), model._scaling
    units = scaling and {"centre": scaling.centre.tolist(), "scale": scaling.scale.tolist()}
    fields = {
        "columns": place.pop("columns"),
        "classes": None if model.classes is None else _plain(model.classes),
        "layout": place,
        "certified": model._certified,
        "standardisation": units,
    }
    version = 1  # the lowest that will do, so that an older cvxsvm reads the file if it can
    if not has_labels(model):
        fields["threshold"], version = model._threshold, 2
    if units and scaling and scaling.drops_unseen:
        units["drops_unseen"], version = True, 3
    file_format.write(path, fields | file_format.encode(model._rule), version)


def _plain(classes: np.ndarray) -> list[Any]:
    labels = [
        label.item() if isinstance(label, np.generic) else label for label in classes.tolist()
    ]
    if classes.dtype.kind in "mM" or not all(isinstance(c, str | int | float) for c in labels):
        raise NotApplicableError(
            f"A model file holds labels that are strings or numbers, not {classes!r}. Convert y."
        )
    return labels


def predicted(model: Predictor, scores: np.ndarray) -> np.ndarray:
    return predictions(scores, model.classes, model._threshold)


def has_labels(model: Predictor) -> bool:
    """Whether its classes are those of its training file. One class's have a threshold."""
    return model.classes is not None and not model._threshold


def scores(model: Predictor, X: Any, unseen: Any) -> np.ndarray:
    """The scores of rows with further features, ``unseen``, that were 0 in every training row.

    Those add nothing to an inner product. They add to a distance, and RBF has that as a factor.
    """
    found, rule = model.decision_function(X), model._rule
    counts = unseen.shape[1] and not (model._scaling and model._scaling.drops_unseen)
    if not (counts and isinstance(rule, Expansion) and isinstance(rule.kernel, RBF)):
        return found
    if not isinstance(file_format.feature_map(rule), Identity):
        return found
    factor = np.exp(-rule.kernel.gamma * diagonal(Linear(), as_table(unseen, "X")))
    return rule.offset + factor * (found - rule.offset)


def _as_scaling(d: int, centre: Any, scale: Any, drops_unseen: bool = False) -> Scaling | None:
    if centre is None and scale is None:
        return None
    scaling = Scaling(
        np.zeros(d) if centre is None else as_vector(centre, "centre", d),
        np.ones(d) if scale is None else as_vector(scale, "scale", d),
        drops_unseen,
    )
    if not scaling.scale.all():
        raise InputError("scale has an entry of 0. Use 1 for a constant column.")
    return scaling
