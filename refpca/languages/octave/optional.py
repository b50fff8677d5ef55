"""Which parameters may be left out. Octave has no defaults, so the body tests for them."""

import ast
import re
from collections.abc import Sequence

from refpca.languages.sketch import python_name

_COUNT = re.compile(r"nargin(?:\(\))? (<=?|>=?|==) (\d+)")
_MISSING = re.compile(r"not np\.exist\('(\w+)'")


def defaults_in(body: Sequence[ast.stmt], parameters: Sequence[str]) -> dict[str, str]:
    """From a function's sketch: the constant that each one is then given, or else "None"."""
    found: dict[str, str] = {}
    for node in (each for statement in body for each in ast.walk(statement)):
        if not isinstance(node, ast.If) or any(isinstance(each, ast.Raise) for each in node.body):
            continue
        test = ast.unparse(node.test)
        optional, then = _MISSING.findall(test), node.body
        if counted := _COUNT.search(test):
            passed = int(counted[2]) - (counted[1] in ("<", ">="))
            optional += parameters[max(passed, 1) :]
            then = node.orelse if counted[1].startswith(">") else node.body
        constants = {
            ast.unparse(each.targets[0]): ast.unparse(each.value)
            for each in then
            if isinstance(each, ast.Assign) and isinstance(each.value, ast.Constant)
        }
        for name in optional:
            if found.get(name, "None") == "None":
                found[name] = constants.get(python_name(name), "None")
    return found
