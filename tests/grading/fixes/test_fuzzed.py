"""What the search reads: a trace from the submission's process, and the student's text."""

import ast
import subprocess
from shutil import which

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refpca.grading.fixes.change import Change, Edit
from refpca.grading.fixes.patch import Patch, stands_alone
from refpca.grading.fixes.sites import Sites
from refpca.grading.fixes.values import Recognizer
from refpca.grading.fixes.versions import Version
from refpca.reader.source.cells import cells_of
from refpca.reader.source.program import Program
from refpca.spec.cases.classroom import Domain, suite
from refpca.worker.trace import Trace
from tests.fuzzing import NUMBERS, RANDOMS

CASE = suite(0, Domain()).probes.first
RECOGNIZER = Recognizer(CASE)


@given(RANDOMS)
def test_a_spoiled_trace_gives_values_whose_shapes_fit_their_entries(rng):
    trace = Trace()
    for site, value in enumerate([CASE.X.mean(axis=0), 3, np.eye(2), CASE.X[:2, :2], 0.5]):
        trace.note(site, value)
    packed = trace.packed()
    for _ in range(rng.randint(1, 4)):
        packed[rng.randrange(len(packed))] = rng.choice([n for n in NUMBERS if n != 10**400])
    with np.errstate(all="ignore"):
        found = RECOGNIZER.trace(packed[: rng.choice([None, rng.randrange(len(packed))])])
    for value in (value for values in found.values.values() for value in values):
        assert value.entries.size == value.size or (value.shape and not value.entries.size)


OPERANDS = ["X", "µ", "(X)", "-X", "X @ µ", "X + µ", "X[:, 0]", "f( X,\n  'é' )", "X if µ else µ"]
LAYOUTS = ["y = {}", "y = ({})  # é", "s = '李'; y = {}", "if µ: y = {}", "y = [\n\t{},\n]"]


@given(
    lines=st.lists(st.tuples(*map(st.sampled_from, (LAYOUTS, OPERANDS))), min_size=1, max_size=3),
    template=st.sampled_from(["{}.T", "{} - mean", "{}[::-1]", "sort({})"]),
    rng=RANDOMS,
)
def test_a_patch_makes_the_edit_and_no_other(lines, template, rng):
    source = "\n".join(layout.format(operand) for layout, operand in lines)
    sites = Sites(Program({"work.py": source.encode()}).statements)
    site = rng.choice([s for s in sites.all if s.is_read and s.written and _is_value(s.node)])
    (text,) = Patch(sites, [Change((Edit(site, template.format(site)),))]).texts.values()

    class Expected(ast.NodeTransformer):
        def visit(self, node):
            if type(node) is type(site.node) and _span(node) == _span(site.node):
                return ast.parse(template.format(f"({ast.unparse(node)})"), mode="eval").body
            return self.generic_visit(node)

    assert ast.dump(ast.parse(text)) == ast.dump(Expected().visit(ast.parse(source)))
    for statement in (s for s in sites.all if isinstance(s.node, ast.stmt) and stands_alone(s)):
        (text,) = Patch(sites, [Change((Edit(statement, "z = 1", "after"),))]).texts.values()
        assert len(ast.parse(text).body) == len(ast.parse(source).body) + 1


def _is_value(node):
    return isinstance(node, ast.Name | ast.BinOp | ast.UnaryOp | ast.Call | ast.Subscript)


def _span(node):
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


LINES = st.lists(st.sampled_from(["a = 1", "", "-- b", "@@ é", "\tc", "\\ d", "\f"]), min_size=1)


@pytest.mark.skipif(not which("patch"), reason="needs patch")
@settings(max_examples=settings().max_examples // 2)
@given(old=LINES, new=LINES, ending=st.sampled_from(["\n", "\r\n"]))
def test_patch_turns_any_file_into_the_changed_one(tmp_path_factory, old, new, ending):
    path = tmp_path_factory.mktemp("diff") / "work.py"
    before, after = (ending.join(["x = 0", *lines, ""]).encode() for lines in (old, [*new, "z"]))
    path.write_bytes(before)
    files, text = {"work.py": before}, after.decode().replace("\r\n", "\n")
    diff = Version(files, cells_of(files), {0: text}).fix.diff.encode()
    subprocess.run(["patch", "--binary", path], input=diff, check=True, capture_output=True)
    assert path.read_bytes() == after
