"""A submission in another language, as a program of sketches that run as stand-ins."""

import ast
import marshal
import shutil
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from refpca.engine.decide import Doubt
from refpca.languages.language import Definition, Language, Outline
from refpca.languages.sketch import TooComplex, python_name, statement_at
from refpca.reader import names
from refpca.reader.source.cells import Cell, cells_of
from refpca.reader.source.facts import DECOMPOSITIONS
from refpca.reader.source.program import Program, Statement
from refpca.reader.source.work import CallGraph
from refpca.worker.crashes import OWN_CODE
from refpca.worker.languages import functions
from refpca.worker.languages.known import INTERPRETERS, NEEDED_AS

_WORKER = functions.__name__
# The reader goes through syntax by recursion.
_MAX_DEPTH = 150


@lru_cache(maxsize=8)
def _lines_of(text: str) -> list[str]:
    return text.split("\n")


@dataclass(frozen=True, eq=False)
class Sketched(Statement):
    """Its `node` is read, and its `stand_in` is run."""

    stand_in: str = ""
    comment: str = "#"

    @cached_property
    def text(self) -> str:
        """Its source with the comments above it, and then its sketch. The reader searches this
        for words and for Python."""
        lines, start = _lines_of(self.cell.text), self.node.lineno - 1
        while start and lines[start - 1].lstrip().startswith(("#", self.comment)):
            start -= 1
        return "\n".join([*lines[start : self.node.end_lineno], ast.unparse(self.node)])

    @cached_property
    def code(self) -> bytes:
        tree = ast.parse(f"import {_WORKER}\n{self.stand_in}")
        for node in ast.walk(tree):  # an error that has no line of its own is the function's
            vars(node).update(lineno=self.node.lineno, end_lineno=self.node.lineno, col_offset=0)
        return marshal.dumps(compile(tree, f"{OWN_CODE}{self.cell_index}", "exec"))

    def replaced_by(self, node: ast.stmt) -> Statement:
        return Sketched(node, self.cell, self.cell_index, "", self.comment)


def _outline(language: Language, cell: Cell, functions: Collection[str]) -> Outline | None:
    """None if it is too long or too deeply nested."""
    try:
        found = language.outline(cell.file, cell.text, functions)
    except (TooComplex, RecursionError, MemoryError):
        return None
    level: list[ast.AST] = [*found.script, *(each.sketch for each in found.definitions)]
    for _ in range(_MAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    return None if level else found


class ForeignProgram(Program):
    is_python = False

    def __init__(self, language: Language, files: Mapping[str, bytes]) -> None:
        self.language, self.cells = language, cells_of(files)
        self.unreadable, self.python2 = [], False
        self.modules = [cell.module for cell in self.cells]
        own = {name for cell in self.cells for name in language.functions_in(cell.text)}
        outlines = [_outline(language, cell, own) for cell in self.cells]
        self._unread = [c.file for c, each in zip(self.cells, outlines, strict=True) if not each]
        self._outlines = [each or Outline("") for each in outlines]
        #: By their Python names.
        self.functions = {
            python_name(each.name): each for found in self._outlines for each in found.definitions
        }
        self.statements = [
            statement
            for index, (cell, found) in enumerate(zip(self.cells, self._outlines, strict=True))
            for statement in self._statements(index, cell, found)
        ]
        if self.statements:
            self.statements.insert(0, self._loading())

    def libraries(self, names: Iterable[str]) -> set[str]:
        """The interpreter. pandas is named only where the data is likely to be a data frame."""
        frames = {"pandas" for each in self.definitions if "'DataFrame'" in each.text}
        return frames | {need for need, name in NEEDED_AS.items() if name == self.language.name}

    @property
    def obstacle(self) -> Doubt | None:
        """Why it cannot be run here at all."""
        name, program = self.language.name, INTERPRETERS[self.language.name].program
        if self._unread:
            return Doubt(f"{self._unread[0]} has too many functions, or too deep a nesting.")
        if shutil.which(program):
            return None
        return Doubt(
            f"It is written in {name}, which is not installed here: there is no {program} on the "
            f"PATH. On Debian or Ubuntu, run `apt install {self.language.package}`. Elsewhere, "
            "install it and add its folder to the PATH."
        )

    @property
    def script_place(self) -> str | None:
        """Where a script decomposes the data, if no function that gives a result may."""
        graph = CallGraph(self)
        giving = (each for each in self.functions.values() if each.results and each.parameters)
        works = [graph.work_of(each.sketch) for each in giving]
        if any(work.decomposes or (work.iterates and work.multiplies) for work in works):
            return None
        found = (each for each in self.statements if each.facts.calls & DECOMPOSITIONS)
        return next((str(each.place) for each in found), None)

    def _statements(self, index: int, cell: Cell, found: Outline) -> list[Statement]:
        sketches = [(each.sketch, self._stand_in(index, each)) for each in found.definitions]
        ordered = sorted(
            [*sketches, *((each, "") for each in found.script)], key=lambda pair: pair[0].lineno
        )
        return [Sketched(node, cell, index, code, self.language.comment) for node, code in ordered]

    def _loading(self) -> Statement:
        """The statement that loads the files into the interpreter. It is sketched as a star
        import, because the reader runs those before every call, and does not time them."""
        files = [(cell.file, found) for cell, found in zip(self.cells, self._outlines, strict=True)]
        loaded = (
            self.language.name,
            [cell.text for cell in self.cells],
            self.language.setup(files),
        )
        node = statement_at(1, f"from {self.language.name} import *")
        return Sketched(node, self.cells[0], 0, f"{_WORKER}.load{loaded!r}")

    def _stand_in(self, index: int, definition: Definition) -> str:
        sketch, parameters = definition.sketch, definition.parameters
        passed = ", ".join(f"{each!r}: {python_name(each)}" for each in parameters)
        constants = zip(reversed(parameters), reversed(sketch.args.defaults), strict=False)
        defaults = {each: ast.literal_eval(value) for each, value in constants}
        vectors = {
            each: "column"
            if names.meaning_of(each) in ("variances", "singular", "ratios")
            else "row"
            for each in parameters
            if not self.language.has_vectors
        }
        return (
            f"def {sketch.name}({ast.unparse(sketch.args)}):\n"
            f"    return {_WORKER}.of({self.language.name!r}).call("
            f"{index}, {definition.name!r}, {len(definition.results)}, {{{passed}}}, "
            f"{defaults}, {vectors})"
        )
