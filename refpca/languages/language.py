"""What refpca needs to know of a language."""

import ast
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from refpca.languages.dialect import Dialect


@dataclass(frozen=True)
class Definition:
    """A function, under its own names. `span` is where it stands in its file's text."""

    name: str
    parameters: tuple[str, ...]
    results: tuple[str, ...]
    sketch: ast.FunctionDef
    span: range


@dataclass
class Outline:
    """One file: its code, its functions, and the sketch of all else."""

    code: str
    definitions: list[Definition] = field(default_factory=list)
    script: list[ast.stmt] = field(default_factory=list)


@dataclass(frozen=True)
class Language:
    """
    Attributes:
        name: The same as its interpreter's, in `refpca.worker.languages`.
        package: The Debian package that holds the interpreter.
        functions_in: The names of the functions that a text defines.
        outline: From a file's name, its text, and all the submission's functions.
        setup: What the driver loads, from each file's name and outline.
        refusal: A pattern for a line that raises an error on purpose.
        has_vectors: Whether an array can have one dimension.
        starter: From a function and some comments, the name and text of a file for students.
    """

    name: str
    suffixes: tuple[str, ...]
    package: str
    comment: str
    functions_in: Callable[[str], list[str]]
    outline: Callable[[str, str, Collection[str]], Outline]
    setup: Callable[[Sequence[tuple[str, Outline]]], dict[str, Any]]
    refusal: str
    has_vectors: bool
    dialect: type[Dialect]
    hints: Mapping[str, str]
    starter: Callable[[Definition, Sequence[str]], tuple[str, str]]


def blanked(text: str, spans: Collection[range]) -> str:
    """With spaces for these parts, so that everything else keeps its place."""
    characters = list(text)
    for span in spans:
        characters[span.start : span.stop] = (
            c if c == "\n" else " " for c in text[span.start : span.stop]
        )
    return "".join(characters)
