"""The warnings that a library gave in its own process."""

import json
import operator
import re
import sys
import warnings
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Warned:
    """`categories` are the full names of its class, and then of that one's bases."""

    categories: tuple[str, ...]
    message: str
    file: str
    line: int
    module: str | None

    @property
    def category(self) -> str:
        return self.categories[0].rpartition(".")[2]

    def give_again(self) -> None:
        """Issue it in this process, under its filters, as from the line that first issued it."""
        known = next(filter(None, map(_loaded_class, self.categories)), Warning)
        # A filter can only name a class that has been imported.
        category: Any = known
        if known.__name__ != self.category:
            category = type(self.category, (known,), {})
        warning = category.__new__(category)  # its own __init__ may want more than a message
        Warning.__init__(warning, self.message)
        module = self.module or self.file.removesuffix(".py")
        warnings.warn_explicit(warning, category, self.file, self.line, module)


@dataclass(frozen=True)
class WarningNote:
    """One warning, and the cases on which it was given. With none, it came at the import."""

    category: str
    message: str
    cases: list[str]

    def __str__(self) -> str:
        return f"{self.category}: {' '.join(self.message.split())}"


def warnings_in(document: str) -> list[Warned]:
    listed = json.loads(document or "[]")
    return [Warned(**each | {"categories": tuple(each["categories"])}) for each in listed]


def gist(warning: Warned | WarningNote) -> tuple[str, str]:
    """What stays the same from one input to the next."""
    return warning.category, without_numbers(warning.message)


def without_numbers(message: str) -> str:
    return re.sub(r"0x\w+|[-+\d.e]*\d", "", message)


def warning_notes(given: Iterable[tuple[Warned, str | None]]) -> list[WarningNote]:
    """`given` holds each warning with its case's name, or with None if it came at the import."""
    notes: dict[tuple[str, str], WarningNote] = {}
    for warning, case in given:
        note = notes.setdefault(gist(warning), WarningNote(warning.category, warning.message, []))
        if case and case not in note.cases:
            note.cases.append(case)
    return list(notes.values())


def _loaded_class(name: str) -> type[Warning] | None:
    module, _, own = name.rpartition(".")
    with suppress(KeyError, AttributeError):
        found = operator.attrgetter(own)(sys.modules[module])
        if isinstance(found, type) and issubclass(found, Warning):
            # One with its own __str__ would need fields that did not come along.
            return found if found.__str__ is Warning.__str__ else None
    return None
