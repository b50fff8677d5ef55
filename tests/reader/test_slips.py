"""A slip that changes what a program delivers never keeps full marks.

Whether it changes anything is decided here, by running both versions in plain Python. refpca only
lends the text of its calls to the right version.
"""

import ast
import contextlib
import io
import re
import warnings
from random import Random

import numpy as np
import pytest

from tests.reader.rewriting import labelled_scripts, with_slip

NOT_PLAIN = r"while |input\(|argparse|matplotlib|random"
RIGHT = {
    name: source
    for name, source, label in labelled_scripts()
    if label["verdict"] == "correct" and not re.search(NOT_PLAIN, source)
}
X = np.random.default_rng(0).normal(size=(30, 5)) @ np.triu(np.ones((5, 5))) * 3 + np.arange(5)


def delivered(source, readings):
    """The numbers that the calls return or leave in public attributes, or that a script prints."""
    found = []
    scope = {"np": np, "__name__": "work", "print": lambda *values, **_: None}
    is_script = any(each.call.startswith("the data is put in") for each in readings)
    if is_script:
        scope |= {"__name__": "__main__", "print": lambda *values, **_: found.append(values)}
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for node in ast.parse(source).body:
            if is_script or not isinstance(node, (ast.Expr, ast.For)):
                with contextlib.suppress(OSError, NameError):
                    exec(compile(ast.Module([node], []), "work", "exec"), scope)
        for reading in [] if is_script else readings[:1] + readings[-1:]:
            if not any("is the right" in each for each in reading.conventions):
                variables = scope | {"X": X.copy(), "Y": X[:7] + 1, "k": 2}
                exec(reading.call, variables)
                found += [variables.get(name) for name in ("result", "fitted")]
                expressions = (text.partition(" (")[0] for text in reading.outputs.values())
                found += [eval(each, variables) for each in expressions]
    return list(_numbers(found))


def _numbers(value):
    if isinstance(value, dict):
        value = [each for key, each in value.items() if not str(key).startswith("_")]
    if isinstance(value, (list, tuple)):
        for each in value:
            yield from _numbers(each)
    elif np.asarray(value).dtype.kind in "iufc":
        yield np.abs(np.asarray(value))  # signs are free
    elif hasattr(value, "__dict__") and not callable(value):
        yield from _numbers(vars(value))


def differ(one, other):
    if [each.shape for each in one] != [each.shape for each in other]:
        return True
    return not all(np.allclose(a, b, rtol=0.02, atol=1e-3) for a, b in zip(one, other, strict=True))


@pytest.mark.parametrize(
    ("seed", "programs", "slips"),
    [(0, 8, 3), *(pytest.param(s, len(RIGHT), 4, marks=pytest.mark.long) for s in range(1, 4))],
)
def test_a_slip_that_changes_what_is_delivered_loses_full_marks(
    grade, seed, programs, slips, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    rng, changed, kept_marks = Random(seed), 0, []
    for name in rng.sample(sorted(RIGHT), programs):
        readings = grade({"work.py": RIGHT[name]}).readings
        for source in filter(None, (with_slip(RIGHT[name], rng) for _ in range(slips))):
            try:
                is_changed = differ(delivered(RIGHT[name], readings), delivered(source, readings))
            except Exception:  # it needs refpca's stand-ins, or the slip makes it raise
                continue
            changed += is_changed
            if is_changed and grade({"work.py": source}, seconds=2).score == 100:
                kept_marks.append(f"{name}\n{source}")
    assert not kept_marks, "\n\n".join(kept_marks)
    assert changed >= programs / 2
