"""A submission with new text in some of its cells, and how that differs from what was handed in."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from refpca.engine.records import Place
from refpca.grading.fixes.sites import Site
from refpca.grading.result import Fix, Passage, PassageLine
from refpca.reader.source.cells import Cell, place_in

_CONTEXT = 2
_LONGEST_LINE = 300


@dataclass(frozen=True)
class Version:
    """`texts` are those of the changed `cells`, by index. The `faulty` lines are the original's."""

    handed_in: Mapping[str, bytes]
    cells: Sequence[Cell]
    texts: Mapping[int, str] = field(default_factory=dict)
    faulty: tuple[Place, ...] = ()

    @property
    def files(self) -> dict[str, bytes]:
        files = dict(self.handed_in)
        for name in {self.cells[index].file for index in self.texts}:
            own = [
                (c, self.texts.get(i, c.text)) for i, c in enumerate(self.cells) if c.file == name
            ]
            files[name] = (_notebook(own) if own[0][0].number else own[0][1]).encode()
        return files

    @property
    def fix(self) -> Fix:
        changed = [(self.cells[index], text) for index, text in sorted(self.texts.items())]
        return Fix(
            "".join(_diff(cell, text, self.handed_in) for cell, text in changed),
            sorted(set(self.faulty), key=lambda place: (place.file, place.cell, place.line)),
            [passage for cell, text in changed for passage in _passages(cell, text)],
        )

    def followed_by(self, texts: Mapping[int, str], faulty: Iterable[Site]) -> "Version":
        places = (*self.faulty, *map(self.place_of, faulty))
        return Version(self.handed_in, self.cells, {**self.texts, **texts}, places)

    def place_of(self, site: Site) -> Place:
        """Where a site of this version was in the original."""
        cell, line = self.cells[site.cell_index], site.lines[0]
        matcher = SequenceMatcher(None, cell.text.split("\n"), site.cell.text.split("\n"), False)
        _, a, b, c, _ = next(each for each in matcher.get_opcodes() if each[3] < line <= each[4])
        return place_in(cell, max(min(a + line - c, b), 1))


def _notebook(cells: Sequence[tuple[Cell, str]]) -> str:
    kinds = {False: "code", True: "markdown"}
    written = [{"cell_type": kinds[c.prose], "metadata": {}, "source": text} for c, text in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": written})


def _passages(cell: Cell, text: str) -> Iterator[Passage]:
    old, new = cell.text.rstrip("\n").split("\n"), text.rstrip("\n").split("\n")
    for group in SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(_CONTEXT):
        lines = []
        for kind, a, b, c, d in group:
            mark = " " if kind == "equal" else "-"
            lines += [PassageLine(mark, i + 1, old[i][:_LONGEST_LINE]) for i in range(a, b)]
            lines += [PassageLine("+", None, line) for line in new[c:d] if kind != "equal"]
        yield Passage(cell.file, cell.number, lines)


def _diff(cell: Cell, text: str, files: Mapping[str, bytes]) -> str:
    """A script's lines keep their own endings and byte-order mark, or `patch` would refuse them."""
    content = cell.text if cell.number else files[cell.file].decode(errors="replace")
    as_saved = re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", content)
    old, new = (re.findall(r".*\n|.+", each) for each in (cell.text, text))
    ending = "\r\n" if "\r\n" in content else "\n"
    name = f"{cell.file}, cell {cell.number}" if cell.number else cell.file
    lines = [f"--- {name}\t\n", f"+++ {name}\t\n"]
    # A line in another encoding cannot be quoted.
    context = 0 if "\ufffd" in content else 3
    for group in SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(context):
        (_, a, _, c, _), (_, _, b, _, d) = group[0], group[-1]
        lines.append(f"@@ -{a + (b > a)},{b - a} +{c + (d > c)},{d - c} @@\n")
        for kind, a, b, c, d in group:
            lines += [(" " if kind == "equal" else "-") + line for line in as_saved[a:b]]
            lines += ["+" + line.replace("\n", ending) for line in new[c:d] if kind != "equal"]
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )
