"""The functions and classes that may be the PCA, in the order in which to try them."""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass

from refpca.reader import names
from refpca.reader.entries import Entry, Source
from refpca.reader.source.program import Statement

_MOST = 8


@dataclass(frozen=True)
class Candidate:
    """A function, or a class with its methods."""

    name: str
    statement: Statement
    entries: tuple[Entry, ...]

    @property
    def is_class(self) -> bool:
        return isinstance(self.statement.node, ast.ClassDef)

    @property
    def named(self) -> bool:
        """Whether its name, a method's or its docstring says that it is a PCA."""
        says = any(map(names.says_pca, (self.name, *(entry.name for entry in self.entries))))
        docstring = ast.get_docstring(self.entries[0].node) if len(self.entries) == 1 else None
        says |= bool(re.match(r"(\w+ ){0,3}(PCA|principal comp)", docstring or "", re.IGNORECASE))
        return says and not (names.says_driver(self.name) or names.says_other_method(self.name))

    @property
    def decomposes(self) -> bool:
        return any(entry.work.decomposes for entry in self.entries)

    @property
    def iterates(self) -> bool:
        return any(entry.work.iterates for entry in self.entries)

    @property
    def ready_made(self) -> bool:
        return any(entry.work.ready_made for entry in self.entries)

    def reaches(self, entries: Collection[Entry]) -> bool:
        outside = [entry for entry in entries if entry not in self.entries]
        return any(own.reaches(entry) for own in self.entries for entry in outside)


def candidates_in(source: Source, wanted: str | None) -> list[Candidate]:
    if wanted is not None:
        return [candidate for candidate in _all(source) if candidate.name == wanted]
    usable = _all(source)
    found = [c for c in usable if c.decomposes]
    found += [c for c in usable if c.iterates and not c.decomposes and (c.named or not found)]
    if not found:
        own = [c for c in usable if c.entries and not c.ready_made]
        found = [c for c in own if c.named] or ([] if source.decomposes_at_top_level else own)

    def rank(candidate: Candidate) -> tuple[bool, bool, int]:
        callers = sum(c.reaches(candidate.entries) for c in found if c.named == candidate.named)
        return not candidate.named, names.says_driver(candidate.name), callers

    return sorted(found, key=rank)[:_MOST]


def ready_made_in(source: Source) -> list[Candidate]:
    """Those that call a library's PCA, or inherit from one."""

    def inherits(candidate: Candidate) -> bool:
        origins = map(source.program.origin_of, candidate.statement.facts.uses)
        return candidate.is_class and any("decomposition" in origin for origin in origins)

    return [each for each in _all(source) if each.ready_made or inherits(each)][:2]


def _all(source: Source) -> list[Candidate]:
    functions = [Candidate(entry.name, entry.statement, (entry,)) for entry in source.functions]
    classes = source.classes.items()
    return functions + [Candidate(n, s, tuple(source.methods(s).values())) for n, s in classes]
