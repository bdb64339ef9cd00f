"""The manual's page on setting homework is true."""

import re

import pytest
from common import ROOT
from matplotlib import pyplot

from cvxsvm.homework.handouts import file_stem


def test_the_examples_run():
    pytest.importorskip("cvxopt")
    page = (ROOT / "docs" / "homework.md").read_text("utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.M | re.S)
    assert len(blocks) == 4
    exec("\n".join(blocks), {})
    pyplot.close()
    assert f"`{file_stem('Ada', 'hard')}.md`" in page
