"""From a file and the flags to a model."""

import re
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from inspect import signature
from typing import Any

from cvxsvm._base.errors import Error, InputError
from cvxsvm.app.cli import flags, output
from cvxsvm.app.files import training
from cvxsvm.models.stored.columns import Scaling

_FLAGS = {"C": "--C", "nu": "--nu", "epsilon": "--epsilon", "bias": "--no-bias"}


@dataclass(frozen=True, eq=False)
class FileProblem:
    """The model, on the data after any scaling, which ``units`` names."""

    data: training.Dataset
    scaling: Scaling | None
    units: str
    svm: Any

    @property
    def size(self) -> dict[str, int]:
        """The JSON fields that every result starts with."""
        return dict(zip(("n_samples", "n_features"), self.data.X.shape, strict=True))


def read(options: Namespace) -> FileProblem:
    """State the problem, and tell the user how."""
    reading = flags.reading(options)
    is_transformed = options.standardize or options.scale or options.features
    if options.kernel == "precomputed" and is_transformed:
        raise InputError("--kernel precomputed takes no --standardize, --scale or --features.")
    kind, terms = flags.model(options.model), _terms(options)
    data = training.read(options.file, reading)
    output.say(options, "\n".join(data.account))
    A = training.read_matrix(options.features, reading) if options.features else None
    if A is not None:
        output.say(options, "Read A, {} × {}, from {}.".format(*A.shape, options.features))

    X, scaling, units = data.X, None, ""
    if options.standardize:
        scaling, units = Scaling.standard(X), "standardised"
    elif options.scale:
        # Only under RBF does an index that the training file lacks change a score.
        drops_unseen = data.layout.indexed and options.kernel == "rbf"
        scaling, units = Scaling.to_unit_range(X, drops_unseen), "scaled to [−1, 1]"
    X = scaling(X) if scaling else X
    kernel = flags.kernel(options, 1 / (X.shape[1] if A is None else len(A)))
    with by_name(data.classes):
        svm = kind(*([X] if data.y is None else [X, data.y]), A=A, kernel=kernel, **terms)
    output.say(options, f"Problem: {svm!r}{units and ', '}{units}\n")
    return FileProblem(data, scaling, units, svm)


def _terms(options: Namespace) -> dict[str, Any]:
    """The terms that were given. One that the model lacks is refused, and not passed over."""
    given = {name: value for name in _FLAGS if (value := getattr(options, name)) is not None}
    for name in given:
        takers = [m for m in flags.MODELS if name in signature(flags.model(m)).parameters]
        if options.model not in takers:
            raise InputError(
                f"--model {options.model} has no {_FLAGS[name]}. Leave that out, or pass "
                f"--model {' or '.join(takers)}."
            )
    return given


@contextmanager
def by_name(classes: tuple[str, str] | None) -> Iterator[None]:
    """Have an error call each class what the file does. The model knows them only as ±1."""
    try:
        yield
    except Error as error:
        if classes:
            names = {"-1": repr(classes[0]), "1": repr(classes[1])}
            error.args = (re.sub(r"(?<=class )(-?1)(\.0)?\b", lambda m: names[m[1]], str(error)),)
        raise
