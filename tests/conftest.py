import os
import textwrap
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest

from refpca.engine.launch import Launcher
from refpca.grading.failed_search import DEBUG
from refpca.grading.judge import judge
from refpca.grading.rules import Rules
from refpca.reader.settings import ReadingSettings

# A grade survives an error in the search for its fix. No test should.
os.environ[DEBUG] = "1"


@pytest.fixture(scope="session")
def launcher():
    with closing(Launcher()) as started:
        yield started


@pytest.fixture(scope="session")
def grade(launcher):
    """Grade source text, which gets numpy imported, or a dict of files. Options are of `Rules`."""

    def run(source, reading=None, **options):
        if isinstance(source, str):
            source = {"work.py": "import numpy as np\n" + textwrap.dedent(source)}
        files = {n: c.encode() if isinstance(c, str) else c for n, c in source.items()}
        rules = replace(Rules(**options), reading=ReadingSettings(**reading or {}))
        return judge("work", files, rules, partial(launcher.start, memory_mb=rules.memory_mb))

    return run
