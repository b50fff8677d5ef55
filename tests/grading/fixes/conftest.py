import textwrap
from functools import partial

import pytest

from refpca.grading.fixes import with_fix
from refpca.grading.judge import judge
from refpca.grading.rules import Rules


@pytest.fixture(scope="session")
def mend(launcher):
    """Grade wrong work and search for its fix. Source text gets numpy imported on line 1."""

    def run(source, rules=None):
        if isinstance(source, str):
            source = {"work.py": ("import numpy as np" + textwrap.dedent(source)).encode()}
        rules, start, examinations = rules or Rules(), partial(launcher.start), []
        result = judge("work", source, rules, start, examinations.extend)
        assert result.verdict == "wrong", result.reason
        mended = with_fix(result, source, examinations, rules, start)
        assert (mended.verdict, mended.score, mended.parts) == ("wrong", result.score, result.parts)
        return mended

    return run
