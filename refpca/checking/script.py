"""A failure as a script for a bug report: it needs numpy and the library, and not refpca.

It compares one output with what numpy's SVD of the centered data gives.
"""

import re
import textwrap
from collections.abc import Iterable
from itertools import chain
from math import inf, isfinite, sqrt
from typing import NamedTuple

import numpy as np

from refpca.checking.libraries.adapter import Adapter
from refpca.checking.sequences.calls import assigned
from refpca.checking.ways import NAN
from refpca.checking.witnesses import DIVISORS, witnesses
from refpca.core.arrays import Numbers
from refpca.engine.convert import k_argument
from refpca.engine.outcome import Outcome
from refpca.engine.process import LOST, TIME_LIMIT
from refpca.engine.reading import Call, variables_in
from refpca.engine.records import Example, plain
from refpca.engine.shrink import LARGE
from refpca.engine.subject import Subject
from refpca.spec.cases.case import Case
from refpca.spec.cases.library import tapered, uniform
from refpca.spec.laws.law import Check
from refpca.spec.laws.tolerance import CLASSROOM, LEVELS, THRESHOLD, real_part
from refpca.worker.forms import FORMS


class _Shown(NamedTuple):
    """Two expressions that should be equal, the lines before them, and their two `values`."""

    got: str
    expected: str
    body: str
    values: list[Numbers]


def example_of(
    adapter: Adapter, subject: Subject, outcome: Outcome, check: Check, title: str
) -> Example:
    """For a failed `check`. The script's lines are run here, so the example's numbers are those
    that the script prints."""
    call, roles, case = outcome.reading.call, outcome.reading.expressions, outcome.case
    shown_by = (
        _shown(adapter, subject, outcome, check, pair, reads_all=reads_all)
        for reads_all in (False, True)
        for pair in witnesses(adapter, outcome, check.law)
    )
    first = next(shown_by)
    got, expected, body, values = next(filter(_differs, chain([first], shown_by)), first)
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
    uses_new_rows = re.search(r"^Y0 = ", body, re.MULTILINE)
    return Example(
        plain(case.X),
        k_argument(call, case),
        plain(case.new_rows) if uses_new_rows else None,
        next((role for role in roles if role in variables_in(got)), "call"),
        re.sub(r"\[:len\(\w+\)\]", "", got),
        shown[0],
        shown[1],
        str(outcome.crash) if outcome.crash and check.law == "runs" else None,
        script,
    )


def _shown(
    adapter: Adapter,
    subject: Subject,
    outcome: Outcome,
    check: Check,
    pair: tuple[str, str],
    *,
    reads_all: bool,
) -> _Shown:
    """With `reads_all` the script reads every output, since reading one may spoil another."""
    got, expected = pair
    roles = " ".join(outcome.reading.expressions)
    used = f"{got} {expected} {roles if reads_all else ''}" if got else roles
    used += " components" * bool(variables_in(used) & {"C", "C_own"})
    used += " variances noise_variance" * ("C_own" in used)
    body = _body(adapter, outcome, used, may_refuse=check.law == NAN)
    values: list[Numbers] = []
    if got and not (outcome.crash and outcome.crash.kind in (LOST, TIME_LIMIT)):
        expressions = [f"np.add({got}, 0.0)", f"np.add({expected}, 0.0)"]
        reply = subject.run(Call("", body), None, expressions)
        values = [real_part(a, CLASSROOM) for each in reply.values for a in each.arrays.values()]
    return _Shown(got, expected, body, values)


def _differs(shown: _Shown) -> bool:
    got, _, _, values = shown
    if not got or len(values) != 2:
        return not got
    return np.size(values[1]) not in (1, np.size(values[0])) or not np.all(values[0] == values[1])


