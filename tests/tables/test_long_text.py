"""A long file goes through Arrow, and must give just what the csv module's rows would."""

import subprocess
import sys
from fractions import Fraction
from random import Random
from unittest.mock import Mock

import pyarrow as pa
import pytest

from refpca import InputError
from refpca.tables import Choices, delimited, long_text, read_table
from refpca.tables.packed import PackedCells, PackedRows

STYLES = [
    lambda r: f"{r.gauss(0, 9):.3f}",
    lambda r: repr(r.gauss(0, 1) * 10.0 ** r.randint(-6, 3)),
    lambda r: f"{r.gauss(0, 1):.18e}",
    lambda r: str(r.randint(0, 3)),
    lambda r: f"{r.uniform(100, 999):.3f}",
    lambda r: f"{1_700_000_000_000_000_000 + r.randint(0, 999)}",
    lambda r: f"{10**6 + r.random():.6f}",
    lambda r: r.choice(["setosa", "virginica", "größe", '"two words"', '"a,b;c"', '"say ""x"""']),
    lambda r: f"2024-01-{r.randint(10, 28)}",
]
ODD_CELLS = [
    "", "NA", "inf", "nan", "x", "1e999", "1e-400", "0e-50", "-0", "+3", ".5", "5.", "1e5", "1E+2",
    "007", "-", "e", "1e", "--1", "+-1", "1-", "1.2.3", "1,5", " 7 ", "\u00a07", "−3", "12%", "$4",
    '"8"', '"1"2', 'a"b', '"open', '"two\nlines"', ' "9"', '""', "\ufeff1", "\t2", "#", "Total",
    "0." + "0" * 40 + "1", "1" * 39, "4.9e-324", "0x10", "1_000", "1d+2",
]  # fmt: skip
ODD_LINES = ["", "# a pause", "Source: us", "Total", " ", "1"]


def messy(r):
    separator, styles = r.choice(",,;\t| "), r.choices(STYLES, k=r.randint(1, 4))
    rows = [[style(r) for style in styles] for _ in range(40)]
    if separator == ";" and r.random() < 0.7:
        rows = [[cell.replace(".", ",") for cell in row] for row in rows]
    for _ in range(r.choice([0, 1, 1, 2])):
        r.choice(rows)[r.randrange(len(styles))] = r.choice(ODD_CELLS)
    between = separator + r.choice(["", "", "", " "])
    lines = [between.join(row) for row in [["a", "id", "c", "n"][: len(styles)], *rows]]
    if r.random() < 0.4:
        odd = r.choice([*ODD_LINES, separator * (len(styles) - 1), "title" + separator * 6])
        lines.insert(r.choice([0, len(lines), r.randrange(len(lines))]), odd)
    return r.choice(["\n", "\r\n"]).join(lines) + r.choice(["", "\n"])


def outcome(path, choices, exact):
    try:
        table = read_table(path, choices, exact=exact)
    except InputError as error:
        return str(error)
    labels = [each.cells for each in table.left_out]
    typed = table.decimals and table.decimals.exact().tolist()
    numbers = table.values.tolist(), list(table.long), typed
    return table.account(), table.warnings, list(table.lines), labels, numbers


@pytest.fixture
def every_file_is_long(monkeypatch):
    for name, value in {"_LONG_TEXT": 0, "_LONG_LINES": 0, "_END": 30}.items():
        monkeypatch.setattr(delimited, name, value)
    monkeypatch.setattr(long_text, "_BLOCK_CHARACTERS", 200)


@pytest.mark.usefixtures("every_file_is_long")
@pytest.mark.parametrize(
    "seeds",
    [
        range(60),
        pytest.param(range(60, 300), marks=pytest.mark.slow),
        pytest.param(range(300, 8000), marks=pytest.mark.long),
    ],
    ids=str,
)
def test_both_readers_give_the_same_table_or_the_same_error(tmp_path, monkeypatch, seeds):
    monkeypatch.setattr(long_text, "joined_rows", joined := Mock(wraps=long_text.joined_rows))
    packed = 0
    for seed in seeds:
        r, path = Random(seed), tmp_path / f"{seed}.csv"
        path.write_bytes(messy(r).encode())
        asked = Choices(drop_incomplete=r.random() < 0.5), r.random() < 0.7
        with monkeypatch.context() as patch:
            patch.setattr(delimited, "_LONG_TEXT", 10**9)
            expected = outcome(path, *asked)
        joined.reset_mock()
        assert outcome(path, *asked) == expected, seed
        packed += joined.called and not isinstance(expected, str)
    assert packed > len(seeds) / 4


@pytest.mark.usefixtures("every_file_is_long")
@pytest.mark.parametrize("style", STYLES[:7])
def test_cells_are_taken_exactly_as_typed_and_rounded_to_the_nearest(tmp_path, monkeypatch, style):
    monkeypatch.setattr(long_text, "_BLOCK_CHARACTERS", 4000)
    r = Random(0)
    cells = [[style(r), "-" + style(r).lstrip("-")] for _ in range(500)]
    (tmp_path / "t.csv").write_text("\n".join(map(",".join, [["a", "b"], *cells])))
    table = read_table(tmp_path / "t.csv", exact=True)
    assert table.decimals.exact().tolist() == [list(map(Fraction, row)) for row in cells]
    assert table.values.tolist() == [list(map(float, row)) for row in cells]


@pytest.mark.parametrize("bits", [43, 63, 64, 88, 95, 96, 97, 98, 120])
@pytest.mark.parametrize("sign", [1, -1])
def test_long_cells_are_exact_on_both_sides_of_each_limbs_end(bits, sign):
    whole = [sign * 2**bits + step for step in (-1, 0, 1)] + [sign * (2**bits // 3)]
    cells = PackedCells(pa.chunked_array([list(map(str, whole))]))
    assert cells.wholes(0).fractions().tolist() == whole


@pytest.mark.usefixtures("every_file_is_long")
def test_blank_lines_do_not_send_a_long_file_to_the_slow_reader(tmp_path):
    lines = [{20: "", 21: ",", 30: ""}.get(i, f"{i},7") for i in range(1, 50)]
    (tmp_path / "t.csv").write_text("\n".join(lines))
    grid = delimited.read_delimited(tmp_path / "t.csv", None, None)
    assert isinstance(grid.rows, PackedRows)
    assert [int(row[0]) for row in grid.rows] == grid.lines
    assert set(range(1, 50)) - set(grid.lines) == {20, 21, 30}


@pytest.mark.slow
def test_reading_a_long_file_does_not_import_pandas(tmp_path):
    r = Random(0)
    lines = [f"{r.random()!r},{r.choice(['NA', 1, 2.5])},{STYLES[7](r)}" for _ in range(60_000)]
    (tmp_path / "t.csv").write_text("\n".join(["a,b,c", *lines]), encoding="utf-8")
    code = (
        "import sys, pathlib; from refpca.tables import *; "
        "read_table(pathlib.Path(sys.argv[1]), Choices(drop_incomplete=True), exact=True); "
        "assert 'pyarrow' in sys.modules and 'pandas' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "t.csv"], check=True)
