"""R, and the code in R Markdown."""

import ast
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from refpca.languages.language import Definition, Language, Outline
from refpca.languages.r.speech import HINTS, RDialect
from refpca.languages.r.statements import SILENT, outline
from refpca.languages.sketch import python_name

_HEADER = re.compile(r"(?m)^[ \t]*([\w.]+)\s*(?:<<?-|=)\s*(?:function|\\)\s*\(")
_ATTACHED = re.compile(r"(?m)^[^#\n]*\b(?:library|require)\(\s*['\"]?([\w.]+)")
_PLOT_PACKAGES = (
    "ggplot2", "ggfortify", "ggrepel", "ggpubr", "GGally", "gridExtra", "cowplot", "patchwork",
    "plotly", "lattice", "corrplot", "factoextra", "scatterplot3d", "rgl", "knitr", "kableExtra",
)  # fmt: skip
# The driver notes each function that the code calls, but these are syntax or inspect their caller.
_NOT_WATCHED = {"function", "if", "for", "while", "return", "switch", "missing", "UseMethod"}


def _setup(files: Sequence[tuple[str, Outline]]) -> dict[str, Any]:
    outlines = [each for _, each in files]
    pieces = [{d.name: _alone(each.code, d) for d in each.definitions} for each in outlines]
    code = "\n".join(piece for each in pieces for piece in each.values())
    own = {name for each in pieces for name in each}
    words = set(re.findall(r"[A-Za-z.][\w.]*", code)) - own
    called = set(re.findall(r"(?<![\w.])([A-Za-z][\w.]*)\s*\(", code)) - own - _NOT_WATCHED
    assigned = Counter(
        node.id
        for each in outlines
        for statement in each.script
        for node in ast.walk(statement)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    )
    variables = sorted(each for each in words if python_name(each) in assigned)
    attached = (name for each in outlines for name in _ATTACHED.findall(each.code))
    return {
        "files": tuple(each.code for each in outlines),
        "pieces": tuple(pieces),
        "called": tuple(sorted(called)),
        "silent": tuple(sorted(filter(SILENT.fullmatch, called))),
        "variables": tuple(variables),
        "set_once": tuple(each for each in variables if assigned[python_name(each)] == 1),
        "packages": tuple(each for each in attached if each not in _PLOT_PACKAGES),
        "plot_packages": _PLOT_PACKAGES,
    }


def _alone(code: str, definition: Definition) -> str:
    """Its code, after enough empty lines to keep its line numbers."""
    span = definition.span
    return "\n" * code.count("\n", 0, span.start) + code[span.start : span.stop]


def _starter(definition: Definition, comments: Sequence[str]) -> tuple[str, str]:
    defaults = [RDialect({}).expression(each) for each in definition.sketch.args.defaults]
    required = len(definition.parameters) - len(defaults)
    optional = zip(definition.parameters[required:], defaults, strict=True)
    parameters = [*definition.parameters[:required], *map(" = ".join, optional)]
    lines = [
        f"{definition.name} <- function({', '.join(parameters)}) {{",
        *(f"  # {each}" for each in comments),
        f'  stop("write {definition.name} here")',
        "}",
    ]
    return "pca.R", "\n".join(lines) + "\n"


R = Language(
    name="R",
    suffixes=(".r", ".rmd", ".qmd"),
    package="r-base-core",
    comment="#",
    functions_in=_HEADER.findall,
    outline=outline,
    setup=_setup,
    refusal=r"\b(stop|stopifnot|match\.arg)\(",
    has_vectors=True,
    dialect=RDialect,
    hints=HINTS,
    starter=_starter,
)
