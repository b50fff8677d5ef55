"""What the languages' parsers share. They write Python that looks like the code, for the reader.

A sketch is never run, so it may be rough: a statement that the parser cannot follow keeps only its
names. Whether the code has a syntax error is for the interpreter to say.
"""

import ast
import keyword
import re
from abc import ABC, abstractmethod
from bisect import bisect
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import ClassVar, Literal, TypeAlias
from unicodedata import normalize

Kind: TypeAlias = Literal["name", "keyword", "number", "text", "sign", "break", "end"]
# The parser goes back after a statement that it does not understand, and those may be nested.
_MAX_PASSES = 12
_MAX_FUNCTIONS = 500


@dataclass(frozen=True)
class Token:
    """`depth` counts the brackets around it, and `spaced` says that a space comes before it."""

    kind: Kind
    text: str
    line: int
    span: range
    depth: int
    spaced: bool


class Unfollowed(Exception):
    """The parser does not understand this statement."""


class TooComplex(Exception):
    """Parsing the file would take too long."""


def python_name(name: str) -> str:
    """`my.pca` becomes `my_pca`. Letters of any alphabet stay, in the form that Python reads."""
    plain = "".join(c if f"_{c}".isidentifier() else "_" for c in normalize("NFKC", name))
    plain = plain if plain.isidentifier() else f"_{plain}"
    return f"{plain}_" if keyword.iskeyword(plain) or plain == "__debug__" else plain


def statement_at(line: int, source: str, **blocks: list[ast.stmt]) -> ast.stmt:
    node = ast.parse(source).body[0]
    for part in ast.walk(node):
        vars(part).update(lineno=line, end_lineno=line)
    vars(node).update({name: block for name, block in blocks.items() if block})
    node.end_lineno = max([line, *(b[-1].end_lineno or 0 for b in blocks.values() if b)])
    return node


