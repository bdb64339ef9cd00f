"""What a release stored still opens."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from write_pickles import readings

import cvxsvm

HERE = Path(__file__).parent
STORED = {
    f"{path.stem}: {name}": pair
    for path in HERE.glob("objects_*.pickle")
    for name, pair in pickle.loads(path.read_bytes()).items()
}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("name", STORED)
def test_a_stored_object_opens_whole(name):
    data, expected = STORED[name]
    opened = pickle.loads(data)
    assert expected
    for item in (opened, pickle.loads(pickle.dumps(opened))):
        found = readings(name, item)
        assert repr(item)
        for attribute, value in expected.items():
            if np.asarray(value).dtype.kind == "f":
                np.testing.assert_allclose(found[attribute], value, 1e-11, 1e-13, err_msg=attribute)
            else:
                np.testing.assert_equal(found[attribute], value, attribute)
    if name.endswith(("right", "wrong")):
        assert bool(opened) == name.endswith("right")


def test_stored_problems_give_their_stored_solutions():
    pairs = pickle.loads((HERE / "solutions.pickle").read_bytes())
    pairs += [
        (pickle.loads(data), pickle.loads(STORED[name.replace("SVM:", "Solution:")][0]))
        for name, (data, _) in STORED.items()
        if " SVM:" in name
    ]
    assert len(pairs) >= 17
    for svm, stored in pairs:
        fresh = cvxsvm.optimum(svm)
        assert stored.objective == pytest.approx(fresh.objective)
        assert stored.decision_function(svm.X) == pytest.approx(fresh.decision_function(svm.X))
        assert svm.kernel is not None or stored.w == pytest.approx(fresh.w)
