"""The models that --model names, and the flags of each."""

from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from typing import Any, Literal

import cvxsvm
from cvxsvm._base.errors import InputError


@dataclass(frozen=True)
class Choice:
    """A model's class, what its file has in the label column, and the terms that flags set."""

    name: str
    target: Literal["classes", "numbers", "none"]
    terms: tuple[str, ...]

    @property
    def kind(self) -> Any:
        return getattr(cvxsvm, self.name)


CHOICES = {
    "svm": Choice("SVM", "classes", ("C", "bias")),
    "squared-hinge": Choice("SquaredHingeSVM", "classes", ("C", "bias")),
    "nu": Choice("NuSVM", "classes", ("nu",)),
    "svr": Choice("SVR", "numbers", ("C", "epsilon")),
    "one-class": Choice("OneClass", "none", ("nu",)),
}
_FLAGS = {"C": "--C", "nu": "--nu", "epsilon": "--epsilon", "bias": "--no-bias"}


def declare(parser: ArgumentParser | Any) -> None:
    parser.add_argument(
        "--model", type=spelled, choices=CHOICES, default="svm", help="(default: svm)"
    )


def terms(options: Namespace) -> dict[str, Any]:
    """The terms that were given. One that the model lacks is refused, and not passed over."""
    given = {name: value for name in _FLAGS if (value := getattr(options, name)) is not None}
    for name in given:
        if name not in CHOICES[options.model].terms:
            takers = " or ".join(key for key, choice in CHOICES.items() if name in choice.terms)
            raise InputError(
                f"--model {options.model} has no {_FLAGS[name]}. Leave that out, or pass "
                f"--model {takers}."
            )
    return given


def spelled(name: str) -> str:
    """The choice, in any letter case, with _ for -, or by the name of its class."""
    letters = name.lower().replace("_", "").replace("-", "")
    spellings = {key: (key.replace("-", ""), c.name.lower()) for key, c in CHOICES.items()}
    return next((key for key, known in spellings.items() if letters in known), name)
