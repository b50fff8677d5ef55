"""Where a live function or class was written: in a file, a notebook's cell, or a %%time cell."""

import __future__

import ast
import inspect
import linecache
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from types import CodeType, FunctionType

from refpca.grading.live.objects import Definition, functions_in, globals_of, name_of, refusal

Node = ast.FunctionDef | ast.Lambda | ast.ClassDef
_TIMED = "<timed exec>"  # the file name of code under %%time


@dataclass(frozen=True)
class Source:
    """`text` is the whole file or cell, and `file` is None for a cell."""

    file: str | None
    text: str
    node: Node
    methods: tuple[FunctionType, ...] = ()


def source_of(definition: Definition) -> Source:
    found = _of_class(definition) if isinstance(definition, type) else _of_function(definition)
    if found is None:
        raise refusal(
            f"Python has not kept the source of {name_of(definition)}. Define it with def or "
            "class in a file or a notebook's cell"
        )
    return found


def _of_function(function: FunctionType) -> Source | None:
    for file, text, tree, line in _places(function):
        nodes = [each for each in ast.walk(tree) if _is_function_at(each, function, line)]
        if len(nodes) > 1:
            raise refusal(f"line {line} has several lambdas. Give each a line of its own")
        if nodes and isinstance(nodes[0], ast.FunctionDef | ast.Lambda):
            return Source(file, text, nodes[0])
    return None


def _of_class(cls: type) -> Source | None:
    """A class in a notebook does not know its cell, but its methods do."""
    methods: dict[tuple[str, int], list[FunctionType]] = {}
    found = None
    for function in functions_in(cls):
        for file, text, tree, line in _places(function):
            for node in _classes_named(cls, tree):
                if node.lineno <= line <= (node.end_lineno or 0):
                    methods.setdefault((text, node.lineno), []).append(function)
                    found = found or Source(file, text, node)
    if found:
        return Source(
            found.file, found.text, found.node, (*methods[found.text, found.node.lineno],)
        )
    scope = globals_of(cls)
    file = str(scope["__file__"]) if "__file__" in scope else None
    for text in [_text_of(file, scope)] if file else _cells(scope):
        for node in reversed(_classes_named(cls, _parsed(text))):
            if _has_the_members(cls, node):
                return Source(file, text, node)
    return None


def _places(function: FunctionType) -> Iterator[tuple[str | None, str, ast.Module, int]]:
    """The file, text, syntax tree and first line of a function, if its source is kept."""
    code, scope = function.__code__, function.__globals__
    if code.co_filename == _TIMED:
        for text in _cells(scope):
            if line := _line_of(code, tree := _parsed(text), code.co_firstlineno + 1):
                yield None, text, tree, line
                return
    elif text := _text_of(code.co_filename, scope):
        file, tree, line = code.co_filename, _parsed(text), code.co_firstlineno
        if file != scope.get("__file__"):
            yield None, text, tree, line
        elif line := _line_of(code, tree, line):  # the file may have been edited since
            yield file, text, tree, line
        else:
            raise refusal(
                f"{file} has changed since {code.co_name} was imported from it. Restart Python or "
                "reload the module"
            )


def _text_of(file: str, scope: dict[str, object]) -> str:
    linecache.checkcache(file)
    return "".join(linecache.getlines(file, scope))


def _cells(scope: dict[str, object]) -> Iterator[str]:
    """IPython's inputs, newest first. A cell magic gives its body, after a blank line."""
    history = scope.get("_ih")
    for text in reversed(history if isinstance(history, list) else []):
        match _parsed(text).body:
            case [
                ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic"), [_, _, ast.Constant(body)]))
            ]:
                yield f"\n{body!s}"
            case _:
                yield text


def _parsed(text: str) -> ast.Module:
    """Magics become calls. Text that is no Python gives an empty module."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with suppress(SyntaxError):
            return ast.parse(text)
        from IPython.core.inputtransformer2 import TransformerManager

        padding = "\n" * (len(text) - len(text.lstrip("\n")))
        with suppress(SyntaxError):
            return ast.parse(padding + TransformerManager().transform_cell(text))  # type: ignore[no-untyped-call]
    return ast.Module([], [])


def _line_of(code: CodeType, tree: ast.Module, expected: int) -> int | None:
    """The nearest line at which the source compiles to this code."""
    if "@pytest_ar" in code.co_names:  # pytest has rewritten its assertions
        return expected
    flags = code.co_flags & __future__.annotations.compiler_flag
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            codes = codes_in(compile(tree, "", "exec", flags, dont_inherit=True))
    except SyntaxError:
        return None
    lines = (each.co_firstlineno for each in codes if _instructions(each) == _instructions(code))
    return min(lines, key=lambda line: abs(line - expected), default=None)


def codes_in(code: CodeType) -> list[CodeType]:
    """Those of the functions and classes that are defined inside it."""
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    return [*inner, *(deeper for each in inner for deeper in codes_in(each))]


def _instructions(code: CodeType) -> tuple[object, ...]:
    constants = [_instructions(c) if isinstance(c, CodeType) else c for c in code.co_consts]
    return code.co_name, code.co_code, code.co_names, code.co_varnames, constants


def _is_function_at(node: ast.AST, function: FunctionType, line: int) -> bool:
    code = function.__code__
    if isinstance(node, ast.FunctionDef):
        return (node.name, first_line(node)) == (code.co_name, line)
    if not isinstance(node, ast.Lambda) or (code.co_name, node.lineno) != ("<lambda>", line):
        return False
    # From Python 3.11, instructions know their columns, which tell a line's lambdas apart.
    spans = [each[2:] for each in getattr(code, "co_positions", list)() if each[3]]
    body = node.body
    if not spans or body.lineno != body.end_lineno:
        return True
    starts, ends = zip(*spans, strict=True)
    return bool(body.col_offset <= min(starts) and max(ends) <= body.end_col_offset)


def _classes_named(cls: type, tree: ast.Module) -> list[ast.ClassDef]:
    classes = (each for each in ast.walk(tree) if isinstance(each, ast.ClassDef))
    return [each for each in classes if each.name == cls.__name__]


def _has_the_members(cls: type, node: ast.ClassDef) -> bool:
    annotated = [ast.unparse(each.target) for each in node.body if isinstance(each, ast.AnnAssign)]
    methods = {each.name for each in node.body if isinstance(each, ast.FunctionDef)}
    return annotated == list(inspect.get_annotations(cls)) and methods <= set(vars(cls))


def first_line(node: Node) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
