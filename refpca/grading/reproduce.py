"""Lines that a student can paste below their own code to see the same result."""

import ast
import re

import numpy as np

from refpca.core.arrays import Numbers
from refpca.engine.convert import inputs_for, k_argument
from refpca.engine.reading import Call
from refpca.engine.wide import narrowed, widening
from refpca.reader.source.script import script_of
from refpca.spec.cases.case import Case
from refpca.worker.forms import FORMS


def lines_to_paste(call: Call, case: Case, expression: str) -> str:
    samples, others = inputs_for(call, case)
    body = call.setup
    if script := script_of(call):
        body, expression = script.as_source(expression, data="Xc" if call.given else "X")
    body = re.sub(r"(.*?)(saved\(.*?, '[\w.]+'(?:, '[^']+', \w+)?\))", _with_saving, body)
    if call.width:
        body, expression = f"{widening(call.width, samples)}\n{body}", narrowed(expression)
    used = set(re.findall(r"(?<![\w.])\w+", f"{call.setup} {body} {expression}"))
    if script:  # its own variables may have the names of our new rows and our k
        used -= {"Y", "k"} - {"k" * script.takes_k, "Y" * ("Y" in call.setup)}
    needed = [FORMS[call.form].imports, FORMS["frame"].imports * ("pd.DataFrame" in body)]
    lines = ["import numpy as np", *dict.fromkeys(n for n in needed if n not in body)]
    lines += [
        f"{name} = {FORMS[call.form].source.format(_literal(rows))}"
        for name, rows in samples.items()
        if name in used
    ]
    lines += [
        f"{name} = np.array({_literal(value)})" for name, value in others.items() if name in used
    ]
    lines += [f"k = {k_argument(call, case)}"] if "k" in used else []
    prints = bool(expression) and not expression.startswith("printed()")
    return "\n".join([*lines, body, *[f"print({expression})"] * prints])


def shown_k(call: Call, case: Case) -> float | None:
    """None if the code takes no k, and chooses the number of components itself."""
    return None if call.request == "own" else k_argument(call, case)


def _literal(array: Numbers) -> str:
    return repr((array if array.dtype.kind != "f" else np.round(array, 12) + 0.0).tolist())


def _with_saving(found: re.Match[str]) -> str:
    """The worker's `saved` helper, spelt out in numpy."""
    call = ast.parse(found[2], mode="eval").body
    assert isinstance(call, ast.Call)
    data, name, *layout = (ast.unparse(argument) for argument in call.args)
    saving = f"np.save({name}, {data})"
    if layout:
        header = (
            f", header={layout[0]}.join(f'x{{j}}' for j in range({data}.shape[1])), comments=''"
            if layout[1] == "True"
            else ""
        )
        saving = f"np.savetxt({name}, {data}, delimiter={layout[0]}{header})"
    return f"{saving}\n{found[1]}{name}"
