"""Which BLAS numpy runs on."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any


def blas_in_use(loaded: Sequence[Mapping[str, Any]], built: Mapping[str, Any]) -> str:
    """Its name and version, from what threadpoolctl finds `loaded`. numpy's own record names the
    one that it was `built` against, which conda and Debian replace afterwards."""
    # Other wheels, such as SciPy's, bring copies of their own, each in a folder like numpy.libs.
    for library in (each for each in loaded if each["user_api"] == "blas"):
        folder = Path(library["filepath"]).parent
        wheel = folder.parent.name if folder.name == ".dylibs" else folder.stem
        if wheel == "numpy" or not folder.name.endswith((".libs", ".dylibs")):
            return f"{library['internal_api']} {library['version'] or ''}".strip()
    # threadpoolctl does not know Accelerate or the reference BLAS.
    blas = built.get("blas", {})
    return f"built for {blas.get('name', '')} {blas.get('version', '')}".strip()
