"""The suite beside the same solves in bare CVXPY, and the time that one pair takes to check."""

import contextlib
import warnings
from functools import partial

import cvxpy as cp
from measure import head, row, timed

import cvxsvm
from cvxsvm.equivalence import plain, solvers
from cvxsvm.equivalence.catalogue import VARIANTS


def recorded(work):
    """Each problem that the work solves: its function, its arguments, and every run of a solver."""
    built, call, run = {}, plain.call, solvers.run

    def recording_call(function, values):
        problem = call(function, values)
        built[problem] = function, plain.chosen(function, values), []
        return problem

    def recording_run(problem, solver, settings):
        built[problem][2].append({"solver": solver, **settings})
        run(problem, solver, settings)

    plain.call, solvers.run = recording_call, recording_run
    try:
        work()
    finally:
        plain.call, solvers.run = call, run
    return [entry for entry in built.values() if entry[2]]


def bare(solves):
    for function, arguments, runs in solves:
        problem = function(**arguments)
        for settings in runs:
            with contextlib.suppress(cp.SolverError):
                problem.solve(**settings)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    solves = recorded(cvxsvm.suite)
    turns = [
        [timed(work, 1)[0] for work in (cvxsvm.suite, partial(bare, solves))] for _ in range(9)
    ]
    ours, theirs = map(min, zip(*turns, strict=True))
    head("Solves", "`suite()` (s)", "Bare CVXPY (s)", "Ratio")
    row(
        sum(len(runs) for *_, runs in solves),
        f"{ours:.3g}",
        f"{theirs:.3g}",
        f"{ours / theirs:.3g}",
    )

    head("Variant", "Its own dual (s)", "A wrong dual (s)")
    for name, (primal, dual, data) in VARIANTS.items():
        wrong = partial(dual, C=1.0)
        times = [
            timed(partial(cvxsvm.equivalent, primal, f, data=data), 3)[0] for f in (dual, wrong)
        ]
        row(f"`{name}`", *(f"{seconds:.2g}" for seconds in times))
