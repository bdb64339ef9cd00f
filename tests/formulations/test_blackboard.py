"""Each objective and constraint is what the blackboard says, at random points, with no solver."""

import re
from types import SimpleNamespace

import numpy as np
import pytest
from common import RANK_CASES, A_of, features, loss, problem, stated, weights
from matplotlib.mathtext import MathTextParser
from numpy.testing import assert_allclose
from scipy.linalg import null_space

import cvxsvm
from cvxsvm.equivalence import display


def blackboard(name, svm, v):
    """The objective, and each constraint as a quantity that must be ≤ 0 or = 0."""
    A, X, y, Phi, C, s = A_of(svm), svm.X, svm.y, features(svm), svm.C, weights(svm)
    K, inverse = Phi @ Phi.T, np.linalg.pinv(A.T @ A, rcond=1e-12)
    match name:
        case "primal":
            return v.w @ v.w / 2 + loss(svm, Phi @ v.w + v.b), []
        case "constrained":
            return v.w @ v.w / 2 + loss(svm, X @ v.z + v.b), [v.z - A.T @ v.w]
        case "weighted_norm":
            return v.z @ inverse @ v.z / 2 + loss(svm, X @ v.z + v.b) + v.a @ v.a / 2, []
        case "subspace":
            return v.z @ inverse @ v.z / 2 + loss(svm, X @ v.z + v.b), None
        case "hard_margin":
            return v.w @ v.w / 2, [1 - y * (Phi @ v.w + v.b)]
        case "soft_margin":
            return v.w @ v.w / 2 + C * s @ v.xi, [1 - v.xi - y * (Phi @ v.w + v.b), -v.xi]
        case "dual":
            value = v.alpha.sum() - (y * v.alpha) @ K @ (y * v.alpha) / 2
            return value, [-v.alpha, v.alpha - C * s, *[y @ v.alpha] * svm.bias]
        case "max_margin":
            return v.gamma, [v.gamma - y * (Phi @ v.theta + v.b), np.linalg.norm(v.theta) - 1]
        case "nearest_hulls":
            sums = [v.mu[y > 0].sum() - 1, v.mu[y < 0].sum() - 1]
            return (y * v.mu) @ K @ (y * v.mu), [-v.mu, *sums]
        case "regularized":
            lam = 1 / (s.sum() * C)
            return loss(svm, Phi @ v.w + v.b) / C / s.sum() + lam / 2 * v.w @ v.w, []
        case "representer":
            return v.beta @ K @ v.beta / 2 + loss(svm, K @ v.beta + v.b), [0]


@pytest.mark.parametrize("case", RANK_CASES)
@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize(
    "sample_weight", [None, np.linspace(0.5, 2, 30)], ids=["plain", "weighted"]
)
def test_objectives_and_constraints_match_numpy(case, bias, sample_weight):
    svm = problem(case, C=1.7, bias=bias, sample_weight=sample_weight)
    random = np.random.default_rng(0)
    for form in stated(cvxsvm.FORMULATIONS, svm):
        assert form.problem.is_dcp()
        assert ("b" in form.variables) == (bias and form.name not in ("dual", "nearest_hulls"))
        for variable in form.variables.values():
            variable.value = random.normal(size=variable.shape)
        if form.name == "representer":  # v only names Lᵀβ
            form.variables["v"].value = form.problem.constraints[0].args[1].value
        values = {"b": 0, "a": np.zeros(0)} | {n: v.value for n, v in form.variables.items()}
        objective, residuals = blackboard(form.name, svm, SimpleNamespace(**values))
        assert form.problem.objective.value == pytest.approx(objective, rel=1e-9), form.name
        found = [constraint.expr.value for constraint in form.problem.constraints]
        if residuals is None:  # V⊥ is any basis, so only the length is fixed
            outside = np.linalg.norm(null_space(A_of(svm)).T @ values["z"])
            assert np.linalg.norm(found) == pytest.approx(outside)
            continue
        for ours, expected in zip(found, residuals, strict=True):
            assert_allclose(ours, expected, atol=1e-10, err_msg=form.name)


@pytest.mark.parametrize("recipe", cvxsvm.FORMULATIONS)
def test_each_shows_its_mathematics(recipe):
    with_bias = recipe(problem("tall"))
    assert "imise" in repr(with_bias)
    latex = with_bias._repr_latex_()
    assert latex.count("{") == latex.count("}") > 0


def test_with_no_bias_none_shows_one():
    for form in stated(cvxsvm.FORMULATIONS, problem("tall", bias=False)):
        assert "+ b" not in repr(form) + form._repr_latex_()
        assert "yᵀα" not in repr(form)


