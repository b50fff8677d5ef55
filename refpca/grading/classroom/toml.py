"""A small TOML file, with the limits that the parser lacks."""

import sys
from pathlib import Path
from typing import Any

from refpca.core.errors import InputError
from refpca.tables import read_text

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

MAX_BYTES = 64 * 2**10
# The parser's memory grows with the square of a dotted key's length.
_MAX_DOTS = 200


def read_toml(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES >> 10} kB")
    text = read_text(path)
    for number, line in enumerate(text.split("\n"), 1):
        if line.count(".") > _MAX_DOTS:
            raise InputError(f"{path}: line {number} has more than {_MAX_DOTS} dots; split it")
    try:
        document: dict[str, Any] = tomllib.loads(text)
        _check_integers(document)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    return document


def _check_integers(value: object) -> None:
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise ValueError("an integer must fit in 64 bits")
    if isinstance(value, (dict, list)):
        for inner in value.values() if isinstance(value, dict) else value:
            _check_integers(inner)
