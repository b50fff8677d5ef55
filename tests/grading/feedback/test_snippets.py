"""Each "run this" snippet, pasted after the student's code, runs or stops as its example says."""

import ast
import contextlib
import io
import json
import re
import sys
import types
import warnings

import numpy as np
import pytest

from refpca.grading.classroom.assignment import rules_from
from refpca.grading.course.files import code_files
from refpca.grading.judge import judge
from refpca.reader.source.cells import cells_of
from refpca.reader.source.parse import parse
from tests.grading.test_judge import FOLDER, PINNED, files_of

pytestmark = pytest.mark.slow


def run_as_a_notebook(files, monkeypatch):
    """The names that the student's code defines. Their data files and screens are not here, so a
    statement that fails is passed over."""
    cells = [cell for cell in cells_of(files) if not cell.prose]
    modules = {cell.module: types.ModuleType(cell.module) for cell in cells}
    for name, module in modules.items():
        module.mat = np.asmatrix  # as in the numpy that some of them were written for
        monkeypatch.setitem(sys.modules, name, module)
    for cell in cells * 2:  # a cell or a file may need a later one
        with contextlib.suppress(SyntaxError):
            for statement in parse(cell).statements:
                if not re.search(
                    r"matplotlib|plt\.|pylab|input\(", ast.unparse(statement)
                ) or isinstance(statement, ast.FunctionDef | ast.ClassDef):
                    with contextlib.suppress(Exception, SystemExit):
                        code = compile(
                            ast.fix_missing_locations(ast.Module([statement], [])), "", "exec"
                        )
                        exec(code, vars(modules[cell.module]))
    return {name: value for module in modules.values() for name, value in vars(module).items()}


@pytest.fixture
def paste(tmp_path, monkeypatch):
    """Check each of a result's snippets, and return how many there are."""

    def error_of(code, files):
        quiet = contextlib.redirect_stdout(io.StringIO())
        with quiet, warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            namespace = run_as_a_notebook(files, monkeypatch)
            try:
                exec(code, namespace)
            except Exception as raised:
                return f"{type(raised).__name__}: {raised}"
        return ""

    def run(result, files):
        monkeypatch.chdir(tmp_path)
        examples = [each.example for each in [*result.mistakes, *result.problems] if each.example]
        for example in examples:
            error = error_of(example.code, files)
            assert error.partition(":")[0] == (example.error or "").partition(":")[0], error
        return len(examples)

    return run


@pytest.mark.parametrize(
    "key", [k for k, pin in PINNED.items() if pin["verdict"] == "wrong" or pin["mistakes"]]
)
def test_every_snippet_runs_after_the_students_code(grade, paste, key):
    files = files_of(*key.split("/"))
    paste(grade(files, seconds=2), files)


@pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.glob("courses/*/")))
def test_every_snippet_of_a_course_runs_too(name, init, launcher, paste):
    course = FOLDER / "courses" / name / "expected.json"
    rules = init(course.with_name("solution.py"), course.with_name("starter.py"))[1]
    works = [code_files(course.parent / entry) for entry in json.loads(course.read_text())]
    assert sum(paste(judge("work", files, rules, launcher.start), files) for files in works) >= 3


def test_the_snippet_of_a_declared_call_runs_too(launcher, paste):
    files = code_files(FOLDER / "courses/declared_unsorted.py")
    rules = rules_from(FOLDER / "courses/declared_unsorted.toml")
    assert paste(judge("work", files, rules, launcher.start), files)
