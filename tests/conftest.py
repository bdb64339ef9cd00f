import matplotlib
import pytest
from threadpoolctl import threadpool_limits

matplotlib.use("Agg")
pytest.register_assert_rewrite("common")


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """The matrices here are small, and threads only slow them on a busy machine."""
    with threadpool_limits(1):
        yield
