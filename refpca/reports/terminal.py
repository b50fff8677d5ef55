"""Indented, wrapped lines. Everything is `Text`, so nothing in it is read as markup."""

import textwrap
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from refpca.reports.text import printable

WIDTH = 100
STYLES = {"correct": "green", "wrong": "red", "broken": "red", "review": "yellow"}
#: A depth of indentation, the text, and its style.
Line = tuple[int, str, str]


class Code(str):
    """A line to paste, which must not be wrapped."""


def print_lines(console: Console, headline: Text, body: Iterable[Line]) -> None:
    lines = [headline]
    for depth, text, style in body:
        indent = "  " * depth if text else ""
        wrapped = (
            [printable(text)]
            if isinstance(text, Code)
            else textwrap.wrap(
                printable(text),
                max(min(console.width, WIDTH) - len(indent), 20),
                break_on_hyphens=False,
                break_long_words=False,
            )
        )
        lines += [
            Text(indent + "  " * bool(i and depth == 1) + line, style)
            for i, line in enumerate(wrapped or [""])
        ]
    console.print(Text("\n").join(lines), soft_wrap=True)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")
