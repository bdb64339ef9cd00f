import signal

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


@pytest.fixture(autouse=True)
def default_ctrl_c():
    """A shell starts a job in the background with Ctrl-C ignored, and children inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)
