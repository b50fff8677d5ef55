"""An assignment is made from each solution, written, read again, and then grades its variants."""

from functools import partial

import pytest

from refpca.grading.classroom.assignment import rules_from
from refpca.grading.judge import judge
from refpca.grading.solution.draft import draft_from
from refpca.grading.solution.writing import assignment_text
from tests.grading.solution.shapes import SHAPES
from tests.support import named

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", SHAPES)
def test_right_work_passes_and_a_slip_costs_its_own_function(name, launcher, tmp_path):
    shape, solution = SHAPES[name], tmp_path / "solution.py"
    source = "import numpy as np\n" + shape.source
    solution.write_text(source)
    draft = draft_from(solution, None, launcher.start)
    text = assignment_text(draft.course, "solution.py", draft.allowed, draft.offered)
    assert [path.name for path in tmp_path.iterdir()] == ["solution.py"]
    (tmp_path / "assignment.toml").write_text(text)
    rules = rules_from(tmp_path / "assignment.toml")
    assert (draft.result.verdict, set(rules.course.points)) == ("correct", shape.functions), text
    assert rules.course.calls == draft.course.calls

    def graded(source):
        return judge("work", {"work.py": source.encode()}, rules, partial(launcher.start))

    def edited(old, new):
        assert old in source
        return graded(source.replace(old, new))

    assert graded(draft.starters["pca.py"]).score == 0
    for edit in shape.right:
        result = edited(*edit)
        assert (result.verdict, result.score) == ("correct", 100), (edit, text)
    for edit, losing, mistakes in shape.wrong:
        result = edited(*edit)
        lost = {part.part for part in result.parts if not part.score}
        assert result.verdict == ("wrong" if losing else "broken"), (edit, text)
        assert lost == (losing or shape.functions), (edit, text)
        assert mistakes is None or set(named(result)) == mistakes, (edit, text)
        assert result.mistakes or result.problems or result.reason
