"""Which BLAS numpy runs on."""

from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_info


def blas_in_use() -> str:
    """Its name and version. numpy's own record names the one that it was built against, which
    conda and Debian replace afterwards."""
    loaded = [library for library in threadpool_info() if library["user_api"] == "blas"]
    # Other wheels, such as SciPy's, bring copies of their own, each in a folder like numpy.libs.
    for library in loaded:
        folder = Path(library["filepath"]).parent
        wheel = folder.parent.name if folder.name == ".dylibs" else folder.stem
        if wheel == "numpy" or not folder.name.endswith((".libs", ".dylibs")):
            return f"{library['internal_api']} {library['version'] or ''}".strip()
    # threadpoolctl does not know Accelerate or the reference BLAS.
    built = np.show_config(mode="dicts").get("Build Dependencies", {}).get("blas", {})
    return f"built for {built.get('name', '')} {built.get('version', '')}".strip()
