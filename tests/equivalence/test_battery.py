"""The battery spans what people use, and a slip that shows only where two traits meet is caught."""

import math
from itertools import combinations

import cvxpy as cp
import numpy as np
import pytest
from common import edited

import cvxsvm
from cvxsvm import SVM, SVR, Formulation, NuSVM, OneClass, SquaredHingeSVM, optimum, suite
from cvxsvm import formulations as forms
from cvxsvm.equivalence.battery import as_code, battery

MODELS = [SVM, SquaredHingeSVM, NuSVM, SVR, OneClass]
every_model = pytest.mark.parametrize("kind", MODELS)
RANKS = {"square": (3, 3), "tall": (4, 3), "wide": (2, 2), "deficient": (4, 2), "rank 1": (2, 1)}
# What a formulation that overlooks each trait would take it for.
OVERLOOKED = {
    **{rank: {"A": None} for rank in RANKS},
    "weights": {"sample_weight": None},
    "kernel": {"kernel": None},
    "no bias": {"bias": True},
    "hard": {"C": 0.01},
}


def traits_of(kind):
    lacks = {SVM: [], SquaredHingeSVM: ["hard"]}.get(kind, ["no bias", "hard"])
    return [trait for trait in OVERLOOKED if trait not in lacks]


def has(model, trait):
    if trait in RANKS:
        return (
            model.A is not None and (len(model.A), np.linalg.matrix_rank(model.A)) == RANKS[trait]
        )
    return {
        "weights": model.sample_weight is not None,
        "kernel": model.kernel is not None,
        "no bias": not model.bias and not isinstance(model, OneClass),
        "hard": getattr(model, "C", 1) == math.inf,
    }[trait]


def pairs_of(kind):
    return [pair for pair in combinations(traits_of(kind), 2) if not set(pair) <= set(RANKS)]


@every_model
def test_each_pair_of_traits_meets_with_no_third(kind):
    found = {tuple(t for t in traits_of(kind) if has(model, t)) for model in battery(kind)}
    assert found >= set(pairs_of(kind))


@every_model
def test_every_term_and_every_trait_matters(kind):
    for model in battery(kind):
        best = optimum(model)
        share = (best.rho / best.margin) ** 2 / 2 / abs(best.objective)
        assert 0.01 < share < 0.97 or share == pytest.approx(1), model
        assert not model.bias or abs(best.b) > 0.01 * best.rho, model
        for trait in (trait for trait in traits_of(kind) if has(model, trait)):
            try:
                other = optimum(model.replace(**OVERLOOKED[trait])).objective
            except cvxsvm.NotSeparableError:
                continue
            assert other != pytest.approx(best.objective, rel=1e-4), (model, trait)


@every_model
def test_the_numbers_span_what_people_use(kind):
    problems = battery(kind)
    linear = [optimum(model) for model in problems if model.kernel is None]
    assert max(np.abs(best.w).max() for best in linear) >= 1000
    assert sum(len(model.X) > 9 for model in problems) <= 1
    assert sum(np.any(m.X % 1) and m.X.min() < 0 < m.X.max() for m in problems) > 0.7 * len(
        problems
    )
    if hasattr(problems[0], "C"):
        assert {1e-3, 1e4} <= {model.C for model in problems}
        assert max(np.abs(best.alpha).max() for best in linear) >= 1000
    else:
        assert {0.05, 0.95} <= {model.nu for model in problems}
    assert kind is not SVR or 0 in {model.epsilon for model in problems}


@every_model
@pytest.mark.parametrize("row", [0, -1])
def test_a_loop_that_misses_the_first_or_the_last_row_would_show(kind, row):
    for hard in [False, True][: 1 + (kind is SVM)]:
        plain = [
            m for m in battery(kind) if [t for t in traits_of(kind) if has(m, t)] == ["hard"] * hard
        ]
        assert any(optimum(model).alpha[row] for model in plain)


@every_model
def test_each_problem_prints_as_code_that_can_be_pasted(kind):
    for model in battery(kind):
        pasted = eval(as_code(model), {"cvxsvm": cvxsvm, "math": math})
        assert optimum(pasted).objective == optimum(model).objective


