"""Sketch R's expressions."""

import ast
import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from refpca.languages.sketch import Sketcher, Unfollowed, as_index, number, python_name

#: An argument's name, if it has one, and its sketch, which is empty for the first in `X[, 1]`.
Argument = tuple[str, str]
_CONSTANTS = {"TRUE": "True", "T": "True", "FALSE": "False", "F": "False", "NULL": "None"}


class Expressions(Sketcher):
    operators: ClassVar[Mapping[str, tuple[int, str]]] = {
        "~": (1, "+"), "||": (2, "or"), "|": (2, "or"), "&&": (3, "and"), "&": (3, "and"),
        "==": (5, "=="), "!=": (5, "!="),
        "<": (5, "<"), "<=": (5, "<="), ">": (5, ">"), ">=": (5, ">="),
        "+": (6, "+"), "-": (6, "-"), "*": (7, "*"), "/": (7, "/"),
        "%*%": (8, "@"), "%o%": (8, "@"), "%%": (8, "%"), "%/%": (8, "//"), "%in%": (8, "in"),
        "%>%": (8, "|"), "|>": (8, "|"), "%$%": (8, "|"),
        ":": (9, ":"), "^": (11, "**"), "**": (11, "**"),
    }  # fmt: skip
    renamed: ClassVar[Mapping[str, str]] = {
        "mean": "np.mean", "colMeans": "np.mean", "rowMeans": "np.mean", "sum": "np.sum",
        "colSums": "np.sum", "rowSums": "np.sum", "sd": "np.std", "scale": "np.scale",
        "cov": "np.cov", "var": "np.cov", "cov.wt": "np.cov", "cor": "np.corrcoef",
        "eigen": "np.eigh", "eigs_sym": "np.eigsh", "La.svd": "np.svd", "irlba": "np.svds",
        "fast.svd": "np.svd", "crossprod": "np.dot", "tcrossprod": "np.dot", "order": "np.argsort",
        "rev": "np.flip", "length": "len", "min": "min", "as.matrix": "np.asarray",
        "data.matrix": "np.asarray", "matrix": "np.zeros", "read.csv": "np.read_csv",
        "read.table": "np.read_table", "data.frame": "np.DataFrame",
        "as.data.frame": "np.DataFrame",
    }  # fmt: skip
    ready_made = ("prcomp", "princomp", "PCA", "principal", "prcomp_irlba")
    comment_marks = "#"

    @abstractmethod
    def statement(self) -> list[ast.stmt]: ...

    def operand(self) -> str:
        self.skip_breaks()
        if self.sees("-", "+", "!", "~"):
            sign = self.take().text
            return (
                f"(not {self.expression(4)})" if sign == "!" else f"({sign}{self.expression(10)})"
            )
        source = self._primary()
        while self.sees("(", "[", "$", "@"):
            if self.accept("$", "@"):
                source += f"[{self.take().text!r}]"
            elif self.sees("("):
                source = f"({source}, {', '.join(each or 'None' for _, each in self.arguments())})"
            else:
                indices = [
                    _index(self.from_the_end(source, each))
                    for name, each in self.arguments()
                    if name != "drop"
                ]
                source += f"[{', '.join(indices or [':'])}]"
        return source

    def _primary(self) -> str:
        if self.next.kind == "keyword" or self.sees("{"):
            return _values_in(self.statement())
        if self.sees("(", "["):  # the latter is the inner bracket of x[[1]]
            return f"({', '.join(each for _, each in self.arguments())})"
        token = self.take()
        if token.kind in ("number", "text"):
            return number(token.text) if token.kind == "number" else repr(token.text[1:-1])
        if token.kind != "name":
            raise Unfollowed
        name = self.take().text if self.accept("::", ":::") else token.text
        if self.sees("("):
            return self._called(name, self.arguments())
        return _CONSTANTS[name] if name in _CONSTANTS.keys() - self.variables else self.value(name)

    def arguments(self) -> list[Argument]:
        self.take()
        found: list[Argument] = []
        while found or not self.sees(")", "]"):
            name = ""
            if self.next.kind in ("name", "text") and self.tokens[self.at + 1].text == "=":
                name = self.take().text.strip("'\"")
                self.take()
            value = "" if self.sees(",", ")", "]") else self.expression()
            found.append((name, self.expression() if self.accept("<-") else value))
            if not self.accept(","):
                break
        if not self.accept(")", "]"):
            raise Unfollowed
        return found

    def _called(self, name: str, arguments: Sequence[Argument]) -> str:
        values = [each for _, each in arguments if each]
        match [name, *values] if name not in self.functions else []:
            case ["list", *_] if values and all(key and each for key, each in arguments):
                return "{" + ", ".join(f"{key!r}: {each}" for key, each in arguments) + "}"
            case ["list", *_] if values:
                return f"({', '.join(values)},)"
            case ["c", *_]:
                return f"[{', '.join(values)}]"
            case ["invisible" | "structure" | "unname", value, *_]:
                return value
            case ["t", array]:
                return f"({array}).T"
            case ["dim", array]:
                return f"({array}).shape"
            case ["nrow" | "NROW" | "ncol" | "NCOL", array]:
                return f"({array}).shape[{int(name.lower() == 'ncol')}]"
            case ["seq_len", count]:
                return f"range(0, {count})"
            case ["is.null", value]:
                return f"({value} is None)"
            case ["sweep", array, _, by, *sign]:
                return f"({array} {'-' if sign in ([], [repr('-')]) else '/'} {by})"
            case ["scale", array, *_] if ("center", "False") in arguments:
                return f"({array} / np.std({array}))"
        if name in self.functions:  # the reader follows an own call's arguments by their names
            named = [f"{python_name(key)}={each}" for key, each in arguments if key and each]
            values = [each for key, each in arguments if each and not key] + named
        return self.call(name, values)


def _index(source: str) -> str:
    """A negative index leaves a column out: the first, the last, or by its number the last."""
    if source == "(-1)":
        return "1:"
    if left_out := re.fullmatch(r"\(-(?:(\d+)|\(\w+\)\.shape\[1\])\)", source):
        return f":{int(left_out[1]) - 1}" if left_out[1] else ":-1"
    return as_index(re.sub(r"^\((\d+)\)$", r"\1", source)) if source else ":"


def _values_in(statements: Sequence[ast.stmt]) -> str:
    """Statements inside an expression keep only what they compute."""
    inside = (each for statement in statements for each in ast.walk(statement))
    values = [getattr(each, "value", None) for each in inside if isinstance(each, ast.stmt)]
    return f"[{', '.join(ast.unparse(each) for each in values if each)}]"
