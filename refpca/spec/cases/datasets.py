"""Real data sets, as the decimals that were printed. data/README.md has their credits."""

import csv
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.core.package import PACKAGE


@dataclass(frozen=True, eq=False)
class Dataset:
    source: str
    features: tuple[str, ...]
    decimals: Numbers

    @property
    def floats(self) -> Floats:
        return self.decimals.astype(np.float64)


def iris() -> Dataset:
    return _read(
        "iris.csv",
        "R. A. Fisher, The use of multiple measurements in taxonomic problems, Annals of Eugenics "
        "7 (1936); measured by Edgar Anderson. The same values as in R and scikit-learn.",
    )


def iris_uci() -> Dataset:
    fisher = iris()
    decimals = fisher.decimals.copy()
    decimals[[34, 37]] = [Decimal(value) for value in ("4.9", "3.1", "1.5", "0.1")]
    source = (
        "The UCI Machine Learning Repository's iris.data (CC BY 4.0): Fisher's 1936 table, but "
        "with (4.9, 3.1, 1.5, 0.1) in rows 35 and 38."
    )
    return replace(fisher, source=source, decimals=decimals)


def wine() -> Dataset:
    return _read("wine.csv", "M. Forina and others, PARVUS; UCI Machine Learning Repository.")


def usarrests() -> Dataset:
    return _read(
        "usarrests.csv",
        "Arrests per 100,000 residents of each US state in 1973, and its urban percentage: "
        "D. R. McNeil, Interactive Data Analysis (1977). The same values as R's USArrests.",
    )


def _read(name: str, source: str) -> Dataset:
    text = (PACKAGE / "cases/data" / name).read_text(encoding="utf-8")
    header, *rows = csv.reader(text.splitlines())
    values = [[Decimal(value) for value in row[:-1]] for row in rows]
    return Dataset(source, tuple(header[:-1]), np.array(values, dtype=object))