def _body(adapter: Adapter, outcome: Outcome, used: str, *, may_refuse: bool) -> str:
    """The data, the library's answer and numpy's, each only as far as `used` needs it. numpy's
    comes last and from copies, so that no name that the library's lines use can spoil it."""
    call, roles, case = outcome.reading.call, outcome.reading.expressions, outcome.case
    read = {role: text for role, text in roles.items() if role in variables_in(used)}
    lines = _reference(adapter, case, variables_in(used) - roles.keys())
    mentioned = variables_in(" ".join([call.setup, *read.values(), *lines, used]))
    samples = {"X": case.X} | ({"Y": case.new_rows} if mentioned & {"Y", "Y0", "Z_new"} else {})
    form = FORMS[call.form]

    def handed(names: Iterable[str]) -> list[str]:
        source = "{}" if call.form == "array" else form.source
        return [f"{name} = {source.format(f'{name}0.copy()')}" for name in names]

    own = [*filter(None, [form.imports]), *handed(samples), call.setup]
    if read:
        # In one statement, since an output's name may be one that the next expression uses.
        texts = [f"np.asarray({text})" for text in read.values()]
        listed = (
            texts[0] if len(texts) == 1 else "(\n" + "".join(f"    {t},\n" for t in texts) + ")"
        )
        own += [*handed(samples.keys() & assigned(call.setup)), f"{', '.join(read)} = {listed}"]
    if may_refuse:
        tried = textwrap.indent("\n".join(own), "    ")
        own = ["try:", tried, "except Exception:", "    raise SystemExit  # a refusal is right"]
    asked = f"k = {k_argument(call, case)}"
    inputs = [*(f"{name}0 = {_literal(rows)}" for name, rows in samples.items()), asked]
    if "k" in assigned(call.setup):
        lines.insert(0, asked)
    if call.request != "count" and (width := outcome.answer and outcome.answer.width):
        lines = [f"share, k = k, {width}", *lines] if call.fixed_share else [f"k = {width}", *lines]
    return "\n\n".join("\n".join(block) for block in (inputs, own, lines) if block)


def _reference(adapter: Adapter, case: Case, needed: set[str]) -> list[str]:
    data = "X0" if case.X.dtype == np.float64 else "X0.astype(float)"
    divisor = DIVISORS[adapter.standardize or "n"]
    scaled = "({} - center) / scale" if adapter.standardize else "{} - center"
    definitions = {
        "n, d": "X0.shape",
        "center": f"{data}.mean(axis=0)" if adapter.center else "np.zeros(d)",
        "scale": f"np.sqrt(np.sum((X0 - center) ** 2, axis=0) / {divisor})"
        if adapter.standardize
        else "1",
        "Z": scaled.format("X0"),
        "Z_new": scaled.format("Y0"),
        "_, s, Vt": "np.linalg.svd(Z, full_matrices=False)",
        "w": f"s**2 / {DIVISORS[adapter.divisor]}",
        "noise": "w[k:].sum() / max(min(n, d) - k, 1)",
        "C": "components.T * (w[:k] - noise) @ components + noise * np.eye(d)",
        "C_own": "components.T * (variances[:k] - noise_variance) @ components"
        " + noise_variance * np.eye(d)",
    }
    lines: list[str] = []
    for names, source in reversed(definitions.items()):
        if variables_in(names) & needed - {"_"}:
            lines.insert(0, f"{names} = {source}")
            needed = needed | variables_in(source)
    return lines


def _tolerance(got: Numbers, expected: Numbers, ratio: float | None) -> float:
    """Halfway, in digits, between the error seen and the most that the law allows. With no
    ratio, half of the digits."""
    if ratio is None or not isfinite(ratio) or np.size(expected) not in (1, np.size(got)):
        return float(np.nan_to_num(np.abs(expected)).max(initial=0.0)) * sqrt(LEVELS["svd"].u)
    error = float(np.nan_to_num(np.abs(got - expected), posinf=inf).max())
    return min(error * sqrt(THRESHOLD / ratio), error / 2)


def _literal(rows: Numbers) -> str:
    if rows.size > LARGE and np.array_equal(rows, uniform(*rows.shape)):
        return f"np.random.RandomState(0).random_sample({rows.shape}) - 0.5"
    if rows.size > LARGE and np.array_equal(rows, tapered(*rows.shape)):
        return f"({_literal(uniform(*rows.shape))}) / np.arange(1, {rows.shape[1] + 1})"
    # By way of its text, a float32 is written with the few digits that it has.
    listed = list(
        map(str, (rows.astype(str).astype(float) if rows.dtype.kind == "f" else rows).tolist())
    )
    dtype = "" if rows.dtype == np.float64 else f", dtype=np.{rows.dtype}"
    if len(flat := f"np.array([{', '.join(listed)}]{dtype})") < 90:
        return flat
    return "np.array([\n" + "".join(f"    {row},\n" for row in listed) + f"]{dtype})"
