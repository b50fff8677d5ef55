"""The forms in which a subject can be handed its data."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from refpca.worker import compat


@dataclass(frozen=True)
class Form:
    """As source, so that the lines to paste and a bug report's script build the data alike."""

    source: str
    imports: str = ""


SPARSE = ("csr_matrix", "csc_matrix", "coo_matrix", "csr_array", "csc_array", "coo_array")
FORMS = {
    "array": Form("np.array({})"),
    "matrix": Form("np.matrix({})"),
    "lists": Form("np.array({}).tolist()"),
    "frame": Form("pd.DataFrame({})", "import pandas as pd"),
    "tensor": Form("torch.tensor(np.array({}))", "import torch"),
    "fortran": Form("np.asfortranarray({})"),
    "strided": Form("np.repeat({}, 2, axis=1)[:, ::2]"),
    "read-only": Form("np.broadcast_to({0}, {0}.shape)"),
    "labelled-frame": Form(
        "pd.DataFrame({}).rename(index=lambda i: -i, columns=lambda j: 'x' + str(999 - j))",
        "import pandas as pd",
    ),
    **{name: Form(f"scipy.sparse.{name}({{}})", "import scipy.sparse") for name in SPARSE},
}


def in_form(form: str, data: Any) -> Any:
    return _builder(form)(data.copy())


@cache
def _builder(form: str) -> Any:
    namespace = {"np": np}
    exec(FORMS[form].imports, namespace)
    compat.restore_removed_names()
    return eval(f"lambda data: {FORMS[form].source.format('data')}", namespace)


def as_table(data: Any) -> Any:
    """A DataFrame, or for one column of numbers a Series."""
    frame = in_form("frame", np.asarray(data))
    return frame if np.ndim(data) == 2 else frame[0].rename(None)


def saved(data: Any, name: str, delimiter: str = ",", header: bool = False) -> str:
    """Write the data to a file in the scratch folder, and return the file's name."""
    data = np.asarray(data)
    if name.endswith(".npy"):
        np.save(name, data)
    else:
        rows = data.tolist()
        if header:
            rows.insert(0, [f"x{j}" for j in range(data.shape[1])])
        Path(name).write_text("".join(delimiter.join(map(str, row)) + "\n" for row in rows))
    return name
