"""A starter for students. Of the solution it has only the names and parameters of the functions:
no statement, no comment and no docstring."""

import ast
import re
import textwrap
from collections.abc import Iterator

from refpca.engine.quantities import LIKE_SOLUTION
from refpca.grading.course.course import Course, defined_name
from refpca.grading.solution.functions import Functions
from refpca.reader.source.facts import Function, last_name

_HEAD = '''\
"""Principal component analysis.

Check your work with:  refpca grade {file} --assignment assignment.toml
"""

import numpy as np'''


def starter_for(course: Course, solution: Functions, file: str) -> str:
    blocks = [_HEAD.format(file=file)]
    used = [
        name
        for name in solution
        if name in course.points or any(c.calls(name) for c in course.calls)
    ]
    for owner in dict.fromkeys(map(defined_name, used)):
        stubs = [
            _stub(course, name, solution[name]) for name in used if defined_name(name) == owner
        ]
        methods = textwrap.indent("\n\n".join(stubs), "    ")
        blocks.append(stubs[0] if owner in solution else f"class {owner}:\n{methods}")
    return "\n\n\n".join(blocks) + "\n"


def _stub(course: Course, name: str, node: Function) -> str:
    kinds = [each for each in map(last_name, node.decorator_list) if each.endswith("method")]
    lines = list(_described(course, name))
    docstring = '"""' + "\n".join(lines) + "\n" * (len(lines) > 1) + '"""\n' if lines else ""
    body = textwrap.indent(
        f'{docstring}raise NotImplementedError("write {node.name} here")', "    "
    )
    return (
        "".join(f"@{kind}\n" for kind in kinds) + f"def {node.name}({_parameters(node)}):\n{body}"
    )


def _parameters(node: Function) -> str:
    arguments = ast.parse(f"def f({ast.unparse(node.args)}): pass").body[0].args  # type: ignore[attr-defined]
    for each in ast.walk(arguments):
        if isinstance(each, ast.arg):
            each.annotation = None
    for defaults in (arguments.defaults, arguments.kw_defaults):
        defaults[:] = [
            d if isinstance(d, ast.Constant | None) else ast.Constant(None) for d in defaults
        ]
    return ast.unparse(arguments)


def _described(course: Course, name: str) -> Iterator[str]:
    """What it must give, which the assignment tells students anyway."""
    called = next((each for each in course.calls if each.function == name), None)
    for result, quantity in called.results.items() if called else ():
        what = "see the handout" if quantity.name == LIKE_SOLUTION else quantity
        if result.startswith("model"):
            yield f"Sets self.{result.partition('.')[2]}: {what}."
        else:
            item = re.sub(r"^result_?", "", result)
            item = f" item {item}" if item.isdigit() else item
            yield f"Returns{item}: {what}.".replace("\\", "\\\\").replace('"', "'")
