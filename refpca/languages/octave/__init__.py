"""Octave, and as much of MATLAB as Octave runs."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from refpca.languages.language import Definition, Language, Outline
from refpca.languages.octave.expressions import Expressions
from refpca.languages.octave.speech import HINTS, OctaveDialect
from refpca.languages.octave.statements import SILENT, outline

_HEADER = re.compile(r"(?m)^[ \t]*function\b(?:[^=(\n%]*=)?[ \t]*(\w+)")
_FORWARD = (
    "function varargout = {}(varargin), {} [varargout{{1:nargout}}] = own(varargin{{:}}); end"
)
_SILENCE = "function varargout = {}(varargin), varargout = num2cell(zeros(1, nargout)); end"
_ANSWER = "function k = input(varargin), k = 2; end"
# These compute something when a result is asked for.
_NOT_ALWAYS_SILENT = {"hist", "print", "warning", "disp", "display", "format", "more", "addpath"}


def _setup(files: Sequence[tuple[str, Outline]]) -> dict[str, Any]:
    """Other files reach a file's first function, or all of a script's, as they do in Octave."""
    public: dict[str, str] = {}
    by_file_name: dict[str, str] = {}
    for index, (file, found) in enumerate(files):
        for each in found.definitions[: None if found.script else 1]:
            finding = f"own = refpca_cell{index}(); own = own.{each.name};"
            public.setdefault(each.name, finding)
            by_file_name |= {} if found.script else {PurePosixPath(file).stem: finding}
    texts = [_handing_out(index, found) for index, (_, found) in enumerate(files)]
    words = {word for text in texts for word in re.findall(r"[A-Za-z]\w*", text, re.ASCII)}
    silent = set(filter(SILENT.fullmatch, words)) - _NOT_ALWAYS_SILENT - public.keys()
    ready_made = {
        name: f"own = @(varargin) refpca_ready_made('{name}', varargin{{:}});"
        for name in Expressions.ready_made
    }
    forwarded = {
        n: _FORWARD.format(n, each)
        for n, each in (ready_made | by_file_name | public).items()
        if n in words
    }
    return {
        "files": tuple(texts),
        "definitions": (
            _ANSWER,
            *map(_SILENCE.format, sorted(silent)),
            *(forwarded[n] for n in forwarded if n in public),
        ),
        # These never hide Octave's own: a student's file may be called eig.m by chance.
        "fallbacks": {name: each for name, each in forwarded.items() if name not in public},
    }


def _handing_out(index: int, found: Outline) -> str:
    """The file, with a new first function that returns handles to the others. Octave lets other
    files call only a file's first function."""
    if not found.definitions:
        return ""
    handles = ", ".join(f"'{each.name}', @{each.name}" for each in found.definitions)
    end = "end" if _is_ended(found.code, found.definitions[0]) else ""
    return f"function own = refpca_cell{index}(), own = struct({handles}); {end}\n{found.code}"


def _is_ended(code: str, definition: Definition) -> bool:
    return bool(re.search(r"\bend(function)?\Z", code[: definition.span.stop]))


def _starter(definition: Definition, comments: Sequence[str]) -> tuple[str, str]:
    name, results = definition.name, ", ".join(definition.results)
    returned = f"[{results}]" if "," in results else results
    lines = [
        f"function {returned} = {name}({', '.join(definition.parameters)})",
        *(f"  % {each}" for each in comments),
        f"  error('write {name} here');",
        "end",
    ]
    return f"{name}.m", "\n".join(lines) + "\n"


OCTAVE = Language(
    name="Octave",
    suffixes=(".m",),
    package="octave",
    comment="%",
    functions_in=_HEADER.findall,
    outline=outline,
    setup=_setup,
    refusal=r"\b(error|assert|print_usage|narginchk|validateattributes)\b",
    has_vectors=False,
    dialect=OctaveDialect,
    hints=HINTS,
    starter=_starter,
)
