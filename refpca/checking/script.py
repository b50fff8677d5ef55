"""A failure as a script for a bug report: it needs numpy and the library, and not refpca.

It compares one output with what numpy's SVD of the centered data gives.
"""

import re
import textwrap
from math import inf, isfinite, sqrt

import numpy as np

from refpca.checking.libraries.adapter import Adapter
from refpca.checking.ways import NAN
from refpca.checking.witnesses import DIVISORS, witness
from refpca.core.arrays import Numbers
from refpca.engine.convert import k_argument
from refpca.engine.outcome import Outcome
from refpca.engine.process import LOST, TIME_LIMIT
from refpca.engine.reading import Call, variables_in
from refpca.engine.records import Example, plain
from refpca.engine.shrink import LARGE
from refpca.engine.subject import Subject
from refpca.spec.cases.library import uniform
from refpca.spec.laws.law import Check
from refpca.spec.laws.tolerance import CLASSROOM, THRESHOLD, real_part
from refpca.worker.forms import FORMS


def example_of(
    adapter: Adapter, subject: Subject, outcome: Outcome, check: Check, title: str
) -> Example:
    """`check` is the failure of one of the laws of an answer. The script's lines are run here, so
    the example's numbers are those that it prints."""
    call, roles, case = outcome.reading.call, outcome.reading.expressions, outcome.case
    got, expected = witness(adapter, outcome, check.law)
    used = f"{got} {expected}" if got else " ".join(roles)
    body = _body(adapter, outcome, used, may_refuse=check.law == NAN)
    values: list[Numbers] = []
    if got and not (outcome.crash and outcome.crash.kind in (LOST, TIME_LIMIT)):
        reply = subject.run(
            Call("", body), None, [f"np.add({got}, 0.0)", f"np.add({expected}, 0.0)"]
        )
        values = [real_part(a, CLASSROOM) for each in reply.values for a in each.arrays.values()]
    ending = ""
    if len(values) == 2:
        tolerance = _tolerance(values[0], values[1], check.ratio)
        ending = (
            f"\n\ngot = {got}\nexpected = {expected}\n"
            f"np.testing.assert_allclose(got, expected, rtol=0, atol={tolerance:.0e})"
        )
    comment = textwrap.fill(title, 98, initial_indent="# ", subsequent_indent="# ")
    script = f"{comment}\nimport numpy as np\n{adapter.imports.rstrip()}\n\n{body}{ending}\n"
    if ending and values[1].ndim == 0:
        values[1] = np.full(values[0].shape, values[1])
    shown = [plain(value) for value in values] if ending else [None, None]
    uses_new_rows = re.search(r"^Y = ", body, re.MULTILINE)
    return Example(
        plain(case.X),
        k_argument(call, case),
        plain(case.new_rows) if uses_new_rows else None,
        next((role for role in roles if role in variables_in(got)), "call"),
        re.sub(r"\[:len\(\w+\)\]", "", got),
        shown[0],
        shown[1],
        str(outcome.crash) if outcome.crash else None,
        script,
    )


def _body(adapter: Adapter, outcome: Outcome, used: str, *, may_refuse: bool) -> str:
    """The data, numpy's answer and the library's, each only as far as `used` needs it."""
    call, roles, case = outcome.reading.call, outcome.reading.expressions, outcome.case
    data = "X" if case.X.dtype == np.float64 else "X.astype(float)"
    center = f"{data}.mean(axis=0)" if adapter.center else "np.zeros(X.shape[1])"
    spread = f"np.sqrt(np.sum((X - center) ** 2, axis=0) / {DIVISORS[adapter.standardize or 'n']})"
    reference = {
        "n": "len(X)",
        "original": "X.copy()",
        "center": center,
        "scale": spread if adapter.standardize else "1",
        "Z": "(X - center) / scale" if adapter.standardize else "X - center",
        "Z_new": "(Y - center) / scale" if adapter.standardize else "Y - center",
        "_, s, Vt": "np.linalg.svd(Z, full_matrices=False)",
        "w": f"s**2 / {DIVISORS[adapter.divisor]}",
        "noise": "w[k:].sum() / max(min(X.shape) - k, 1)",
    }
    outputs = [
        f"{role} = np.asarray({text})"
        for role, text in roles.items()
        if role in variables_in(used) and text != role
    ]
    own = [call.setup, *outputs]
    if may_refuse:
        tried = textwrap.indent("\n".join(own), "    ")
        own = ["try:", tried, "except Exception:", "    raise SystemExit  # a refusal is right"]
    needed = variables_in(used) - roles.keys()
    lines: list[str] = []
    for names, source in reversed(reference.items()):
        if variables_in(names) & needed - {"_"}:
            lines.insert(0, f"{names} = {source}")
            needed |= variables_in(source)
    samples = {"X": case.X} | (
        {"Y": case.new_rows} if "Y" in variables_in(" ".join(own + lines)) else {}
    )
    if call.form != "array":
        forming = [f"{name} = {FORMS[call.form].source.format(name)}" for name in samples]
        own = [*filter(None, [FORMS[call.form].imports]), *forming, *own]
    inputs = [
        *(f"{name} = {_literal(rows)}" for name, rows in samples.items()),
        f"k = {k_argument(call, case)}",
    ]
    return "\n\n".join("\n".join(block) for block in (inputs, lines, own) if block)


def _tolerance(got: Numbers, expected: Numbers, ratio: float | None) -> float:
    """Halfway, in digits, between the error seen and the most that the law allows."""
    if ratio is None or not isfinite(ratio) or np.size(expected) not in (1, np.size(got)):
        return 0.0
    error = float(np.nan_to_num(np.abs(got - expected), posinf=inf).max())
    return min(error * sqrt(THRESHOLD / ratio), error / 2)


def _literal(rows: Numbers) -> str:
    if rows.size > LARGE and np.array_equal(rows, uniform(*rows.shape)):
        return f"np.random.RandomState(0).random_sample({rows.shape}) - 0.5"
    # By way of its text, a float32 is written with the few digits that it has.
    listed = list(
        map(str, (rows.astype(str).astype(float) if rows.dtype.kind == "f" else rows).tolist())
    )
    dtype = "" if rows.dtype == np.float64 else f", dtype=np.{rows.dtype}"
    if len(flat := f"np.array([{', '.join(listed)}]{dtype})") < 90:
        return flat
    return "np.array([\n" + "".join(f"    {row},\n" for row in listed) + f"]{dtype})"
