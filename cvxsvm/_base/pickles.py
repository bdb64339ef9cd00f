"""How a pickle from an earlier release finds its classes: the table of what has moved since.

A pickle names each class by its module. So whoever moves or renames a class that can be pickled
adds a row here. So does whoever renames a field. A new field needs a default.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from typing import Any

# From a module, or one class of it, to where that is now. A package that is gone has a row too.
MOVED = {
    "diagnosis": "analysis.diagnosis",
    "diagnosis.result": "analysis.diagnosis",
    "errors": "_base.errors",
    "estimators:_Unproven": "kernels.algebra:Indefinite",
    "features": "kernels",
    "features.filter_bank": "kernels.filter_bank",
    "features.maps": "kernels.linear_maps",
    "features.metric": "kernels.linear_maps",
    "features.rank": "kernels.rank",
    "features.scaling": "models.stored.columns",
    "files": "app.files",
    "files.layout": "models.stored.columns",
    "kernel_methods.components": "kernel_methods",
    "kernel_methods.parzen": "kernel_methods",
    "kernel_methods.regression": "kernel_methods",
    "kernels:_Constant": "kernels.algebra:Constant",
    "kernels:_Product": "kernels.algebra:Product",
    "kernels:_Sum": "kernels.algebra:Sum",
    "models.nu": "models.svm",
    "models.one_class": "models.svm",
    "models.regression": "models.svm",
    "models.squared_hinge": "models.svm",
    "qp.path": "reference.path",
    "qp.path.route": "reference.path.certified",
    "qp.path.route:Route": "reference.path.certified:DualPath",
    "refits": "analysis.leave_one_out",
    "solution": "models.solution",
    "solution:LiftedPlane": "models.solution:PolynomialPlane",
    "stored": "models.stored",
    "stored.predictor": "models.stored.predictor",
    "subgradients": "analysis.subgradients",
    "svm": "models.svm",
    "whole_path": "reference.path.full",
}
# For each class, the fields that it has renamed.
RENAMED = {
    "DualPath": {"scales": "Cs", "bends": "breakpoints", "faint": "ambiguous"},
    "FullPath": {"_route": "_dual"},
    "Solution": {"alpha": "_alpha"},
}


def set_state(self: Any, state: dict[str, Any]) -> None:
    """The ``__setstate__`` of a class in ``RENAMED``."""
    renamed = RENAMED[type(self).__name__]
    vars(self).update({renamed.get(name, name): value for name, value in state.items()})


def old_names_in(module: str) -> Callable[[str], Any]:
    """A ``__getattr__`` for that module, which finds the classes that it once had."""
    old = module.removeprefix("cvxsvm.")

    def find(name: str) -> Any:
        moved = MOVED.get(f"{old}:{name}", MOVED.get(old))
        if moved is None or name.startswith("__"):
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        new_module, _, new_name = moved.partition(":")
        return getattr(import_module(f"cvxsvm.{new_module}"), new_name or name)

    return find


def install() -> None:
    """Put a stand-in for each module that is gone where ``import`` looks first."""
    for old in (f"cvxsvm.{key}" for key in MOVED if ":" not in key):
        stand_in = module_from_spec(ModuleSpec(old, None))
        vars(stand_in).update(__getattr__=old_names_in(old))
        sys.modules.setdefault(old, stand_in)
