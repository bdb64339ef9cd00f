"""How often each tool is right on problems with proven optima, and whether it knows when not."""

import json
import warnings
from collections import Counter
from functools import partial
from pathlib import Path

import cvxpy as cp
import numpy as np
from measure import head, row, textbook, value
from sklearn.svm import SVC

import cvxsvm

CASES = json.loads((Path(__file__).parents[1] / "tests/cases/soft.json").read_text())
SOLVERS = [name for name in ("CLARABEL", "ECOS", "OSQP") if name in cp.installed_solvers()]
HARD = (cvxsvm.hard_margin, cvxsvm.max_margin, cvxsvm.nearest_hulls)


def stated(case):
    return cvxsvm.SVM(case["X"], case["y"], A=case["A"], C=case["C"], bias=case["bias"])


def features(svm):
    return svm.X if svm.A is None else svm.X @ svm.A.T


# Each tool gives the value that it reached, and whether it claimed success.
def reference(svm):
    solution = cvxsvm.optimum(svm)
    return solution.objective, solution.certified


def formulation(recipe, solver, svm):
    solution = recipe(svm).solve(solver)
    return solution.objective, solution.certified


def plain_cvxpy(solver, svm):
    problem, _, _ = textbook(features(svm), svm.y, svm.C, svm.bias)
    problem.solve(solver=solver)
    return problem.value, problem.status == "optimal"


def svc(svm):
    if not svm.bias:
        raise cvxsvm.NotApplicableError("SVC always has a bias.")
    Phi = features(svm)
    model = SVC(kernel="linear", C=svm.C, max_iter=10**7).fit(Phi, svm.y)  # or it may never stop
    w = model.coef_[0]
    return value(w @ w, svm.y, Phi @ w + model.intercept_, svm.C), model.fit_status_ == 0


def tally(name, tools):
    counts = Counter()
    for case in CASES:
        for tool in tools:
            try:
                reached, claimed = tool(stated(case))
            except cvxsvm.NotApplicableError:
                continue
            except (cvxsvm.SolveError, cp.SolverError, ValueError):
                reached, claimed = np.nan, False
            error = abs(reached / case["objective"] - 1) if claimed else np.nan
            counts.update(solves=1, right=int(error <= 1e-6), flagged=int(not claimed))
            counts.update(wrong=int(error > 1e-6), far=int(error > 1e-4))
    row(name, *(counts[key] for key in ("solves", "right", "flagged", "wrong", "far")))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    head("Tool", "Solves", "Right", "Flagged", "Silently off by 1e-6", "By 1e-4")
    tally("`optimum`", [reference])
    soft = [recipe for recipe in cvxsvm.FORMULATIONS if recipe not in HARD]
    for solver in [None, *SOLVERS]:
        tools = [partial(formulation, recipe, solver) for recipe in soft]
        tally(f"The formulations, {solver or 'no solver named'}", tools)
    for solver in SOLVERS:
        tally(f"Plain CVXPY, {solver}", [partial(plain_cvxpy, solver)])
    tally("`SVC`", [svc])

    solved = [(cvxsvm.optimum(stated(case)), case) for case in CASES]
    objective = max(abs(s.objective / case["objective"] - 1) for s, case in solved)
    z = max(np.linalg.norm(s.z - c["z"]) / (np.linalg.norm(c["z"]) or 1) for s, c in solved)
    print(f"\nThe worst relative errors of `optimum`: {objective:.0e} in the value, {z:.0e} in z.")
