"""What every model shares: validated data, ``replace``, pickling, and the way to its programme."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from cvxsvm._base.errors import InputError
from cvxsvm._base.text import Printable
from cvxsvm._base.validation import as_labels, as_weights, frozen, require, unrounded
from cvxsvm.kernels.linear_maps import MetricMap
from cvxsvm.models.samples import as_samples
from cvxsvm.models.samples.base import Samples
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.protocol import Number, Space

Kind = TypeVar("Kind", bound="Model")
Terms = dict[str, Any]
Term = Callable[[str], Any]

_OF_SAMPLES = ("X", "A", "kernel", "metric")


class _OwnFormulations:
    """A class's built-in formulations. They are loaded on first use, as they need CVXPY."""

    def __get__(self, model: Any, kind: type) -> tuple[Callable[..., Any], ...]:
        return import_module("cvxsvm.equivalence.catalogue").formulations_of(kind)


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Model(Printable):
    """An immutable problem. A subclass names its terms, checks them, and states its programme.

    Its attributes are read-only float64. Terms are also kept as they were given, so that a
    ``Fraction`` reaches exact arithmetic whole. ``bias`` says whether the score has a free b that
    takes up any shift of the features.
    """

    A: Any
    metric: Any
    kernel: Callable[..., Any] | str | None
    sample_weight: np.ndarray | None
    bias: bool
    _samples: Samples
    _terms: Terms
    _parameters: dict[str, float]  # those of C, nu and epsilon that it has
    _weights: np.ndarray  # the sample weights s, which are 1 unless given
    _kept_rows: np.ndarray  # those that a zero weight has not removed
    _signs: np.ndarray  # in w = Σ signᵢαᵢφ(xᵢ): the labels of a classifier, and otherwise 1
    _is_mapped: bool  # whether there is an A, or a metric that stands for one
    _is_hard: bool  # whether it is an SVM with C = ∞
    FORMULATIONS = _OwnFormulations()

    @property
    def X(self) -> np.ndarray:
        """The samples as a dense array. For sparse input it is made only when it is read."""
        return self._samples.array

    @property
    def _arguments(self) -> Terms:
        """Those that state the model again, with any fractions whole."""
        return self._samples.arguments | self._terms

    def replace(self, **changes: Any) -> Self:
        """A copy with some arguments changed, as in ``svm.replace(C=10)``."""
        arguments = self._arguments
        if unknown := set(changes) - set(arguments):
            name = type(self).__name__
            raise InputError(f"{name} has no argument {min(unknown)!r}. It has {tuple(arguments)}.")
        found = self._samples
        if len(changes.keys() & {"A", "metric"}) == 1:  # either takes the other's place
            changes = {"A": None, "metric": None} | changes
        if changes.keys() & set(_OF_SAMPLES):  # otherwise the Gram matrix is shared too
            found = as_samples(*(changes.get(name, arguments[name]) for name in _OF_SAMPLES))
            found = found if "X" in changes else _named(found, self._samples.names)
        terms = {name: changes.get(name, value) for name, value in self._terms.items()}
        return on_samples(type(self), found, **terms)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self._arguments), (), self._samples.names

    def __setstate__(self, names: tuple[str, ...]) -> None:
        vars(self).update(_samples=_named(self._samples, names))

    def __repr__(self) -> str:
        parts = ["{} × {}".format(*self._samples.X.shape)]
        parts += [f"{name}={value:g}" for name, value in self._parameters.items()]
        for name in ("A", "metric"):
            if getattr(self, name) is not None:
                parts.append("{}={} × {}".format(name, *self._samples.map.shape))
        if self.kernel is not None:
            parts.append(f"kernel={self.kernel!r}")
        if self._terms.get("bias") is False:
            parts.append("bias=False")
        return f"{type(self).__name__}({', '.join(parts)})"

    _NUMBERS: ClassVar[dict[str, Callable[[Any, str], float]]]  # C, nu or epsilon, with its check
    _BIAS: ClassVar[bool] = True  # unless it takes ``bias`` as an argument
    _COPIES: ClassVar[int] = 1  # how many rows of the programme each sample has
    _EASIER: ClassVar[str] = "lower C"  # what to do when float64 runs out of digits
    _AT_ZERO: ClassVar[str] = ""  # what an optimum of 0 means, if it can have one

    def _set(self, samples: Samples, **terms: Any) -> None:
        A = None if samples.given_A is None else samples.map.A
        metric = samples.map.M if isinstance(samples.map, MetricMap) else None
        vars(self).update(A=A, metric=metric, kernel=samples.kernel, _samples=samples)
        vars(self).update(_is_mapped=not (A is None and metric is None))
        s = terms["sample_weight"]
        checked = {name: check(terms[name], name) for name, check in self._NUMBERS.items()}
        vars(self).update(_terms=terms, bias=self._BIAS)
        self._keep(sample_weight=None if s is None else as_weights(s, len(samples)), **checked)
        ones = frozen(np.ones(len(samples)))
        s = ones if self.sample_weight is None else self.sample_weight
        vars(self).update(_weights=s, _kept_rows=frozen(np.flatnonzero(s)), _signs=ones)
        vars(self).update(_parameters=checked, _is_hard=checked.get("C") == np.inf)
        self._check()

    def _keep(self, **checked: Any) -> None:
        """Set these attributes, and swap the caller's terms for copies that keep any fractions."""
        vars(self).update(checked)
        self._terms.update({name: unrounded(self._terms[name], checked[name]) for name in checked})

    def _check(self) -> None:
        """Check and keep the terms other than the weights and ``_NUMBERS``."""

    def _term(self, name: str, read: Any = None, as_written: bool = False) -> Any:
        """An attribute, on the kept rows. ``read`` turns its numbers into fractions."""
        value = self._weights if name == "sample_weight" else getattr(self, name)
        are_labels = name == "y" and isinstance(self, Classifier)
        if as_written and not are_labels and self._terms[name] is not None:
            value = self._terms[name]
        if np.ndim(value) and len(self._kept_rows) < len(value):
            value = value[self._kept_rows]
        return read(value) if read else value

    def _programme(self, space: Space, term: Term) -> Programme:
        """The programme on a space of the kept rows' copies. ``term`` reads in its numbers."""
        raise NotImplementedError

    def _level(self, term: Term) -> Number:
        """A constant that the programme subtracts from every target, and so from b."""
        return 0

    def _outcomes(self, edge: Callable[[], float]) -> tuple[np.ndarray | None, float]:
        """What is predicted up to some score and above it, and that score. None predicts scores.

        ``edge`` gives the rounding in the score of a row on the margin.
        """
        return None, 0.0


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Classifier(Model):
    """A model of two ``classes``, with y = −1 for the first and +1 for the second."""

    y: np.ndarray
    classes: np.ndarray

    def _outcomes(self, edge: Callable[[], float]) -> tuple[np.ndarray, float]:
        return self.classes, 0.0

    def _check(self) -> None:
        classes, signs = as_labels(self._terms["y"], len(self._samples))
        if not isinstance(bias := self._terms.get("bias", True), bool | np.bool_):
            raise InputError(f"bias must be True or False, not {bias!r}.")
        if np.ptp(signs[self._kept_rows]) == 0:
            raise InputError(
                "sample_weight leaves only one class. Give a row of each a positive weight."
            )
        vars(self).update(y=signs, _signs=signs, classes=classes, bias=bool(bias))
        self._terms["y"] = frozen(classes[(signs > 0).astype(np.int8)])
        if "bias" in self._terms:
            self._terms["bias"] = self.bias


def require_model(model: Kind) -> Kind:
    return require(model, Model, "Expected cvxsvm.SVM(X, y) or another of its models")


def on_samples(kind: type[Kind], found: Samples, **terms: Any) -> Kind:
    """A model of samples that are validated already."""
    model = object.__new__(kind)
    model._set(found, **terms)
    return model


def _named(found: Samples, names: tuple[str, ...] | None) -> Samples:
    """The same samples and caches, with these names for the columns."""
    if names == found.names:
        return found
    copy = replace(found, names=names)
    vars(copy).update(vars(found), names=names)
    return copy
