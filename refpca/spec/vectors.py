"""The library cases with their truths, as JSON for test suites in other languages."""

import json
from pathlib import Path
from typing import Any

import mpmath

from refpca.core.arrays import Numbers
from refpca.core.outputs import Outputs
from refpca.exact.certificate import certify
from refpca.spec.cases.case import Case
from refpca.spec.cases.library import family_of, library_cases

FORMAT = 1
DIGITS = 30
_CONVENTIONS = {
    "X": "a row for each sample; read each number as the nearest value of the dtype",
    "numbers": f"proved values of the PCA of that X, to {DIGITS} significant digits",
    "variances": "all min(n, d) of them, with the divisor n - 1; 0 is exactly zero",
    "components": "unit rows, each entry to within 1e-29; either sign is right",
    "clusters": "components whose variances are equal, counted from 0: only their span is fixed. "
    "Those with no variance may be any unit vectors at right angles to the others",
}


def write(folder: Path, *, force: bool = False) -> list[Path]:
    cases = {f"{name}.json": case for name, case in library_cases().items()}
    outputs = Outputs("vectors", folder, cases, force=force)
    outputs.write({name: _text(_vector(case)) for name, case in cases.items()})
    return [folder / name for name in cases]


def _text(vector: dict[str, Any]) -> str:
    fields = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in vector.items())
    return "{\n" + ",\n".join(fields) + "\n}\n"


def _vector(case: Case) -> dict[str, Any]:
    proved = certify(case.X, digits=DIGITS + 5)
    return {
        "format": FORMAT,
        "name": case.name,
        "family": family_of(case),
        "reason": case.reason,
        "conventions": _CONVENTIONS,
        "dtype": case.X.dtype.name,
        "k": case.k,
        "rank": proved.rank,
        "clusters": proved.clusters,
        "mean": _decimals(proved.mean),
        "variances": _decimals(proved.variances),
        "ratios": _decimals(proved.ratios),
        "components": [_decimals(row) for row in proved.components],
        "X": case.X.tolist(),
    }


def _decimals(values: Numbers) -> list[str]:
    return [mpmath.nstr(value, DIGITS) if value else "0" for value in values]
