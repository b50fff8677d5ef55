"""Split Octave or MATLAB code into tokens."""

import re
from collections.abc import Iterator

from refpca.languages.sketch import Kind, Token

OPENERS = {"if", "for", "parfor", "while", "switch", "try", "unwind_protect", "arguments"}
CLOSERS = {f"end{each}" for each in ("", *OPENERS, "function", "_try_catch", "_unwind_protect")}
MIDDLES = {"else", "elseif", "case", "otherwise", "catch", "unwind_protect_cleanup", "until"}
_KEYWORDS = {*OPENERS, *CLOSERS, *MIDDLES, "function", "do", "return", "break", "continue"}
_SKIPPED = re.compile(
    r"(?:(?<![^\n])[ \t]*[%#]\{[ \t]*(?=\n)(?s:.*?)(?:\n[ \t]*[%#]\}|\Z)|[ \t]+|[%#].*|\.\.\..*\n?)"
)
_TOKEN = re.compile(
    r"""(?P<number>(?:\d+(?:\.(?![*/\\^']|\.\.)\d*)?|\.\d+)(?:[eEdD][+-]?\d+)?[ij]?)
      | (?P<name>[A-Za-z_]\w*)
      | (?P<text>'(?:[^'\n]|'')*'|"(?:[^"\\\n]|\\.|"")*")
      | (?P<sign>\.[*/\\^']|[-+*/^=~!<>]=|&&|\|\||\*\*|\+\+|(?s:.))""",
    re.VERBOSE | re.ASCII,
)
# As in `hold on` or `format long`: words after a name are its arguments.
_WORDS = re.compile(r"[ \t]+(?:[A-Za-z0-9'\"]|-[a-z])(?:'[^'\n]*'|[^,;\n%#])*")


def tokens_of(text: str) -> Iterator[Token]:
    brackets: list[str] = []
    at, line, spaced = 0, 1, False
    last = Token("break", "", 1, range(0), 0, False)
    while at < len(text):
        if skipped := _SKIPPED.match(text, at):
            at, line, spaced = skipped.end(), line + skipped[0].count("\n"), True
            continue
        found = _TOKEN.match(text, at)
        assert found
        kind: Kind = found.lastgroup  # type: ignore[assignment]
        word, end = found[0], found.end()
        in_matrix = brackets[-1:] in (["["], ["{"])
        follows_value = last.kind in ("name", "number") or last.text in (")", "]", "}", "'", ".'")
        if word[0] == "'" and follows_value and not (spaced and in_matrix):
            kind, word, end = "sign", "'", at + 1
        elif word == "function" and last.text == "\n":
            kind, brackets = "keyword", []
        elif word in _KEYWORDS and not brackets and last.text != ".":
            is_variable = word == "arguments" and re.match(r"[ \t]*[={]", text[end : end + 9])
            kind = "name" if is_variable else "keyword"
        elif kind == "name" and last.kind == "break" and (words := _WORDS.match(text, end)):
            end = words.end()
        elif word in "\n,;" and not brackets:
            kind = "break"
        elif word in (")", "]", "}"):
            brackets = brackets[:-1]
        last = Token(kind, word, line, range(at, end), len(brackets), spaced)
        if word != "\n" or brackets[-1:] != ["("]:
            yield last
        if word in ("(", "[", "{"):
            brackets.append(word)
        at, line, spaced = end, line + (word == "\n"), False
    yield Token("end", "", line, range(at, at), 0, False)
