"""What can be shown of a problem: its optimum, a line that the user placed, or a step of SMO."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cvxsvm._base.errors import InputError, NotApplicableError, SolveError, inaccuracies
from cvxsvm.analysis.smo import smo
from cvxsvm.app.play.scene import Json
from cvxsvm.models import SVM, Solution
from cvxsvm.qp.bounds import NEAR
from cvxsvm.reference.answers import certify, judge
from cvxsvm.reference.optimum import optimum
from cvxsvm.reference.report import costs, kkt_table

# More steps of SMO than anyone would watch.
MOST_STEPS = 2000
# A point whose yf is this near to 1 is shown as on its margin.
ON_MARGIN = 1e-7


@dataclass(frozen=True, eq=False)
class Fit:
    """A decision function f, with what is known of it. A line that was placed has no α."""

    svm: SVM
    f: Callable[[np.ndarray], np.ndarray]
    squared_norm: float
    b_interval: tuple[float, float]
    primal: float
    w: np.ndarray | None = None
    z: np.ndarray | None = None
    alpha: np.ndarray | None = None
    gap: float | None = None

    @cached_property
    def table(self) -> dict[str, np.ndarray]:
        """The KKT table, as in an answer key."""
        svm = self.svm
        yf = svm.y * self.f(svm.X)
        yf[np.abs(yf - 1) <= ON_MARGIN] = 1
        alpha = np.zeros(len(yf)) if self.alpha is None else self.alpha
        return kkt_table(svm.y, alpha, yf, costs(svm._weights, svm.C))

    @property
    def slacks(self) -> np.ndarray:
        """Each row's ξ, times its weight."""
        return self.svm._weights * self.table["ξ"]

    def numbers(self) -> Json:
        """The ``Numbers`` of ``static/types.d.ts``."""
        table, half_norm, dual = self.table, self.squared_norm / 2, self.alpha is not None
        loss = self.svm.C * self.slacks.sum() if math.isfinite(self.svm.C) else None
        return {
            "primal": self.primal,
            "halfNorm": half_norm,
            "loss": loss,
            "sumAlpha": table["α"].sum() if dual else None,
            "dual": table["α"].sum() - half_norm if dual else None,
            "gap": self.gap,
            "margin": self.squared_norm**-0.5 if self.squared_norm else math.inf,
            "w": self.w,
            "z": self.z,
            "b": sum(self.b_interval) / 2,
            "bInterval": self.b_interval,
            "yf": table["yf"],
            "xi": table["ξ"],
            "alpha": table["α"] if dual else None,
            "mu": table["μ"] if dual else None,
            "kinds": table["kind"] if dual else None,
        }


def best(svm: SVM) -> Fit:
    """The optimum, or a ``SolveError`` if it is not accurate enough to draw."""
    solution = optimum(svm)
    if not solution.certified:
        raise SolveError(
            f"No answer could be certified: the duality gap is still {solution.gap:.1e}. "
            "Lower C, or change the kernel."
        )
    # The value can be certified though the scores have lost their digits. So check them by KKT.
    excess = svm.y * solution.decision_function(svm.X) - 1
    amiss = np.where(excess > 0, solution.kinds != "none", solution.kinds != "bound")
    if (np.abs(excess) > NEAR)[amiss & (svm._weights > 0)].any():
        raise SolveError(
            f"The optimum is {solution.objective:.6g}, but rounding spoils its scores. "
            "Lower C, change the kernel, or standardise the features."
        )
    return _of(svm, solution)


def placed(svm: SVM, handles: np.ndarray) -> tuple[Fit, str]:
    """The line through two handles, with its margin f = +1 through a third, and a remark.

    A line that the problem does not allow is first made into one that it does.
    """
    if svm.kernel is not None:
        raise NotApplicableError(
            "With a kernel, the boundary is no line. Choose the linear kernel."
        )
    origin, remarks = handles[:2].mean(axis=0), []
    try:
        z = np.linalg.solve(handles[1:] - handles[0], [0, 1])
    except np.linalg.LinAlgError:
        raise InputError("Your line's three handles are in a row. Move one of them.") from None
    feature_map = svm._samples.map
    w = feature_map.from_z(z)
    if feature_map.svd.rank < 2:
        z = feature_map.to_z(w)
        remarks.append("A confines z, so your line is turned to suit.")
    if not svm.bias:
        origin = np.zeros(2)
        remarks.append("With no bias, your line is moved to pass through 0.")

    def f(X: np.ndarray) -> np.ndarray:
        return (X - origin) @ z

    b, yf = float(-origin @ z), (svm.y * f(svm.X))[svm._weights > 0]
    if math.isinf(svm.C) and yf.min() < 1 - ON_MARGIN:
        primal = math.inf  # certify would narrow the margin, and give that line's value
        remarks.append("A hard margin allows no slack, and your line has some.")
    else:
        primal = certify(svm, w=w, b=b).upper
    fit = Fit(svm, f, squared_norm=w @ w, b_interval=(b, b), primal=primal, w=w, z=z)
    return fit, " ".join(remarks)


def stepped(svm: SVM, step: int) -> tuple[Fit, Json]:
    """SMO after this many steps, or at its end, and the ``Run`` of ``static/types.d.ts``."""
    with inaccuracies() as cut_short:
        run = smo(svm, steps=MOST_STEPS)
    assert run.iterates is not None
    alphas = np.vstack([np.zeros(len(svm.y)), run.iterates])
    step = min(step, len(run.history))
    if step:
        judged = judge(svm, alpha=alphas[step])
        solution = judged.solution(svm, judged.value, "SMO")
        # The best biases of an unfinished w need not include the optimum's, so show only f's own.
        fit = replace(_of(svm, solution), b_interval=(solution.b, solution.b))
    else:
        primal = svm.C * svm._weights.sum()
        fit = Fit(svm, lambda X: 0 * X[:, 0], squared_norm=0, b_interval=(0, 0), primal=primal)
    if math.isinf(svm.C) and fit.slacks.any():  # f/least is feasible, if f separates the classes
        least = fit.table["yf"][svm._weights > 0].min()
        fit = replace(fit, primal=fit.squared_norm / 2 / least**2 if least > 0 else math.inf)
    return replace(fit, alpha=alphas[step]), {
        "step": step,
        "history": [0, *run.history],
        "pair": np.flatnonzero(alphas[step] != alphas[max(step - 1, 0)]),
        "converged": len(run.history) < MOST_STEPS or not cut_short,
    }


def _of(svm: SVM, solution: Solution) -> Fit:
    explicit = svm.kernel is None
    return Fit(
        svm=svm,
        f=solution.decision_function,
        squared_norm=solution.margin**-2,
        b_interval=solution.b_interval,
        primal=solution.objective,
        w=solution.w if explicit else None,
        z=solution.z if explicit else None,
        alpha=solution._alpha,
        gap=solution.gap,
    )
