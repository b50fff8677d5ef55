"""A starter for students. Of the solution it has only the names and parameters of the functions:
no statement, no comment and no docstring."""

import ast
import re
import textwrap
from collections.abc import Iterator

from refpca.engine.quantities import LIKE_SOLUTION
from refpca.grading.course.course import Course, Name, defined_name
from refpca.grading.solution.functions import Functions
from refpca.languages.program import ForeignProgram
from refpca.reader.source.facts import Function, last_name
from refpca.reader.source.program import Program

DEFAULT_FILE = "pca.py"
_HEAD = '''\
"""Principal component analysis.

Check your work with:  refpca grade {file} --assignment assignment.toml
"""

import numpy as np'''


def starters_for(course: Course, solution: Functions, program: Program) -> dict[str, str]:
    """One file, or one for each module that the functions' names tell apart."""
    used = [
        name
        for name in solution
        if name in course.points or any(c.calls(name) for c in course.calls)
    ]
    files: dict[str, list[str]] = {}
    if isinstance(program, ForeignProgram):
        return _in_its_language(course, used, program)
    for name in used:
        module = Name.of(name).module
        files.setdefault(f"{module}.py" if module else DEFAULT_FILE, []).append(name)
    return {file: _file(course, solution, file, names) for file, names in files.items()}


def _in_its_language(course: Course, names: list[str], program: ForeignProgram) -> dict[str, str]:
    files: dict[str, list[str]] = {}
    for name in names:
        function = program.functions[defined_name(name)]
        file, text = program.language.starter(function, list(_described(course, name)))
        files.setdefault(file, []).append(text)
    return {file: "\n".join(texts) for file, texts in files.items()}


def _file(course: Course, solution: Functions, file: str, names: list[str]) -> str:
    blocks = [_HEAD.format(file=file if file == DEFAULT_FILE else ". --single")]
    for defined in dict.fromkeys(map(defined_name, names)):
        own = [name for name in names if defined_name(name) == defined]
        stubs = "\n\n".join(_stub(course, name, solution[name]) for name in own)
        is_class = Name.of(own[0]).owner
        blocks.append(f"class {defined}:\n{textwrap.indent(stubs, '    ')}" if is_class else stubs)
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
