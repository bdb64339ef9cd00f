"""The support vector machine as convex optimisation.

The names in ``__all__`` are the public API, together with the ``__all__`` of ``cvxsvm.kernels``,
``cvxsvm.kernel_methods``, ``cvxsvm.estimators`` and ``cvxsvm.plot``. All else is internal.

They are listed in ``cvxsvm.api`` and loaded on first use, so that the command starts at once.
"""

import importlib
import importlib.util
from typing import TYPE_CHECKING, Any

from cvxsvm._base import pickles as _pickles

if TYPE_CHECKING:
    from cvxsvm.api import *  # noqa: F403

__version__ = "0.2.0"

_pickles.install()


def __getattr__(name: str) -> Any:
    if not name.startswith("_") and importlib.util.find_spec(f"cvxsvm.{name}"):
        return importlib.import_module(f"cvxsvm.{name}")
    if name == "__all__" or not name.startswith("_"):
        api = vars(importlib.import_module("cvxsvm.api"))
        if name == "__all__":
            return sorted((n for n in api if n[0] != "_"), key=lambda n: (not n.isupper(), n))
        if name in api:
            return globals().setdefault(name, api[name])
    raise AttributeError(f"module 'cvxsvm' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __getattr__("__all__")
