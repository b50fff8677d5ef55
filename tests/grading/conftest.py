import pytest

from refpca.grading.classroom.assignment import rules_from
from refpca.grading.course.files import code_files
from refpca.grading.solution.draft import draft_from
from refpca.grading.solution.writing import assignment_text


@pytest.fixture(scope="session")
def drafts():
    return {}


@pytest.fixture
def init(launcher, drafts, tmp_path):
    """From a solution's path to its draft, and to the rules of the assignment that is written."""

    def run(solution, starter=None):
        key = repr([path and code_files(path) for path in (solution, starter)])
        if key not in drafts:
            drafts[key] = draft_from(solution, starter, launcher.start)
        draft = drafts[key]
        text = assignment_text(draft.course, str(solution), draft.allowed, draft.offered)
        (tmp_path / "assignment.toml").write_text(text, encoding="utf-8")
        return draft, rules_from(tmp_path / "assignment.toml")

    return run
