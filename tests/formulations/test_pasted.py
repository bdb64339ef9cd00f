"""Each formulation can be taken away: pasted on its own, and solved as plain CVXPY."""

import ast
import inspect
import math
from pathlib import Path

import cvxpy as cp
import numpy as np
import pytest
from common import SOFT_FORMS, blobs, matrix

from cvxsvm import SVM, SVR, NuSVM, OneClass, SquaredHingeSVM, formulations, optimum
from cvxsvm.app.cli import main

X, y = blobs(20, shift=0.6)
X /= np.linalg.norm(X, axis=1, keepdims=True)  # on a sphere, for the smallest ball
A, t, s = matrix(6, 4), X @ [3, -2, 0, 1] + y, np.arange(20) % 3 + 0.5
MODELS = [
    SVM(X, y, C=2, sample_weight=s),
    SquaredHingeSVM(X, y, C=2, sample_weight=s),
    NuSVM(X, y, nu=0.6, sample_weight=s),
    SVR(X, t, C=2, epsilon=0.3, sample_weight=s),
    OneClass(X, nu=0.6, sample_weight=s),
]
MODEL_OF = {form.__name__: model for model in MODELS for form in model.FORMULATIONS}
# The value of each form whose objective is not the model's own, from the reference's solution.
VALUE = {
    "max_margin": lambda best: best.margin,
    "nearest_hulls": lambda best: (2 * best.margin) ** 2,
    "regularized": lambda best: best.objective / (s.sum() * 2),
    "reduced_hulls": lambda best: -8 * best.objective / 0.6**2,
    "nu_as_svm": lambda best: (best.objective + 0.6 * best.rho) / best.rho**2,
    "smallest_ball": lambda best: 1 + 2 * best.objective,
}


def arguments(function, model):
    """The model that the function states, and the arguments that it names."""
    names = inspect.signature(function).parameters
    if "A" in names:
        model = model.replace(A=A)
    if isinstance(model, SVM) and "C" not in names:
        model = model.replace(y=X @ [1, 1, 0, 0] > 0.3, C=math.inf)
    return model, {name: getattr(model, name) for name in names if hasattr(model, name)}


@pytest.mark.parametrize("name", MODEL_OF)
def test_what_show_prints_can_be_pasted_and_has_the_references_value(name, capsys):
    assert main(["show", name]) == 0
    program, namespace = capsys.readouterr().out, {}
    assert "imise" in program.partition("import")[0]
    assert "cvxsvm" not in program
    exec(program, namespace)
    model, given = arguments(namespace[name], MODEL_OF[name])
    expected = VALUE.get(name, lambda best: best.objective)(optimum(model))
    assert namespace[name](**given).solve("CLARABEL") == pytest.approx(expected, rel=1e-5)


def test_what_show_prints_of_a_model_is_one_program(capsys):
    assert main(["show", "nu"]) == 0
    namespace = {}
    exec(capsys.readouterr().out, namespace)
    assert all(form.__name__ in namespace for form in NuSVM.FORMULATIONS)


@pytest.mark.filterwarnings("ignore:You are solving a parameterized problem that is not DPP")
@pytest.mark.parametrize("name", [name for name, model in MODEL_OF.items() if hasattr(model, "C")])
def test_with_C_as_a_parameter_one_problem_gives_the_whole_curve(name):
    function, C = getattr(formulations, name), cp.Parameter(nonneg=True)
    model, given = arguments(function, MODEL_OF[name])
    if "C" not in given:
        assert name not in [form.__name__ for form in SOFT_FORMS]
        return
    problem = function(**given | {"C": C})
    divides_by_C = name in ("regularized", "squared_hinge_dual", "ridged_hard_margin")
    assert problem.is_dpp() != divides_by_C
    for C.value in (0.1, 1, 10):
        value = problem.solve("CLARABEL") * (s.sum() * C.value if name == "regularized" else 1)
        assert value == pytest.approx(optimum(model.replace(C=C.value)).objective, rel=1e-6)


def test_the_weighted_norm_refuses_an_A_that_it_would_get_wrong():
    with pytest.raises(ValueError, match="subspace"):
        formulations.weighted_norm(X, y, 1.0, matrix(2, 2))


def test_the_folder_is_functions_of_cvxpy_and_numpy_alone():
    for path in Path(formulations.__file__).parent.glob("[!_]*.py"):
        _, *statements = ast.parse(path.read_text("utf-8")).body
        others = [ast.unparse(s) for s in statements if not isinstance(s, ast.FunctionDef)]
        assert others == ["import cvxpy as cp", "import numpy as np"]
        assert not any(getattr(s, "decorator_list", []) for s in statements)
