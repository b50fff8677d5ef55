"""Read a snapshot that `refpca check --save` wrote."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from pydantic import TypeAdapter, ValidationError

from refpca.checking.accuracy import RANKS
from refpca.checking.checked import CaseNote, LibraryCheck
from refpca.checking.warned import WarningNote
from refpca.core.errors import InputError
from refpca.engine.records import Verdict
from refpca.engine.report import FORMAT

MAX_SNAPSHOT_BYTES = 32 * 2**20


@dataclass(frozen=True)
class Snapshot:
    """The part of a check's record that is compared."""

    source: str
    verdict: Verdict
    accuracy: str
    core: bool
    versions: dict[str, str]
    declared: bool
    conventions: dict[str, str | int | float | bool | None]
    outputs: dict[str, str]
    cases: list[CaseNote]
    checks: list[LibraryCheck]
    edition: int = 1
    # These two are None where the edition did not record them.
    warnings: list[WarningNote] | None = None
    members: dict[str, str | None] | None = None


def read_snapshot(path: Path) -> Snapshot:
    with path.open("rb") as file:
        content = file.read(MAX_SNAPSHOT_BYTES + 1)
    if len(content) > MAX_SNAPSHOT_BYTES:
        raise InputError(f"{path} is larger than {MAX_SNAPSHOT_BYTES >> 20} MB, as no snapshot is")
    try:
        document = json.loads(content, parse_constant=_not_json)
        if (found := document["format"]) != FORMAT:
            raise InputError(f"{path} has the format {found!r}; this refpca reads format {FORMAT}")
        (result,) = document["results"]
        snapshot = TypeAdapter(Snapshot).validate_python(result)
    except InputError:
        raise
    except (ValidationError, ValueError, TypeError, LookupError, RecursionError):
        raise InputError(f"{path} is not a snapshot from `refpca check --save`") from None
    if not {note.level for note in snapshot.cases} <= set(RANKS):
        raise InputError(f"{path} names an accuracy level that this refpca does not know")
    return snapshot


def _not_json(constant: str) -> NoReturn:
    raise ValueError(constant)
