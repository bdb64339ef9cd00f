"""The table of built-in formulations: when each applies, where its answer is, and its units.

The problems themselves are in ``cvxsvm.formulations``, and nowhere else.
"""

import inspect
import math
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

import cvxpy as cp
import numpy as np

from cvxsvm import formulations as forms
from cvxsvm.equivalence import plain
from cvxsvm.equivalence.formulation import Formulation, stated
from cvxsvm.equivalence.recipe import Condition, Parts, Recipe
from cvxsvm.equivalence.rescaling import BIAS, LIKE_ALPHA, PURE, Unit
from cvxsvm.kernels.rank import KERNEL_ROUNDING, negligible
from cvxsvm.models import SVM, SVR, Model, NuSVM, OneClass, SquaredHingeSVM, require_model
from cvxsvm.reference.optimum import optimum

OnAModel = Callable[[Any], Formulation]

RECIPES: dict[str, Recipe] = {}
_ON_A_MODEL: dict[type[Model], list[OnAModel]] = {}

_WHAT_IT_RETURNS = """
    This returns the problem for a model, as a ``Formulation``. The function of the same name in
    ``cvxsvm.formulations`` states it, and takes arrays.
"""


def _entry(function: plain.Plain, model: type[Model], *needs: Condition, **more: Any) -> OnAModel:
    """Enter a plain function in the table, and give the function of a model that calls it."""
    recipe = Recipe(
        function=function, model=model, needs=needs, inner_products=no_kernel not in needs, **more
    )

    @wraps(function, assigned=("__name__", "__qualname__"))
    def on_a_model(svm: Model) -> Formulation:
        return stated(recipe, require_model(svm))

    on_a_model.__doc__ = f"{inspect.getdoc(function)}\n\n{inspect.cleandoc(_WHAT_IT_RETURNS)}"
    signature = inspect.signature(on_a_model, follow_wrapped=False)
    vars(on_a_model).update(__signature__=signature, model=model)
    RECIPES[recipe.name] = recipe
    _ON_A_MODEL.setdefault(model, []).append(on_a_model)
    return on_a_model


def formulations_of(model: type[Model]) -> tuple[OnAModel, ...]:
    """The built-in forms of a class of model."""
    return tuple(next(own for kind, own in _ON_A_MODEL.items() if issubclass(model, kind)))


def recipe_of(function: plain.Plain, model: type[Model]) -> Recipe:
    """The recipe of any plain function, for this class of model.

    One that has the name of a built-in form is taken for a copy. It is read as that form is, and
    has its conditions on the data. Whether it takes C = ∞ or a kernel is found by trying it.
    """
    namesake = RECIPES.get(plain.name_of(function))
    if namesake and namesake.function is function:
        return namesake
    if not (namesake and issubclass(model, namesake.model)):
        return Recipe(function=function, model=model, built_in=False)
    needs = tuple(need for need in namesake.needs if need not in (no_kernel, finite_C, with_bias))
    return replace(
        namesake,
        function=function,
        needs=needs,
        inner_products=False,
        with_no_A=None,
        built_in=False,
    )


def model_of(function: plain.Plain) -> type[Model]:
    """The class of model that a plain function's arguments, or else its name, suggest."""
    names, namesake = plain.defaults_of(function), RECIPES.get(plain.name_of(function))
    if "epsilon" in names:
        return SVR
    if "nu" in names:
        return NuSVM if "y" in names else OneClass
    return namesake.model if namesake else SVM


# The conditions.


def finite_C(svm: SVM) -> str | None:
    if math.isfinite(svm.C):
        return None
    return f"needs a finite C. Use {'hard_margin or ' if svm.kernel is None else ''}dual."


def no_kernel(svm: Model) -> str | None:
    if svm.kernel is None:
        return None
    others = "dual, representer or nearest_hulls" if isinstance(svm, SVM) else "the dual"
    return f"needs explicit features. With a kernel, use {others}."


def with_bias(svm: SVM) -> str | None:
    return None if svm.bias else "needs a bias. Use hard_margin or dual."


def full_column_rank(svm: SVM) -> str | None:
    rank, d = svm._samples.map.svd.rank, svm.X.shape[1]
    return None if rank == d else f"needs A of full rank. It has {rank}, not d = {d}. Use subspace."


def positive_rho(svm: NuSVM) -> str | None:
    return None if _rho(svm) > 0 else "needs ρ > 0, but the reduced hulls meet. Raise nu."


def on_a_sphere(svm: OneClass) -> str | None:
    squares = _squared_lengths(svm)
    if np.ptp(squares) <= negligible(squares.max(), KERNEL_ROUNDING + len(squares)):
        return None
    return "needs the same k(x, x) for every sample. Use an RBF kernel, or the dual."


def _rho(svm: NuSVM) -> float:
    return optimum(svm).rho


def _n(svm: Model) -> float:
    return svm._weights.sum()


def _squared_lengths(svm: Model) -> np.ndarray:
    return np.square(svm._samples.root(svm._weights > 0)[svm._kept_rows]).sum(axis=1)


