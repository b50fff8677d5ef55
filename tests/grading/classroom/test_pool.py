import json
import os
import subprocess
import sys

import pytest

from refpca.grading.classroom.grader import Job
from refpca.grading.classroom.pool import grade_in_pool
from refpca.grading.rules import Rules
from tests.support import RIGHT, ROOT

MODULE = "tests.grading.classroom.test_pool"


class Fatal:
    """The process that unpickles this ends."""

    def __reduce__(self):
        return os._exit, (1,)


def verdicts():
    files = [{"pca.py": Fatal()}, {"pca.py": RIGHT.encode()}]
    jobs = enumerate(Job("ann", None, each, ()) for each in files)
    return [
        json.loads(text)["verdict"] for _, text in grade_in_pool(jobs, Rules(), 1, isolate=True)
    ]


# A process with a second thread does not fork.
@pytest.mark.parametrize(
    "start", ["", pytest.param("threading.Timer(0.9, int).start()", marks=pytest.mark.slow)]
)
def test_a_process_that_dies_costs_only_its_own_job(start):
    code = f"import threading\nfrom {MODULE} import verdicts\n{start}\nprint(verdicts())"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, cwd=ROOT, check=True)
    assert done.stdout.strip() == b"['review', 'correct']"
