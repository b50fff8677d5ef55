"""Write the Python of a reading, or of the lines to paste, in a submission's language."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from refpca.languages.language import Definition

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.MatMult: "@"}
_ONLY_CONVERT = ("np.array", "np.asarray", "np.matrix", "list")


class Untranslatable(Exception):
    pass


class Dialect(ABC):
    """One is made for each piece of code, since it remembers what earlier lines assigned."""

    constants: ClassVar[Mapping[object, str]]
    #: Templates for Python's calls and operators, with the arguments by number.
    templates: ClassVar[Mapping[str, str]]

    def __init__(self, functions: Mapping[str, "Definition"]) -> None:
        self.functions = functions

    def code(self, source: str) -> str:
        """Raises Untranslatable."""
        try:
            tree = ast.parse(source)
        except SyntaxError:
            raise Untranslatable from None
        return "\n".join(
            self.statement(each) for each in tree.body if not isinstance(each, ast.Import)
        )

    def statement(self, node: ast.stmt) -> str:
        match node:
            case ast.Assign([target], value):
                return self.assignment(target, value)
            case ast.Expr(value):
                return self.expression(value)
        raise Untranslatable

    def expression(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(str(text)):
                return repr(text)
            case ast.Constant(value):
                return (
                    self.constants[value] if value is None or type(value) is bool else repr(value)
                )
            case ast.Name(name):
                return name
            case ast.UnaryOp(ast.USub(), inner):
                return f"-{self.expression(inner)}"
            case ast.List([ast.List(), *_] as rows):
                return self.matrix(
                    [[*map(self.expression, getattr(row, "elts", ()))] for row in rows]
                )
            case ast.List(items):
                return self._filled("vector", ", ".join(map(self.expression, items)))
            case ast.Attribute(inner, "T"):
                return self._filled("T", self._operand(inner))
            case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
                return self._filled(_SIGNS[type(sign)], self._operand(left), self._operand(right))
            case ast.Subscript(inner, ast.Constant(int() | str() as key)):
                return self.item(inner, key)
            case ast.Call(ast.Name(name), arguments, keywords) if name in self.functions:
                called = self.functions[name]
                own = dict(
                    zip((a.arg for a in called.sketch.args.args), called.parameters, strict=True)
                )
                passed = dict(zip(called.parameters, map(self.expression, arguments), strict=False))
                passed |= {
                    own.get(each.arg or "", ""): self.expression(each.value) for each in keywords
                }
                return self.call(called, passed)
            case ast.Call():
                return self._library_call(node)
        raise Untranslatable

    def _library_call(self, node: ast.Call) -> str:
        name, arguments = ast.unparse(node.func), node.args
        if name in _ONLY_CONVERT:
            return self.expression(arguments[0])
        if isinstance(node.func, ast.Attribute) and not name.startswith(("np.", "pd.")):
            if node.func.attr in ("tolist", "copy"):
                return self.expression(node.func.value)
            name, arguments = f"np.{node.func.attr}", [node.func.value, *arguments]
        key = " ".join([name, *map(ast.unparse, node.keywords)])
        return self._filled(key, *map(self.expression, arguments))

    def _operand(self, node: ast.expr) -> str:
        return (
            f"({self.expression(node)})" if isinstance(node, ast.BinOp) else self.expression(node)
        )

    def _filled(self, key: str, *arguments: str) -> str:
        if key not in self.templates:
            raise Untranslatable
        return self.templates[key].format(*arguments)

    @abstractmethod
    def assignment(self, target: ast.expr, value: ast.expr) -> str: ...

    @abstractmethod
    def matrix(self, rows: Sequence[Sequence[str]]) -> str: ...

    @abstractmethod
    def item(self, whole: ast.expr, key: int | str) -> str: ...

    @abstractmethod
    def call(self, function: "Definition", passed: Mapping[str, str]) -> str: ...