# From a problem's variables v and its objective to the model's own answer and value.


def _from_unit_normal(v: Parts, value: cp.Expression, svm: SVM) -> Parts:
    theta, gamma = v["theta"], v["gamma"]
    return {"w": theta / gamma, "b": v.get("b", 0) / gamma, "objective": 0.5 / value**2}


def _from_hulls(v: Parts, value: cp.Expression, svm: SVM) -> Parts:
    return {"alpha": 2 * v["mu"] / value, "objective": 2 / value}


def _from_mean_loss(v: Parts, value: cp.Expression, svm: SVM) -> Parts:
    return {"objective": _n(svm) * svm.C * value}


def _from_reduced_hulls(v: Parts, value: cp.Expression, svm: NuSVM) -> Parts:
    return {"alpha": svm.nu * v["mu"] / 2, "objective": -(svm.nu**2) * value / 8}


def _from_unit_margin(v: Parts, value: cp.Expression, svm: NuSVM) -> Parts:
    rho = _rho(svm)
    return {"w": rho * v["w"], "b": rho * v["b"], "objective": rho**2 * value - svm.nu * rho}


def _from_signed_alpha(v: Parts, value: cp.Expression, svm: SVR) -> Parts:
    return {"alpha": v["beta"]}


def _from_ball(v: Parts, value: cp.Expression, svm: OneClass) -> Parts:
    kappa = _squared_lengths(svm).max()
    return {"b": (v["R2"] - kappa - cp.sum_squares(v["c"])) / 2, "objective": (value - kappa) / 2}


# The table.

primal = _entry(forms.primal, SVM, no_kernel, finite_C)
constrained = _entry(forms.constrained, SVM, no_kernel, finite_C)
weighted_norm = _entry(
    forms.weighted_norm, SVM, no_kernel, finite_C, full_column_rank, with_no_A=forms.primal
)
subspace = _entry(forms.subspace, SVM, no_kernel, finite_C, with_no_A=forms.primal)
hard_margin = _entry(forms.hard_margin, SVM, no_kernel, multipliers={0: LIKE_ALPHA})
soft_margin = _entry(
    forms.soft_margin,
    SVM,
    no_kernel,
    finite_C,
    multipliers={0: LIKE_ALPHA, 1: Unit(2, "from cost")},
)
dual = _entry(forms.dual, SVM, multipliers={0: PURE, 1: PURE, -1: BIAS})
max_margin = _entry(
    forms.max_margin, SVM, no_kernel, read=_from_unit_normal, units={"b": Unit(-1, "shift")}
)
nearest_hulls = _entry(forms.nearest_hulls, SVM, with_bias, read=_from_hulls)
regularized = _entry(
    forms.regularized,
    SVM,
    no_kernel,
    finite_C,
    read=_from_mean_loss,
    constants={"n": _n, "lam": lambda svm: 1 / (_n(svm) * svm.C)},
)
representer = _entry(forms.representer, SVM, finite_C)

squared_hinge_primal = _entry(forms.squared_hinge_primal, SquaredHingeSVM, no_kernel)
squared_hinge_dual = _entry(forms.squared_hinge_dual, SquaredHingeSVM)
ridged_hard_margin = _entry(forms.ridged_hard_margin, SquaredHingeSVM)

nu_primal = _entry(forms.nu_primal, NuSVM, no_kernel)
nu_dual = _entry(forms.nu_dual, NuSVM)
reduced_hulls = _entry(forms.reduced_hulls, NuSVM, read=_from_reduced_hulls)
nu_as_svm = _entry(
    forms.nu_as_svm,
    NuSVM,
    no_kernel,
    positive_rho,
    read=_from_unit_margin,
    constants={"rho": _rho},
    units={"w": Unit(1, of_scores=0), "b": Unit(0, "shift", of_scores=0)},
)

svr_primal = _entry(forms.svr_primal, SVR, no_kernel)
svr_dual = _entry(forms.svr_dual, SVR, read=_from_signed_alpha)
svr_subspace = _entry(forms.svr_subspace, SVR, no_kernel, with_no_A=forms.svr_primal)
svr_representer = _entry(forms.svr_representer, SVR)

one_class_primal = _entry(forms.one_class_primal, OneClass, no_kernel)
one_class_dual = _entry(forms.one_class_dual, OneClass)
smallest_ball = _entry(forms.smallest_ball, OneClass, on_a_sphere, read=_from_ball)
one_class_representer = _entry(forms.one_class_representer, OneClass)

FORMULATIONS = formulations_of(SVM)

# These have no model and no reference. Each primal is held against its dual, on data of that kind.
VARIANTS: dict[str, tuple[plain.Plain, plain.Plain, str]] = {
    "l1": (forms.l1_primal, forms.l1_dual, "binary"),
    "robust": (forms.robust_primal, forms.robust_dual, "binary"),
    "nu_svr": (forms.nu_svr_primal, forms.nu_svr_dual, "regression"),
    "multiclass": (forms.multiclass_primal, forms.multiclass_dual, "multiclass"),
}
