"""Sketch Octave's expressions."""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

from refpca.languages.sketch import Sketcher, Unfollowed, as_index, before, number

_UNARY = 8
_BY_HANDLE = {"minus": "-", "plus": "+", "times": "*", "rdivide": "/"}


class Expressions(Sketcher):
    operators: ClassVar[Mapping[str, tuple[int, str]]] = {
        "||": (1, "or"), "&&": (2, "and"), "|": (3, "or"), "&": (3, "and"),
        "==": (4, "=="), "~=": (4, "!="), "!=": (4, "!="),
        "<": (4, "<"), "<=": (4, "<="), ">": (4, ">"), ">=": (4, ">="),
        ":": (5, ":"), "+": (6, "+"), "-": (6, "-"),
        "*": (7, "@"), ".*": (7, "*"), "/": (7, "/"), "./": (7, "/"),
        "\\": (7, "/"), ".\\": (7, "/"),
        "^": (9, "**"), ".^": (9, "**"), "**": (9, "**"),
    }  # fmt: skip
    renamed: ClassVar[Mapping[str, str]] = {
        "mean": "np.mean", "std": "np.std", "sum": "np.sum", "corr": "np.corrcoef",
        "normalize": "np.scale", "center": "np.scale", "detrend": "np.scale", "mtimes": "np.dot",
        "length": "len", "numel": "len", "min": "min", "load": "np.loadtxt",
        "csvread": "np.loadtxt", "dlmread": "np.loadtxt", "importdata": "np.loadtxt",
        "double": "np.asarray",
    }  # fmt: skip
    ready_made = ("pca", "princomp", "pcacov")
    comment_marks = "%#"
    _in_matrix = False

    def continues(self) -> bool:
        """In `[a -b]` the sign starts another element."""
        signed = self._in_matrix and self.sees("+", "-") and self.next.spaced
        return super().continues() and not (signed and not self.tokens[self.at + 1].spaced)

    def binary(self, left: str, sign: str, right: str) -> str:
        if sign == ":" and left.startswith("range("):  # with a step
            return f"{left}[::-1]" if "-1" in left else f"{left}[:{right}]"
        if sign == "*" and any(re.fullmatch(r"[\d.e-]+", each) for each in (left, right)):
            sign = ".*"
        return super().binary(left, sign, right)

    def operand(self) -> str:
        if self.sees("-", "+", "~", "!"):
            sign = self.take().text
            return f"({'not ' if sign in '~!' else sign}{self.expression(_UNARY)})"
        source = self._primary()
        while not (self._in_matrix and self.next.spaced):
            if self.accept("'", ".'"):
                source = f"({source}).T"
            elif self.sees("(", "{"):
                indices = ", ".join(
                    as_index(self.from_the_end(source, e)) for e in self._arguments()
                )
                source = f"{source}[{indices}]" if indices else source
            elif self.accept("."):
                source += f"[{self.take().text!r}]" if self.next.kind == "name" else ""
            else:
                break
        return source

    def _primary(self) -> str:
        if self.sees("[", "{"):
            return f"[{', '.join(self._arguments())}]"
        if self.sees("("):
            return f"({', '.join(self._arguments())})"
        token = self.take()
        if token.kind == "number":
            return number(token.text)
        if token.kind == "text":
            return repr(token.text[1:-1])
        if token.text == "@":
            if not self.sees("("):
                return self.value(self.take().text)
            self._arguments()
            return f"(lambda: {self.expression()})"
        if token.kind != "name":
            raise Unfollowed
        name = token.text
        if (
            name not in self.variables
            and self.sees("(")
            and not (self._in_matrix and self.next.spaced)
        ):
            return self._called(
                name, ["None" if each == ":" else each for each in self._arguments()]
            )
        return {"true": "True", "false": "False", "end": "END"}.get(name) or self.value(name)

    def _arguments(self) -> list[str]:
        opener, outside, found = self.take(), self._in_matrix, []
        self._in_matrix = opener.text != "("
        try:
            while not (self.next.depth <= opener.depth and self.accept(")", "]", "}")):
                if self.sees(":", "~") and self.tokens[self.at + 1].text in (",", ")", "}", "]"):
                    found.append(self.take().text.replace("~", "_"))
                elif not self.accept(",", ";", "\n", "="):
                    found.append(self.expression())
        finally:
            self._in_matrix = outside
        return found

    def _called(self, name: str, arguments: Sequence[str]) -> str:
        match [name, *arguments] if name not in self.functions else []:
            case ["size", array]:
                return f"({array}).shape"
            case ["size", array, axis]:
                return f"({array}).shape[{before(axis)}]"
            case ["rows" | "columns", array]:
                return f"({array}).shape[{int(name == 'columns')}]"
            case ["transpose" | "ctranspose", array]:
                return f"({array}).T"
            case ["bsxfun", handle, left, right] if handle in _BY_HANDLE:
                return f"({left} {_BY_HANDLE[handle]} {right})"
            case [_, left, right] if name in _BY_HANDLE:
                return f"({left} {_BY_HANDLE[name]} {right})"
            case ["strcmp" | "strcmpi" | "isequal", left, right]:
                return f"({left} == {right})"
            case ["isempty", value]:
                return f"({value} is None)"
            case ["struct", *fields] if len(fields) % 2 == 0:
                pairs = zip(fields[::2], fields[1::2], strict=True)
                return "{" + ", ".join(map(": ".join, pairs)) + "}"
        return self.call(name, arguments)
