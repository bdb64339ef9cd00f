"""A setting that several threads borrow is given back as it was found."""

import os
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from threadpoolctl import threadpool_info

from cvxsvm._base import process


def state():
    pools = [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]
    return list(warnings.filters), pools


def the_first_thread_in_may_be_the_first_out():
    entered, leave, inside = threading.Event(), threading.Event(), []

    def first():
        with process.quiet_solvers, process.one_blas_thread():
            inside.append(state())
            entered.set()
            leave.wait()

    before = state()
    with ThreadPoolExecutor(1) as pool:
        done = pool.submit(first)
        entered.wait()
        with process.quiet_solvers, process.one_blas_thread():
            leave.set()
            done.result()
            assert len(state()[0]) == len(before[0]) + 1
        assert set(inside[0][1]) == {1}
        assert state() == before


def test_threads_give_back_what_they_borrow():
    """In a process of its own, as the tests hold BLAS to one thread."""
    code = "import numpy, test_process as t; t.the_first_thread_in_may_be_the_first_out()"
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    subprocess.run(
        [sys.executable, "-c", code], cwd=Path(__file__).parent, env=environment, check=True
    )
