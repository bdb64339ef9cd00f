"""A basis that was updated as rows came and went, against NumPy's solve of its KKT system."""

import numpy as np
import pytest

from cvxsvm.qp.basis import Basis
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.explicit import FeatureSpace
from cvxsvm.qp.spaces.gram import GramSpace

N, P = 150, 90


def drawn(on_gram, groups):
    random = np.random.default_rng(groups)
    F = random.normal(size=(N, P))
    F[-1] = 2 * F[10] - F[12]  # on the line through two rows of its own group
    return F, Programme(
        features=GramSpace(F @ F.T) if on_gram else FeatureSpace(F, F),
        targets=random.normal(size=N),
        lower=np.full(N, -1e3),
        upper=np.full(N, 1e3),
        totals=np.arange(groups) + 1.0,
        groups=np.append(np.arange(N - 1) % 2, 0) if groups == 2 else None,
    )


def by_numpy(F, programme, rows):
    members = programme.members[:, rows].astype(float)
    system = np.block([[F[rows] @ F[rows].T, members.T], [members, np.zeros((len(members),) * 2)]])
    beta = np.zeros(N)
    right = np.append(programme.targets[rows], programme.totals)
    beta[rows] = np.linalg.solve(system, right)[: len(rows)]
    return beta


@pytest.mark.parametrize("groups", [0, 1, 2])
@pytest.mark.parametrize("on_gram", [False, True])
def test_rows_enter_and_leave_with_no_new_factorisation(on_gram, groups, monkeypatch):
    F, programme = drawn(on_gram, groups)
    basis, random = Basis(programme, np.arange(60)), np.random.default_rng(0)
    monkeypatch.setattr(programme.space, "factor", None)
    for entering in range(60, 120):
        leaving = random.choice(basis.others)
        if entering % 3 == 0:
            basis = basis.exchanged(leaving, entering)
        else:
            basis = basis.with_row(entering) if entering % 3 == 1 else basis.without(leaving)
        # One pass, so that refinement cannot hide a wrong factor.
        beta, _ = basis.solve_kkt(np.zeros(N), passes=1)
        assert beta == pytest.approx(by_numpy(F, programme, basis.rows), abs=1e-10)
    assert len(basis.rows) == 60


@pytest.mark.parametrize("groups", [0, 1, 2])
@pytest.mark.parametrize("on_gram", [False, True])
def test_a_dependent_row_cannot_enter_until_one_that_it_depends_on_leaves(on_gram, groups):
    basis = Basis(drawn(on_gram, groups)[1], np.arange(60))
    assert basis.with_row(N - 1) is None
    assert N - 1 in basis.without(12).with_row(N - 1).rows
