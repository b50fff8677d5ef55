"""Reading a large CSV file with every cell checked, as a ratio to pandas' parser."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import seconds

from refpca.tables import read_table

ROWS, COLUMNS = 200_000, 20


def main() -> None:
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(ROWS, COLUMNS))).add_prefix("v")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for style in ({"sep": ",", "decimal": "."}, {"sep": ";", "decimal": ","}):
            frame.to_csv(path, index=False, **style)
            calls = partial(read_table, path), partial(pd.read_csv, path, **style)
            ours, peer = np.median(seconds(*calls, runs=3, clock=time.process_time), axis=0)
            print(f"{ROWS:,} × {COLUMNS}, {style}: {ours:.1f} s, {ours / peer:.1f} times pandas")


if __name__ == "__main__":
    main()
