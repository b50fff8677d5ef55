import cProfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refpca.reader.source.flow import Flow
from refpca.reader.source.program import Program
from refpca.reader.source.work import CallGraph
from tests.support import notebook

NAMES = st.sampled_from("abcf")
STATEMENTS = st.builds(
    str.format,
    st.sampled_from(["{} = {} + {}", "{} += {}", "{}[0] = {}", "{} = 1", "def {}(): return {}"]),
    NAMES,
    NAMES,
    NAMES,
)


@given(st.lists(STATEMENTS, min_size=1, max_size=9))
def test_what_feeds_a_statement_is_its_sources_and_theirs(lines):
    program = Program({"w.py": "\n".join(lines).encode()})
    flow = Flow(program.statements, CallGraph(program))
    indices = range(len(flow.statements))
    behind = [{s for name in flow.reads(i) for s in flow.sources(i, name)} for i in indices]
    for _ in indices:
        behind = [found.union(*(behind[i] for i in found)) for found in behind]
    assert [flow.feeding(i) for i in indices] == behind
    assert [flow.fed_by([i]) for i in indices] == [
        {j for j in indices if i in behind[j]} for i in indices
    ]


LOAD = "import numpy as np, pandas as pd\nX = pd.read_csv('iris.csv').values"
PCA = """
    C = X - X.mean(axis=0)
    w, V = np.linalg.eigh(np.cov(C.T))
    W = V[:, np.argsort(w)[::-1][:2]]
    scores = C @ W
    t0 = scores[0, 0]
"""


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param("", "t{j} = scores[:, 0] * {j}; m{j} = np.std(t{j})", marks=pytest.mark.slow),
        ("", "t{j} = t{i} + 1"),
        ("", "t0 += 1"),
        ("X = X + 0", ""),
    ],
)
def test_the_work_on_a_notebook_grows_in_proportion_to_its_length(grade, before, after):
    def calls(length):
        cells = [LOAD, *[before] * length, PCA]
        cells += [after.format(i=i, j=i + 1) for i in range(length)]
        with cProfile.Profile() as profile:
            assert grade(notebook(*filter(None, cells))).verdict == "correct"
        return sum(entry.callcount for entry in profile.getstats())

    calls(0)  # the truths are proved once
    short, middle, long = calls(50), calls(100), calls(200)
    assert long - middle < 2.1 * (middle - short)
