import pytest

from refpca.grading.classroom.assignment import rules_from
from refpca.grading.solution.draft import draft_from
from refpca.grading.solution.writing import assignment_text


@pytest.fixture
def init(launcher, tmp_path):
    """From a solution's path to its draft, and to the rules of the assignment that is written."""

    def run(solution, starter=None):
        draft = draft_from(solution, starter, launcher.start)
        text = assignment_text(draft.course, str(solution), draft.allowed, draft.offered)
        (tmp_path / "assignment.toml").write_text(text, encoding="utf-8")
        return draft, rules_from(tmp_path / "assignment.toml")

    return run
