"""From a cell's text to Python statements, whether it is Python 3, Python 2 or IPython."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from refpca.reader.source.cells import Cell

# These magics run their argument as ordinary code.
_CODE_MAGICS = {"time", "capture", "prun", "writefile", "file"}
_PRINT_STATEMENT = re.compile(r"(^[ \t]*|[:;][ \t]*)print\b(?=[ \t]*[^ \t(=.,)\n#])", re.MULTILINE)
_OLD_EXCEPT = re.compile(r"^([ \t]*except [\w.]+)[ \t]*,[ \t]*(\w+[ \t]*:)", re.MULTILINE)
_OLD_RAISE = re.compile(r"^([ \t]*raise [\w.]+)[ \t]*,(.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Parsed:
    statements: list[ast.stmt]
    python2: bool = False


def parse(cell: Cell) -> Parsed:
    """Raises SyntaxError, with a line of the cell, when it is none of the three."""
    try:
        return Parsed(list(_flattened(_tree(cell.text))))
    except SyntaxError as error:
        failure = error
    text = cell.text
    if cell.number is not None or re.search(r"^\s*[%!]", text, re.MULTILINE):
        text = _without_magics(text)
        try:
            return Parsed(list(_flattened(_tree(text))))
        except SyntaxError as error:
            failure = error
    if _PRINT_STATEMENT.search(text) or _OLD_EXCEPT.search(text) or isinstance(failure, TabError):
        return Parsed(list(_flattened(_tree(_from_python2(text)))), python2=True)
    raise failure


def _tree(text: str) -> list[ast.stmt]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            tree = ast.parse(text)
            return (_Magics().visit(tree) if "get_ipython" in text else tree).body
        except (RecursionError, MemoryError, ValueError):
            raise SyntaxError("it is nested too deeply for Python to read") from None


def _without_magics(text: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    blank = re.match(r"(?:[ \t]*\n)*", text)
    assert blank
    code = text[blank.end() :]
    padding = "\n" * blank[0].count("\n")  # IPython drops these, and the line numbers must hold
    indent = code[: len(code) - len(code.lstrip(" \t"))]  # Jupyter forgives an indented cell
    code = re.sub(f"(?m)^{indent}", "", code)
    try:
        return padding + str(TransformerManager().transform_cell(code))  # type: ignore[no-untyped-call]
    except Exception:  # IPython's tokenizer fails on some broken code, which Python then reports
        return text


def _from_python2(text: str) -> str:
    # `print x, y` becomes the tuple `print, x, y`, which can run over several lines as it did.
    text = (
        _PRINT_STATEMENT.sub(r"\1print,", text)
        .replace("print, >>", "print, ")
        .replace("print,>>", "print,")
    )
    text = _OLD_RAISE.sub(r"\1(\2)", _OLD_EXCEPT.sub(r"\1 as \2", text))
    return text.expandtabs(8).replace("<>", "!=")


def _flattened(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Top-level statements, with the main block opened, and one import in each."""
    for statement in statements:
        match statement:
            case ast.If(test=ast.Compare(ast.Name("__name__"), [operator])):
                is_main = isinstance(operator, (ast.Eq, ast.Is, ast.In))
                yield from _flattened(statement.body if is_main else statement.orelse)
            case ast.Import(names=[_, _, *_] as names):
                yield from (ast.copy_location(ast.Import([name]), statement) for name in names)
            case ast.ImportFrom(module=module, names=[_, _, *_] as names, level=level):
                for name in names:
                    yield ast.copy_location(ast.ImportFrom(module, [name], level), statement)
            case ast.Assign([ast.Name(called)], ast.Lambda(parameters, body)):
                template = ast.parse(f"def {called}(): return").body[0]
                assert isinstance(template, ast.FunctionDef)
                template.args = parameters
                template.body = [ast.copy_location(ast.Return(body), body)]
                yield ast.copy_location(template, statement)
            case _:
                yield statement


class _Magics(ast.NodeTransformer):
    """Put in a magic's place the code that it runs. Any other magic does nothing."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        return _run_by(node.value) or self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match _run_by(node):
            case [ast.Expr(value)]:
                return value
        return self.generic_visit(node)


def _run_by(call: ast.expr) -> list[ast.stmt]:
    match call:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), kind), arguments):
            texts = [str(each.value) for each in arguments if isinstance(each, ast.Constant)]
            name, _, line = " ".join(texts[:2]).partition(" ")
            above = "\n" * (call.lineno - (kind != "run_cell_magic"))
            if name == "pylab":
                return _tree(f"{above}import numpy; from pylab import *")
            if name in _CODE_MAGICS:
                code = texts[-1] if kind == "run_cell_magic" else line
                return parse(Cell("", "", 0, above + code)).statements
    return []
