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
            return ast.parse(text).body
        except (RecursionError, MemoryError, ValueError):
            raise SyntaxError("it is nested too deeply for Python to read") from None


def _without_magics(text: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    code = text.lstrip("\n")
    indent = code[: len(code) - len(code.lstrip(" "))]  # Jupyter forgives an indented first line
    code = re.sub(f"(?m)^{indent}", "", code)
    padding = "\n" * (len(text) - len(code))  # IPython drops these, and the line numbers must hold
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
    """Top-level statements, with the main block and timed code opened, and one import in each."""
    for statement in statements:
        match statement:
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__"))):
                yield from _flattened(statement.body)
            case ast.Import(names=[_, _, *_] as names):
                yield from (ast.copy_location(ast.Import([name]), statement) for name in names)
            case ast.ImportFrom(module=module, names=[_, _, *_] as names, level=level):
                for name in names:
                    yield ast.copy_location(ast.ImportFrom(module, [name], level), statement)
            case ast.Expr(
                ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), kind), arguments)
            ):
                yield from _inside_magic(kind, arguments, statement.lineno)
            case ast.Assign([ast.Name(called)], ast.Lambda(parameters, body)):
                template = ast.parse(f"def {called}(): return").body[0]
                assert isinstance(template, ast.FunctionDef)
                template.args = parameters
                template.body = [ast.copy_location(ast.Return(body), body)]
                yield ast.copy_location(template, statement)
            case _:
                yield statement


def _inside_magic(kind: str, arguments: list[ast.expr], line: int) -> list[ast.stmt]:
    texts = [argument.value for argument in arguments if isinstance(argument, ast.Constant)]
    if len(texts) < 2 or texts[0] not in _CODE_MAGICS:
        return []
    above = line if kind == "run_cell_magic" else line - 1
    return parse(Cell("", "", 0, "\n" * above + str(texts[-1]))).statements
