"""How a plain function states a model: when it applies, and where its answer is."""

import contextlib
import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import cvxpy as cp

from cvxsvm import formulations
from cvxsvm._base import limits
from cvxsvm._base.errors import NotApplicableError
from cvxsvm.equivalence import plain
from cvxsvm.equivalence.rescaling import Unit
from cvxsvm.models import SVM, SVR, Model, OneClass

# Expressions by their roles: w, z, b, alpha, beta and objective, as ``Formulation`` takes them.
Parts = dict[str, cp.Expression]
# Its objection to a model, with what to use instead, or None.
Condition = Callable[[Any], str | None]

# With no A and more inputs than this, the SVD of the identity would outlast the solve.
_WIDEST_IDENTITY = 500


@dataclass(frozen=True, eq=False, kw_only=True)
class Recipe:
    """What ties a plain function to a class of model.

    Attributes:
        needs: The conditions under which it states the model.
        inner_products: Whether it uses X only through K = XXᵀ, so that any factor of K will do.
        read: Its parts, where the variables' names do not give them. It is called with those
            variables, the problem's objective and the model.
        constants: Further numbers of the model, to show, and to pass if the function names them.
        units: Those of its variables, where their names do not give them.
        multipliers: The unit of each constraint's multiplier that a retry keeps, by position.
        with_no_A: The same problem in w, to call when the data are too wide for A = I.
        built_in: Whether the function is ours. No other is stated again in other units.
    """

    function: plain.Plain
    model: type[Model] = SVM
    needs: tuple[Condition, ...] = ()
    inner_products: bool = False
    read: Callable[[Parts, cp.Expression, Any], Parts] | None = None
    constants: Mapping[str, Callable[[Any], float]] = field(default_factory=dict)
    units: Mapping[str, Unit] = field(default_factory=dict)
    multipliers: Mapping[int, Unit] = field(default_factory=dict)
    with_no_A: plain.Plain | None = None
    built_in: bool = True

    @property
    def name(self) -> str:
        return plain.name_of(self.function)

    @cached_property
    def arguments(self) -> dict[str, Any]:
        return plain.defaults_of(self.function)

    @cached_property
    def is_hard(self) -> bool:
        """Whether it is an SVM with no C, and so states C = ∞ whatever the model's C is."""
        return (
            self.model is SVM
            and "C" not in inspect.signature(self.function).parameters
            and not self.constants
        )

    def stated_model(self, svm: Model) -> Model:
        """The model that it states, given this one.

        Raises:
            NotApplicableError: If there is none.
        """
        if not isinstance(svm, self.model):
            own = "cvxsvm" if isinstance(svm, SVM) else f"cvxsvm.{type(svm).__name__}"
            raise NotApplicableError(
                f"{self.name} states the model {self.model.__name__}. "
                f"Use one of {own}.FORMULATIONS."
            )
        limits.CVXPY.check(self._entries(svm), f"The CVXPY problem of {self.name}")
        for condition in (*self.needs, self._lacks_an_argument):
            if objection := condition(svm):
                raise NotApplicableError(f"{self.name} {objection}")
        return svm.replace(C=math.inf) if self.is_hard and not svm._is_hard else svm

    def problem(self, svm: Model) -> cp.Problem:
        """The function's problem on the model's data."""
        values = plain.arguments_of(svm, self.arguments, factor=self.inner_products)
        values |= {name: value(svm) for name, value in self.constants.items()}
        if self.built_in and not svm._is_mapped and svm._samples.X.shape[1] > _WIDEST_IDENTITY:
            values["A"] = svm._samples.map.matrix  # which is sparse
            return plain.call(self.with_no_A or self.function, values)
        return plain.call(self.function, values)

    def parts(self, problem: cp.Problem, svm: Model) -> Parts:
        """Where the answer is in a problem, by the names of its variables."""
        named = {variable.name(): variable for variable in problem.variables()}
        parts = self._by_name(named, svm)
        if self.read:
            with contextlib.suppress(KeyError):  # it has been rewritten in other variables
                parts |= self.read(named, problem.objective.expr, svm)
        if "alpha" in parts:
            parts.pop("beta", None)
        if svm.kernel is not None and parts.keys() & {"w", "z"}:
            parts = {role: part for role, part in parts.items() if role not in ("w", "z")}
            if not parts.keys() & {"alpha", "beta"}:
                raise NotApplicableError(f"{self.name} needs explicit features, and no kernel.")
        return parts

    def _by_name(self, named: Parts, svm: Model) -> Parts:
        """The variables whose names and sizes fit a role, unless the name may mean another."""
        n, (m, d) = len(svm._samples), svm._samples.map.shape
        takes_A = "A" in self.arguments
        if self.with_no_A and not svm._is_mapped and "w" in named:
            named = named | {"z": named["w"]}
        sizes = {"w": m, "z": d if takes_A else None, "b": 1, "alpha": n, "beta": n}
        parts = {name: v for name, v in named.items() if v.size == sizes.get(name)}
        if svm.kernel is not None:  # their size is then the rank of K
            parts |= {name: named[name] for name in ("w", "z") if name in named}
        as_wide = "X" in self.arguments and (n == m or svm.kernel is not None)
        if as_wide and self.name not in formulations.__all__:
            parts.pop("beta", None)  # statistics calls the weights β
        if not self.built_in and not svm._weights.all():
            parts.pop("beta", None)  # it may rest on a row that the reference has removed
        if isinstance(svm, SVR) and sum(v.size == n for v in named.values()) > 1:
            parts.pop("alpha", None)  # it is one of the pair α and α*
        if isinstance(svm, OneClass) and "rho" in named:
            parts["b"] = -named["rho"]
        return parts

    def _lacks_an_argument(self, svm: Model) -> str | None:
        if svm._arguments.get("bias") is False and "bias" not in self.arguments:
            return "has no argument bias, to fix b at 0."
        if svm.sample_weight is not None and "sample_weight" not in self.arguments:
            return "has no argument sample_weight."
        return None

    def _entries(self, svm: Model) -> int:
        """The size of the largest matrix that the problem would hold."""
        n, found = len(svm._samples), svm._samples
        if "K" in self.arguments:
            return n * n
        if svm.kernel is not None:
            return 0 if self.built_in and not self.inner_products else n * n
        if self.inner_products:
            return n * found.map.n_coordinates
        needs_A = not self.built_in and self.arguments.get("A") is not None
        return max(found.entries, math.prod(found.map.shape) if needs_A else 0)
