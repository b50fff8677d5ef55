import numpy as np
import openpyxl
import pytest

from refpca import InputError
from refpca.tables import Choices, read_table

RATES = "Aruba,1.49,1.33,1.18,\nChad,6.41,6.35,6.26,\nFrance,1.86,1.83,1.84,\nIndia,2.11,2.05,2.03,"
LEVELS = "a,5.1,6.2,3.3,8.4\nb,12.5,11.2,14.3,9.4\nc,2.1,3.2,2.8,1.4\nd,25.1,16.2,23.3,28.4"
COUNTS = "YAL1,5,6,3,8\nYAL2,12,11,14,9\nYAL3,2,3,2,1\nYAL4,25,16,23,28"


def saved(folder, text, suffix):
    path = folder / f"t.{suffix}"
    if suffix == "csv":
        path.write_text(text)
        return path
    book = openpyxl.Workbook()
    for line in text.splitlines():
        book.active.append([float(c) if c[:1].isdigit() else c or None for c in line.split(",")])
    book.save(path)
    return path


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize(
    "text",
    [
        "land,2019,2020,2021,2022\n" + RATES,
        "land,2019,2020,2021\nx,1.5,,2\ny,,3,4\nz,1,2,",
        "x,0,2,6,24\n" + LEVELS,
        "x,12,3,24,7\n" + LEVELS,
        "gene,0.5,2,6,24\n" + LEVELS,
        "locus,0,2,6,24\n" + COUNTS,
    ],
)
def test_a_header_of_numbers_is_never_a_sample_without_a_word(tmp_path, text, suffix):
    path = saved(tmp_path, text, suffix)
    with pytest.raises(
        InputError, match="could be the columns' names; for a header use --header 1"
    ):
        read_table(path, Choices(columns=["2-4"], drop_incomplete=True))


@pytest.mark.parametrize("text", [LEVELS, COUNTS, "x,0,0,0,0\n" + LEVELS])
def test_a_first_row_like_the_rest_or_of_zeros_is_a_sample(tmp_path, text):
    assert read_table(saved(tmp_path, text, "csv")).lines[0] == 1


@pytest.mark.slow
def test_tables_with_no_header_are_rarely_suspected(tmp_path):
    rng, stops = np.random.default_rng(0), 0
    for i in range(200):
        X = rng.normal(20, 6, (rng.integers(5, 30), rng.integers(2, 7))).round(rng.integers(3))
        np.savetxt(tmp_path / f"{i}.csv", X, "%g", ",")
        try:
            read_table(tmp_path / f"{i}.csv")
        except InputError:
            stops += 1
    assert stops <= 4