def overlooking(kind, trait, beside):
    """The model's dual, which overlooks one trait where it meets another."""
    dual = next(form for form in kind.FORMULATIONS if form.__name__.endswith("dual"))

    def slipped(model):
        met = has(model, trait) and has(model, beside)
        form = dual(model.replace(**OVERLOOKED[trait]) if met else model)
        return Formulation(model, form.problem, name="slipped", alpha=form.variables["alpha"])

    return slipped


@pytest.mark.parametrize(
    ("kind", "trait", "beside"),
    [
        pytest.param(kind, *order, marks=() if pair == ("kernel", "no bias") else pytest.mark.slow)
        for kind in MODELS
        for pair in pairs_of(kind)
        for order in (pair, pair[::-1])
    ],
)
def test_a_slip_where_two_traits_meet_is_caught(kind, trait, beside):
    names = {"weights": "weights", "kernel": "kernel", "no bias": "no_bias", "hard": "hard"}
    third = [name for other, name in names.items() if other not in (trait, beside)]
    result = suite(
        [overlooking(kind, trait, beside)], model=kind, solvers="CLARABEL", without=third
    )
    assert not result
    assert has(result.counterexample, trait)
    assert has(result.counterexample, beside)


def capped(function, variable, most):
    def slipped(**arguments):
        problem = function(**arguments)
        cap = cp.abs(problem.var_dict[variable]) <= most
        return cp.Problem(problem.objective, [*problem.constraints, cap])

    slipped.__wrapped__ = function  # so that it has that signature
    return slipped


def changing(name, line):
    return edited(name, "    s = ", f"    {line}\n    s = ")


GAPS = {
    "C = ∞ raises": changing("dual", "C = C if np.isfinite(C) else undefined"),
    "C = ∞ is 1000": changing("dual", "C = C if np.isfinite(C) else 1000"),
    "C = ∞ is 1e6": changing("dual", "C = C if np.isfinite(C) else 1e6"),
    "C is at least 0.01": changing("primal", "C = max(C, 0.01)"),
    "X is whole": changing("soft_margin", "X = X.astype(int)"),
    "X is positive": changing("soft_margin", "X = np.abs(X)"),
    "weights are whole": edited("soft_margin", "else sample_weight", "else np.ceil(sample_weight)"),
    "α ≤ 100": capped(forms.dual, "alpha", 100),
    "|w| ≤ 10": capped(forms.primal, "w", 10),
    "|w| ≤ 1000": capped(forms.primal, "w", 1000),
    "|w| ≤ 1000, hard": capped(forms.hard_margin, "w", 1000),
    "|b| ≤ 10": capped(forms.primal, "b", 10),
    "b ≤ 10": edited("soft_margin", "xi >= 0", "xi >= 0, b + 0 * xi <= 10"),
    "repeated rows dropped": changing(
        "soft_margin",
        "X, y = np.hsplit(np.unique(np.c_[X, y], axis=0), [-1]); y, n = y[:, 0], len(y)",
    ),
    "ξ ≤ 10": capped(forms.soft_margin, "xi", 10),
    "α ≤ 4C, squared hinge": edited("squared_hinge_dual", ">= 0]", ">= 0, alpha <= 4 * C * s]"),
    "ε or 0.1": changing("svr_primal", "epsilon = epsilon or 0.1"),
    "C ≤ 1, regression": changing("svr_primal", "C = min(C, 1)"),
    "ν ≥ 0.5": changing("nu_primal", "nu = max(nu, 0.5)"),
    "ν ≤ 0.9": changing("nu_dual", "nu = min(nu, 0.9)"),
    "X is positive, one class": changing("one_class_primal", "X = np.abs(X)"),
    "α ≤ 1, squared hinge": capped(forms.squared_hinge_dual, "alpha", 1),
}


@pytest.mark.slow
@pytest.mark.parametrize("slip", GAPS)
def test_a_slip_that_only_some_numbers_show_is_caught(slip):
    model = SquaredHingeSVM if "squared" in slip else SVM
    result = suite(
        [GAPS[slip]],
        solvers="CLARABEL",
        without=["A", "kernel", "weights"] if "repeated" in slip else ["A", "kernel"],
        model=model,
    )
    assert not result
    assert len(result.counterexample.X) <= (24 if slip.startswith(("ξ", "α ≤ 4C")) else 6)
    assert ("raised NameError" in " ".join(repr(result).split())) == ("raises" in slip)
