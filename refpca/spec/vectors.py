"""The library cases with their truths, as JSON for test suites in other languages."""

import json
from pathlib import Path
from typing import Any

import mpmath

from refpca.core.arrays import Numbers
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


def write(folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for name, case in library_cases().items():
        fields = (
            f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in _vector(case).items()
        )
        paths.append(folder / f"{name}.json")
        paths[-1].write_text("{\n" + ",\n".join(fields) + "\n}\n", encoding="utf-8")
    return paths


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
