"""The models that --model names, and the flags of each."""

from argparse import Namespace
from inspect import signature
from typing import Any

import cvxsvm
from cvxsvm._base.errors import InputError

CLASSES = {
    "svm": "SVM",
    "squared-hinge": "SquaredHingeSVM",
    "nu": "NuSVM",
    "svr": "SVR",
    "one-class": "OneClass",
}
_FLAGS = {"C": "--C", "nu": "--nu", "epsilon": "--epsilon", "bias": "--no-bias"}


def declare(parser: Any, help: str = "(default: svm)") -> None:
    parser.add_argument("--model", type=spelled, choices=CLASSES, default="svm", help=help)


def kind(model: str) -> Any:
    return getattr(cvxsvm, CLASSES[model])


def terms(options: Namespace) -> dict[str, Any]:
    """The terms that were given. One that the model lacks is refused, and not passed over."""
    given = {name: value for name in _FLAGS if (value := getattr(options, name)) is not None}
    for name in given:
        takers = [model for model in CLASSES if name in signature(kind(model)).parameters]
        if options.model not in takers:
            raise InputError(
                f"--model {options.model} has no {_FLAGS[name]}. Leave that out, or pass "
                f"--model {' or '.join(takers)}."
            )
    return given


def spelled(name: str) -> str:
    """The choice, in any letter case, with _ for -, or by the name of its class."""
    letters = name.lower().replace("_", "").replace("-", "")
    matches = (m for m in CLASSES if letters in (m.replace("-", ""), CLASSES[m].lower()))
    return next(matches, name)
