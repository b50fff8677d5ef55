"""The columns that the user named."""

import re
from collections.abc import Sequence

from refpca.core.errors import InputError
from refpca.tables.table import Choices, listed

NOT_CHOSEN = "not chosen"
_POSITIONS = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?", re.ASCII)


def unnamed(index: int) -> str:
    return f"column {index + 1}"


class Selection:
    """`Choices`' columns, as indices. A name goes before a position that is spelt the same."""

    def __init__(self, source: str, names: Sequence[str], choices: Choices) -> None:
        self._source, self._names = source, list(names)
        self.chosen = {j for text in choices.columns for j in self._find(text)}
        self._excluded = {j for text in choices.exclude for j in self._find(text)}
        labels = [] if choices.label is None else self._find(choices.label)
        if len(labels) > 1:
            raise InputError(f"--label takes one column, and {choices.label!r} is {len(labels)}")
        self.label = labels[0] if labels else None

    def reason_to_leave(self, index: int) -> str | None:
        if index == self.label:
            return "the label"
        if index in self._excluded:
            return "excluded"
        return NOT_CHOSEN if self.chosen and index not in self.chosen else None

    def _find(self, text: str) -> list[int]:
        name = " ".join(text.split())
        if name in self._names:
            return [self._names.index(name)]
        alike = [j for j, each in enumerate(self._names) if each.casefold() == name.casefold()]
        if len(alike) == 1:
            return alike
        if "," in name:
            return [j for part in name.split(",") for j in self._find(part)]
        if span := _POSITIONS.fullmatch(name):
            first, last = int(span[1]), int(span[2] or span[1])
            if 1 <= first <= last <= len(self._names):
                return list(range(first - 1, last))
        raise InputError(
            f"{self._source} has no column {name!r}; give one of its columns by name or number: "
            f"{listed([f'{j} {each!r}' for j, each in enumerate(self._names, 1)], 40)}"
        )
