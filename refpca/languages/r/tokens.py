"""Split R code into tokens, and take the code out of R Markdown."""

import re
from collections.abc import Iterator

from refpca.languages.sketch import Kind, Token

_KEYWORDS = {"if", "else", "for", "in", "while", "repeat", "function", "\\"}
_TOKEN = re.compile(
    r"""(?P<skipped>[^\S\n]+|\#.*)
      | (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?[Li]?)
      | (?P<name>(?:[^\W\d]|\.)[\w.]*|`[^`\n]*`)
      | (?P<text>'(?s:[^'\\]|\\.)*'|"(?s:[^"\\]|\\.)*")
      | (?P<sign><<-|->>|<-|->|%[^%\n]*%|:::?|[<>=!]=|&&|\|[|>]|\*\*|(?s:.))""",
    re.VERBOSE,
)
_CHUNK = re.compile(r"[ \t>]*```+\s*\{\s*[rR]\b")


def code_in_markdown(text: str) -> str:
    """With empty lines for the prose, so that the code keeps its line numbers."""
    lines, inside = [], False
    for line in text.split("\n"):
        is_fence = line.lstrip(" \t>").startswith("```")
        lines.append(line if inside and not is_fence else "")
        inside = bool(_CHUNK.match(line)) if is_fence else inside
    return "\n".join(lines)


def tokens_of(text: str) -> Iterator[Token]:
    brackets: list[str] = []
    line = 1
    for found in _TOKEN.finditer(text):
        kind: Kind = found.lastgroup  # type: ignore[assignment]
        word = found[0]
        if word in _KEYWORDS:
            kind = "keyword"
        elif word in ("\n", ";"):
            kind = "break"
        elif word in (")", "]", "}"):
            brackets = brackets[:-1]
        if not found["skipped"] and not (word == "\n" and brackets[-1:] in (["("], ["["])):
            yield Token(
                kind, word.strip("`") or word, line, range(*found.span()), len(brackets), False
            )
        if word in ("(", "[", "{"):
            brackets.append(word)
        line += word.count("\n")
    yield Token("end", "", line, range(len(text), len(text)), 0, False)
