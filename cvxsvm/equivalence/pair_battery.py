"""The problems on which ``equivalent`` holds two functions together.

They are the suite's, and as many more of other sizes and spreads. A variant may have any
constraint, and a slip in one shows only if it is tight on some problems and slack on others.
"""

import inspect
import math
from collections.abc import Collection, Iterator
from itertools import cycle
from typing import Any

import numpy as np

from cvxsvm.equivalence import battery, plain
from cvxsvm.equivalence.catalogue import finite_C, recipe_of
from cvxsvm.models import SVM, SVR, Model
from cvxsvm.reference.optimum import optimum

Arguments = dict[str, Any]

DATA = ("binary", "regression", "multiclass")

_DRAWN, _MOST_ROWS = 20, 12
# With no reference, the solvers must be good to the tolerance. On cones they are not past this C.
_LARGEST_C = 1e4
# Nor are they on a squared loss, if the targets are much larger than this.
_LARGEST_TARGET = 100


def problems(functions: Collection[plain.Plain], data: str) -> list[Arguments]:
    """The arguments of each problem whose traits both functions take, with K left to be formed."""
    each = [plain.defaults_of(function).keys() for function in functions]
    either, both = set().union(*each), set(plain.ARGUMENTS).intersection(*each)
    hard = is_separable(functions, data)
    taken = {
        "A": "A" in either,
        "kernel": "K" in either,
        "weights": "sample_weight" in both,
        "no_bias": "bias" in both,
        "hard": hard,
        "soft": not hard,
    }
    models = [
        model
        for model in (*_of_the_suite(data), *_varied(list(_drawn(data, hard))))
        if all(taken[trait] for trait in battery.traits(model))
        and not any(_objects(function, model) for function in functions)
    ]
    optional = {"bias", "sample_weight"} - both
    return [
        {
            name: value
            for name, value in _arguments(model, data, *shares).items()
            if name not in optional
        }
        for model, *shares in zip(
            models, cycle([0.9, 0.35, 0.6]), cycle([0.1, 0.4, 0.03, 0.2, 0.8])
        )
    ]


def is_separable(functions: Collection[plain.Plain], data: str) -> bool:
    """Whether either is a classifier with no C or ν, and so a hard margin."""
    each = (inspect.signature(function).parameters.keys() for function in functions)
    return data != "regression" and not all(names & {"C", "nu"} for names in each)


def _of_the_suite(data: str) -> Iterator[Model]:
    """The suite's problems, with the plain ones mirrored so that w and b take both signs."""
    models: Any = battery.battery(SVR if data == "regression" else SVM)
    for model in models:
        if np.abs(model.y).max() > _LARGEST_TARGET:  # small inputs make w large too
            model = model.replace(X=model.X / 200, y=battery.TARGETS, epsilon=0.25)
        # A hard margin in odd units is left out, as a constraint such as w ≥ 0 could break it.
        usual = np.abs(model.X).max() >= 1 if model._is_hard else model.C <= _LARGEST_C
        if usual and len(model.X) <= _MOST_ROWS:
            yield model
            if battery.traits(model) == ["soft"]:
                yield model.replace(y=-model.y)


def _drawn(data: str, hard: bool) -> Iterator[Model]:
    """Seeded problems, some with a repeated row. Under a hard margin, some w > 0 separates each."""
    random = np.random.default_rng(0)
    for k, C in enumerate(np.resize([0.03, 0.2, 0.7, 2, 5, 30, 0.08], _DRAWN)):
        n, d, spread = 6 + k % 7, 1 + k % 4, (0.3, 1, 3)[k % 3]
        X = (spread * (random.normal(size=(n, d)) + random.normal(size=d))).round(2)
        scores = X @ (random.random(d) if hard else random.normal(size=d)) / spread
        scores += 0 if hard else random.normal(size=n) * (0.2, 1)[k % 2]
        if k % 5 == 0:
            X[0], scores[0] = X[1], scores[1]
        if data == "regression":
            yield SVR(X, (2 * scores).round(1), C=C, epsilon=(0.1, 0.5, 0, 1)[k % 4])
            continue
        y = np.where(scores > np.quantile(scores, (0.3, 0.5, 0.7)[k % 3]), 1, -1)
        if hard:  # in small units too, where α is large
            X = ((X + spread / 5 * y[:, None]).round(2) / (1, 1, 1, 200)[k % 4]).round(5)
        yield SVM(X, y, C=math.inf if hard else C)


def _varied(models: list[Model]) -> Iterator[Model]:
    """The models, and then some again with weights, and some with no bias."""
    yield from models
    for model in models[1::3]:
        yield model.replace(sample_weight=np.resize([2, 0.5, 1, 3, 1.5], len(model.X)))
    for model in models[2::3]:
        if isinstance(model, SVM) and not model._is_hard:
            yield model.replace(bias=False)


def _objects(function: plain.Plain, model: Model) -> bool:
    """Whether it is a built-in form, or a copy of one, whose conditions the model breaks."""
    recipe = recipe_of(function, type(model))
    needs = set(recipe.needs) - {finite_C}  # C = ∞ is tried, so that a missing C is reported
    return isinstance(model, recipe.model) and any(need(model) for need in needs)


def _arguments(model: Any, data: str, of_nu: float, of_radius: float) -> Arguments:
    """A model's own arguments, with a ν and a radius at these shares of the most that is useful."""
    values = plain.arguments_of(model, ("X", "A"))
    X, y, s = values["X"], model.y, model._weights
    if model.sample_weight is not None and not model._is_hard:
        values["sample_weight"] = s = np.maximum(s, 0.25)  # a variant may divide by its weights
    features = X if model.kernel is not None else model._samples.map.apply(X)
    room = optimum(model).margin if model._is_hard else features.std(axis=0).max()
    most = 1 if data == "regression" else 2 * min(s[y > 0].sum(), s[y < 0].sum()) / s.sum()
    if data == "multiclass":  # a second plane parts the two classes into as many as four
        first = features[:, 0]
        values["y"] = np.unique((y > 0) + 2 * (first > np.median(first)), return_inverse=True)[1]
    numbers = {"nu": of_nu * most, "radius": of_radius * room, "epsilon": of_radius}
    return {name: float(f"{value:.2g}") for name, value in numbers.items()} | values