class Sketcher(ABC):
    """Expressions are sketched as source, and statements as syntax with the code's line numbers."""

    #: For each binary operator: how tightly it binds, and Python's.
    operators: ClassVar[Mapping[str, tuple[int, str]]]
    #: numpy's name for a function, where it has another.
    renamed: ClassVar[Mapping[str, str]]
    ready_made: ClassVar[Collection[str]]
    comment_marks: ClassVar[str]

    def __init__(self, text: str, tokens: Iterable[Token], functions: Collection[str]) -> None:
        self.text, self.tokens, self.at, self.functions = text, list(tokens), 0, functions
        self.lines = text.split("\n")
        self._steps_left = _MAX_PASSES * (len(self.tokens) + 100)
        self._functions_left = _MAX_FUNCTIONS
        #: Those of the function that is being read, so far.
        self.variables: set[str] = set()
        #: For each variable that holds a number of columns, the array that it was taken from.
        self._widths: dict[str, str] = {}

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    @property
    def last(self) -> Token:
        return self.tokens[self.at - 1]

    def take(self) -> Token:
        self._steps_left -= 1
        if self._steps_left < 0 or self._functions_left < 0:
            raise TooComplex
        token = self.next
        self.at += token.kind != "end"
        return token

    def sees(self, *texts: str) -> bool:
        return self.next.text in texts and self.next.kind != "text"

    def accept(self, *texts: str) -> bool:
        return self.sees(*texts) and bool(self.take())

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise Unfollowed

    def skip_breaks(self) -> None:
        while self.next.kind == "break":
            self.take()

    @abstractmethod
    def operand(self) -> str: ...

    def continues(self) -> bool:
        return self.next.kind == "sign" and self.next.text in self.operators

    def expression(self, above: int = 0) -> str:
        left = self.operand()
        while self.continues() and self.operators[self.next.text][0] > above:
            sign = self.take().text
            left = self.binary(left, sign, self.expression(self.operators[sign][0]))
        return left

    def binary(self, left: str, sign: str, right: str) -> str:
        if sign == ":":
            return f"range({before(left)}, {right})"
        return f"({left} {self.operators[sign][1]} {right})"

    def assignment(self, line: int, source: str) -> list[ast.stmt]:
        match node := statement_at(line, source):
            case ast.Assign(
                [ast.Tuple([_, ast.Name(width)])], ast.Attribute(array, "shape")
            ) | ast.Assign(
                [ast.Name(width)], ast.Subscript(ast.Attribute(array, "shape"), ast.Constant(1))
            ):
                self._widths[width] = ast.unparse(array)
        return [node]

    def from_the_end(self, array: str, index: str) -> str:
        """`1:d-1`, where d is the array's width, is all but its last column."""
        widths = [f"({array}).shape[1]", *(n for n, each in self._widths.items() if each == array)]
        bare = re.compile(r"[()]")
        spellings = {bare.sub("", f"range(0, {each} - 1)") for each in widths}
        return "range(0, END - 1)" if bare.sub("", index) in spellings else index

    def leniently(self, parse: Callable[[], list[ast.stmt]]) -> list[ast.stmt]:
        """If `parse` fails, skip the statement and keep only a list of its names."""
        start = self.at
        try:
            return parse()
        except (Unfollowed, SyntaxError, RecursionError, MemoryError, ValueError):
            self.at = start
        first = self.take()
        while self.next.kind != "end" and not (
            self.next.kind == "break" and self.next.depth <= first.depth
        ):
            self.take()
        names = (each.text for each in self.tokens[start : self.at] if each.kind == "name")
        return [statement_at(first.line, f"[{', '.join(map(self.value, names))}]")]

    def value(self, name: str) -> str:
        """A function that is passed on, as in `apply(X, 2, mean)`, is sketched as a call."""
        is_function = name in self.functions or name in self.renamed
        return (
            self.call(name, []) if is_function and name not in self.variables else python_name(name)
        )

    def call(self, name: str, arguments: Sequence[str]) -> str:
        own = name in self.functions or name in self.variables
        callee = python_name(name) if own else self.renamed.get(name) or f"np.{python_name(name)}"
        return f"{callee}({', '.join(arguments)})"

    def function(
        self,
        first: Token,
        name: str,
        parameters: Iterable[str],
        body: list[ast.stmt],
    ) -> ast.FunctionDef:
        """From the token `first` to the last one that was taken."""
        self._functions_left -= 1
        comments = _comments_around(self.lines, first.line, self.comment_marks)
        # The reader would pass lists to a function that does not mention numpy.
        start = [repr(comments), "np"] if comments else ["np"]
        after = bisect(self.tokens, first.span.start, key=lambda each: each.span.start)
        inside = self.tokens[after : self.at]
        called = {each.text for each in inside if each.kind == "name"} - self.variables
        if called & (set(self.ready_made) - set(self.functions)):
            start.append("from sklearn.decomposition import PCA")
        body = [*(statement_at(first.line, each) for each in start), *body]
        node = statement_at(
            first.line, f"def {python_name(name)}({', '.join(parameters)}): 0", body=body
        )
        assert isinstance(node, ast.FunctionDef)
        node.end_lineno = self.last.line
        return node


def before(position: str) -> str:
    """A position that counts from 1, counted from 0."""
    return str(int(position) - 1) if position.isdigit() else f"({position} - 1)"


def as_index(source: str) -> str:
    """`range(0, k)` becomes `:k`, and `3` becomes `2`."""
    node = ast.parse(source, mode="eval").body if source.startswith("range(") else None
    if isinstance(node, ast.Call) and len(node.args) == 2:
        start, stop = map(ast.unparse, node.args)
        stop = {"END": "", "END - 1": "-1"}.get(stop, stop)
        return f":{stop}" if start == "0" else f"{start}:{stop}"
    return before(source) if source.isdigit() else source


def number(text: str) -> str:
    digits = text.rstrip("Lij")
    return str(int(digits)) if digits.isdigit() else repr(float(digits.lower().replace("d", "e")))


def with_defaults(names: Sequence[str], defaults: Mapping[str, str]) -> list[str]:
    """In Python every parameter after one with a default has a default."""
    first = next((i for i, name in enumerate(names) if name in defaults), len(names))
    return [
        python_name(name) + (f"={defaults.get(name, 'None')}" if i >= first else "")
        for i, name in enumerate(names)
    ]


def _comments_around(lines: Sequence[str], line: int, marks: str) -> str:
    """Those right above a function's first line and right below it, as its docstring."""
    is_comment = re.compile(rf"[ \t]*[{marks}]").match
    above = list(takewhile(is_comment, reversed(lines[: line - 1])))
    below = takewhile(is_comment, lines[line:])
    return "\n".join(each.strip(f" \t'{marks}") for each in [*above[::-1], *below]).strip()
