"""The calls that a program's own code made, as `worker/recorder.py` notes them."""

import ast
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from refpca.reader.source.parse import parse
from refpca.reader.source.program import Program, Statement
from refpca.spec.laws.tolerance import CLASSROOM


@dataclass(frozen=True)
class Argument:
    """A setting, with its `literal` source; an array; one of the program's own objects; or none.

    Attributes:
        traits: What its values show, such as "centered columns" or "falling".
        columns: For each column of a table, its name's source, and a few words if it holds text.
        file: The name under which the array was passed as a file.
        origin: The call that returned it, and its place in the returned tuple.
        row_of: The matrix that it is a row of.
    """

    keyword: str | None = None
    literal: str | None = None
    object: int | None = None
    kind: str = ""
    shape: tuple[int, ...] = ()
    digest: str = ""
    container: str = "array"
    traits: frozenset[str] = frozenset()
    columns: tuple[tuple[str, tuple[str, ...]], ...] = ()
    file: str | None = None
    delimiter: str = ","
    header: bool = False
    origin: tuple[int, int | None] | None = None
    row_of: "Argument | None" = None

    @cached_property
    def value(self) -> Any:
        """That of a setting, with an array as a list."""
        source = (self.literal or "None").removeprefix("np.array")
        return None if source.startswith("float(") else ast.literal_eval(source)


@dataclass(frozen=True)
class RecordedCall:
    """Calls are numbered as they began. One that raised has no `end`.

    Attributes:
        function: Its name, or "Class.method".
        caller: The recorded call that made it.
        end: The number of the first call after it returned.
        defaults: The numbers and flags that it could have been passed, and was not.
        in_line: How many of those follow the arguments directly.
        changed: The attributes of its `owner` that it set.
        items: How many results it returned as a tuple.
        inside: The keys or attributes of its result, as look-ups.
    """

    function: str
    module: str
    arguments: tuple[Argument, ...]
    defaults: tuple[Argument, ...]
    owner: Argument | None
    caller: int | None
    end: int | None = None
    changed: tuple[str, ...] = ()
    returns: bool = False
    items: int = 0
    inside: tuple[str, ...] = ()
    in_line: int = 0

    def passing(self, default: Argument, literal: str | None) -> "RecordedCall":
        """With a value for one of its defaults: by place if it can, as a name may be misspelt."""
        place = next(i for i, each in enumerate(self.defaults) if each is default)
        new, rest = replace(default, literal=literal), self.defaults[place + 1 :]
        if place >= self.in_line:
            kept = self.defaults[:place] + rest
            return replace(self, arguments=(*self.arguments, new), defaults=kept, in_line=0)
        placed = (replace(each, keyword=None) for each in (*self.defaults[:place], new))
        in_line = self.in_line - place - 1
        return replace(self, arguments=(*self.arguments, *placed), defaults=rest, in_line=in_line)

    @property
    def settings(self) -> list[Argument]:
        return [each for each in (*self.arguments, *self.defaults) if each.literal]


def as_written(program: Program) -> list[Statement]:
    """Every top-level statement, with nothing left out or made harmless."""
    if not program.is_python:
        return [each for each in program.statements if each.is_import or each.is_definition]
    bad = {each.cell for each in program.unreadable}
    return [
        Statement(node, cell, index)
        for module in program.modules
        for index, cell in enumerate(program.cells)
        if cell.module == module and not cell.prose and cell not in bad
        for node in parse(cell).statements
    ]


def record_request(program: Program, statements: list[Statement]) -> dict[str, object]:
    return {
        "modules": program.modules,
        "chunks": [(statement.cell.module, statement.code) for statement in statements],
        "python2": program.python2,
        "tolerance": CLASSROOM.tau,
    }


def calls_in(document: str) -> list[RecordedCall]:
    from pydantic import TypeAdapter

    return TypeAdapter(list[RecordedCall]).validate_json(document)