HINGE = "Σᵢ max(0, 1 − yᵢ({} + b))".format
IN_W, IN_Z = "yᵢ(wᵀφ(xᵢ) + b)", "C " + HINGE("zᵀxᵢ")
SHOWN = {
    "primal": "minimise ½‖w‖² + C " + HINGE("wᵀAxᵢ"),
    "constrained": f"minimise ½‖w‖² + {IN_Z} subject to z = Aᵀw",
    "weighted_norm": f"minimise ½ zᵀ(AᵀA)⁻¹z + {IN_Z} + ½‖a‖² where w = (Aᵀ)†z + U⊥a",
    "subspace": f"minimise ½ zᵀ(AᵀA)†z + {IN_Z} subject to z ∈ col(Aᵀ), that is V⊥ᵀz = 0",
    "hard_margin": f"minimise ½‖w‖² subject to {IN_W} ≥ 1",
    "soft_margin": f"minimise ½‖w‖² + C Σᵢ ξᵢ subject to {IN_W} ≥ 1 − ξᵢ, ξ ≥ 0",
    "dual": "maximise Σᵢ αᵢ − ½ Σᵢ Σⱼ αᵢαⱼyᵢyⱼKᵢⱼ subject to 0 ≤ αᵢ ≤ C, yᵀα = 0",
    "max_margin": "maximise γ subject to yᵢ(θᵀφ(xᵢ) + b) ≥ γ, ‖θ‖ ≤ 1",
    "nearest_hulls": "minimise ‖Σᵢ μᵢyᵢφ(xᵢ)‖² subject to μ ≥ 0, Σ μᵢ = 1 over each class",
    "regularized": f"minimise (1/n) {HINGE('wᵀφ(xᵢ)')} + (λ/2)‖w‖² where λ = 1/(nC)",
    "representer": "minimise ½ βᵀKβ + C " + HINGE("(Kβ)ᵢ"),
}
AS_TEXT = {
    r"\frac{1}{2}": "½", "^{-1}": "⁻¹", "_{ij}": "ᵢⱼ", r"\max": "max", r"^{\top}": "ᵀ",
    r"^\dagger": "†", r"_\perp": "⊥", "^{2}": "²", "_{i}": "ᵢ", "_{j}": "ⱼ", "-": "−",
    r"\Vert": "‖", r"\sum": "Σ", r"\in ": "∈", r"\ge": "≥", r"\le": "≤",
    r"\alpha": "α", r"\beta": "β", r"\gamma": "γ", r"\theta": "θ", r"\lambda": "λ", r"\mu": "μ",
    r"\xi": "ξ", r"\varphi": "φ",
}  # fmt: skip


@pytest.mark.parametrize("recipe", cvxsvm.FORMULATIONS)
def test_the_text_and_the_latex_say_what_is_solved(recipe):
    """``SHOWN`` restates ``blackboard`` above, which the problems are held against."""
    form = recipe(problem("tall"))
    text = repr(form).split("\n", 1)[1].split("with")[0]
    latex = form._repr_latex_().split(r"\\", 1)[1].split(r"\text{with}")[0]
    for command, symbol in AS_TEXT.items():
        latex = latex.replace(command, symbol)
    latex = re.sub(r"\\(text|quad|[,\\])|[&{}]", "", latex)
    assert "".join(text.split()) == "".join(latex.split()) == "".join(SHOWN[form.name].split())


def test_regularized_shows_its_lambda():
    assert "λ = 0.00833333" in repr(cvxsvm.regularized(problem(C=4)))  # 1/(30 × 4)


@pytest.mark.parametrize(
    ("recipe", "changes", "instead"),
    [
        (cvxsvm.weighted_norm, {"A": np.ones((6, 4))}, "subspace"),
        (cvxsvm.primal, {"C": np.inf}, "hard_margin"),
        (cvxsvm.soft_margin, {"kernel": cvxsvm.kernels.RBF(1)}, "dual"),
        (cvxsvm.nearest_hulls, {"bias": False}, "hard_margin"),
    ],
)
def test_one_that_does_not_apply_says_which_to_use(recipe, changes, instead):
    with pytest.raises(cvxsvm.NotApplicableError, match=instead):
        recipe(problem().replace(**changes))


def test_every_command_in_the_latex_is_one_that_tex_has():
    """Matplotlib's parser refuses any other, such as Unicode's own spelling of lambda."""
    forms = [getattr(cvxsvm.formulations, name) for name in cvxsvm.formulations.__all__]
    latex = " ".join(display.as_latex(display.blackboard(form)) for form in forms)
    assert latex.isascii()
    for command in set(re.findall(r"\\[A-Za-z]+", latex)) - {r"\le", r"\ge"}:
        MathTextParser("path").parse(f"${command}{{x}}{{x}}$")
