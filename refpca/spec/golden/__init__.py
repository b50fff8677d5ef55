"""Golden files: the true PCAs of a few data sets, with every digit proved."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from refpca.core.errors import InputError
from refpca.core.outputs import Outputs
from refpca.spec.cases import datasets
from refpca.spec.golden import matrices
from refpca.spec.golden.values import golden_values

FORMAT = 1

#: Each file's data, and whether it is standardized.
_FILES: dict[str, tuple[Callable[[], datasets.Dataset], bool]] = {
    "iris-fisher-raw.json": (datasets.iris, False),
    "iris-fisher-standardized.json": (datasets.iris, True),
    "iris-uci-raw.json": (datasets.iris_uci, False),
    "iris-uci-standardized.json": (datasets.iris_uci, True),
    "usarrests-raw.json": (datasets.usarrests, False),
    "usarrests-standardized.json": (datasets.usarrests, True),
    "tie.json": (matrices.tie, False),
    "wide.json": (matrices.wide, False),
    "rank-deficient.json": (matrices.rank_deficient, False),
    "ill-conditioned.json": (matrices.ill_conditioned, False),
    "far-from-zero.json": (matrices.far_from_zero, False),
}


@dataclass(frozen=True)
class Difference:
    """A place in a golden file that does not hold the proved value."""

    file: str
    place: str
    found: object
    proved: object


def write(folder: Path, *, force: bool = False) -> list[Path]:
    outputs = Outputs("golden write", folder, _FILES, force=force)
    outputs.write({name: _text(_document(name)) for name in _FILES})
    return [folder / name for name in _FILES]


def verify(folder: Path) -> dict[str, list[Difference]]:
    """Prove the numbers of each golden file in the folder again, and list where it differs."""
    present = {path.name for path in folder.iterdir()}
    if present.isdisjoint(_FILES):
        raise InputError(f"{folder} holds no golden file; `refpca golden write` makes them")
    return {
        name: list(_differences(name, "", _read(folder / name), _document(name)))
        for name in _FILES
        if name in present
    }


def _document(name: str) -> dict[str, Any]:
    load, scale = _FILES[name]
    return {"format": FORMAT, **golden_values(load(), scale=scale)}


def _text(document: dict[str, Any]) -> str:
    fields = (f"  {json.dumps(key)}: {_laid_out(value)}" for key, value in document.items())
    return "{\n" + ",\n".join(fields) + "\n}\n"


def _laid_out(value: Any) -> str:
    """JSON with one row of a matrix on each line."""
    if isinstance(value, list) and isinstance(value[0], list):
        return "[\n" + ",\n".join(f"    {json.dumps(row)}" for row in value) + "\n  ]"
    return json.dumps(value, indent=2).replace("\n", "\n  ")


def _read(path: Path) -> Any:
    try:
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{path} is not a golden file of format {FORMAT}")
    return document


def _differences(file: str, place: str, found: Any, proved: Any) -> Iterator[Difference]:
    if isinstance(proved, dict) and isinstance(found, dict):
        for key in {**proved, **found}:
            inner = f"{place}.{key}" if place else key
            yield from _differences(file, inner, found.get(key), proved.get(key))
    elif isinstance(proved, list) and isinstance(found, list):
        if len(found) != len(proved):
            yield Difference(file, f"the length of {place}", len(found), len(proved))
            return
        for index, pair in enumerate(zip(found, proved, strict=True)):
            yield from _differences(file, f"{place}[{index}]", *pair)
    elif found != proved:
        yield Difference(file, place, found, proved)
