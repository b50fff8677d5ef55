"""A submission's files as cells of text: one for a script, and one for each notebook cell."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import PurePosixPath

from refpca.core.errors import InputError
from refpca.engine.records import Place

SUFFIXES = (".py", ".ipynb")
#: Of code, once a notebook's outputs are set aside.
MAX_CODE_CHARACTERS = 500_000


@dataclass(frozen=True)
class Cell:
    """`number` counts all of a notebook's cells from 1, and is None in a script."""

    file: str
    module: str
    number: int | None
    text: str
    prose: bool = False


def place_in(cell: Cell, line: int) -> Place:
    lines = cell.text.split("\n")
    text = lines[line - 1].strip()[:200] if 1 <= line <= len(lines) else ""
    return Place(cell.file, cell.number, line, text)


def cells_of(files: Mapping[str, bytes]) -> list[Cell]:
    cells: list[Cell] = []
    for name, content in files.items():
        text = _decoded(content)
        if "\0" in text:
            raise InputError(f"{name} is not UTF-8 text; save it again as UTF-8")
        module = PurePosixPath(name).stem
        while any(cell.module == module for cell in cells):  # the same name in another folder
            module += "_"
        cells += (
            _notebook(name, module, text)
            if name.lower().endswith(".ipynb")
            else [Cell(name, module, None, _unix(text))]
        )
    if sum(len(cell.text) for cell in cells if not cell.prose) > MAX_CODE_CHARACTERS:
        raise InputError(f"it has more than {MAX_CODE_CHARACTERS:,} characters of code")
    return cells


def _decoded(content: bytes) -> str:
    try:
        return decode_source(content)
    except (SyntaxError, UnicodeError, LookupError):
        # Bytes of an undeclared encoding are nearly always in comments, where they do no harm.
        return content.decode("utf-8-sig", errors="replace")


def _notebook(name: str, module: str, text: str) -> list[Cell]:
    import nbformat

    try:
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)  # type: ignore[no-untyped-call]
        return [
            Cell(name, _written_to(text) or module, number, text, prose=cell.cell_type != "code")
            for number, cell in enumerate(notebook.cells, 1)
            for text in [_unix("".join(cell.source))]
        ]
    except Exception:  # nbformat raises whatever a malformed field happens to cause
        raise InputError(
            f"{name} is damaged, or is not a notebook that Jupyter could open"
        ) from None


def _written_to(text: str) -> str | None:
    """The module that a cell saves itself as."""
    found = re.match(r"\s*%%(?:write)?file\s+(?:-a\s+)?(?:\S*/)?(\w+)\.py", text)
    return found[1] if found else None


def _unix(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace").decode()
