import datetime
import re
import zipfile
from decimal import Decimal

import openpyxl
import pytest

from refpca import InputError
from refpca.tables import Choices, read_table, workbook
from refpca.tables.any_workbook import read_any
from refpca.tables.plain_workbook import _is_plain, read_plain

ROWS = [["a", "b"], [1.234, 2], [-3, 40], [0.1, 7]]


@pytest.fixture
def save(tmp_path):
    def run(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "t.xlsx")
        return tmp_path / "t.xlsx"

    return run


def test_dates_titles_and_numbers_stored_as_text_are_understood(save):
    day = datetime.datetime(2024, 1, 31)
    rows = [
        [],
        [None, "Results"],
        [None, "when", "ok", "a", "b"],
        [None, day, True, 1.234, "2,0"],
        [],
        [None, day, False, -3, " 40 "],
        [None, day, True, "0,1", 7],
        [None, "Total", None, "=SUM(D4:D7)", "=SUM(E4:E7)"],
    ]
    table = read_table(save(notes=[["Read me"], ["Version", 2]], data=rows), exact=True)
    assert (table.features, table.values.tolist()) == (("a", "b"), ROWS[1:])
    assert (table.lines, table.decimals.exact()[2, 0]) == ([4, 6, 7], Decimal("0.1"))
    assert "when (dates), ok (text)" in table.account()[1]


def test_one_of_several_tables_must_be_chosen(save):
    path = save(first=[[1, 2], [4, 3]], second=ROWS)
    with pytest.raises(InputError, match="sheets 'first', 'second'; choose one with --sheet"):
        read_table(path)
    for sheet in ("second", "2"):
        assert read_table(path, Choices(sheet=sheet)).values.tolist() == ROWS[1:]
    with pytest.raises(InputError, match="no sheet 'third'"):
        read_table(path, Choices(sheet="third"))


def test_a_formula_without_a_value_is_not_taken_for_an_empty_column(save):
    path = save(data=[[*ROWS[0], "c"], *([*row, "=A2*2"] for row in ROWS[1:])])
    with pytest.raises(InputError, match="row 2, c: a formula has no saved value"):
        read_table(path, Choices(drop_incomplete=True))
    assert read_table(path, Choices(exclude=["c"])).values.tolist() == ROWS[1:]


def test_a_workbook_that_unpacks_to_too_much_is_refused_unread(save, monkeypatch):
    path = save(data=ROWS)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings2.xml", bytes(2**21))
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(InputError, match="unpacks to more than 1 MB"):
        read_table(path)


@pytest.mark.slow
def test_a_few_far_cells_cannot_make_a_huge_table(save):
    with pytest.raises(InputError, match="spans more than"):
        read_table(save(data=[*ROWS * 100, {"XFD": 1}]))


def test_a_damaged_workbook_is_refused(tmp_path):
    (tmp_path / "t.xlsx").write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match="not a readable xlsx"):
        read_table(tmp_path / "t.xlsx")


def with_saved_formulas(path, value, settings):
    """As a program would save it that writes `value` for each formula's result."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in parts.items():
            text = re.sub(r"</f><v ?(/>|></v>)", f"</f><v>{value}</v>", text)
            archive.writestr(name, re.sub("<calcPr[^>]*>", settings, text))
    return path


def test_the_zero_saved_for_a_formula_that_was_never_computed_is_refused(save):
    path = save(data=[[*ROWS[0], "c"], [5, 0, 0], *([*row, "=A2*0"] for row in ROWS[1:])])
    with pytest.raises(InputError, match="row 3, c: a formula has no saved value"):
        read_table(with_saved_formulas(path, 0, '<calcPr fullCalcOnLoad="1"/>'))


@pytest.mark.parametrize(
    ("value", "settings"),
    [(0, '<calcPr calcId="191029"/>'), (0, ""), (7, '<calcPr fullCalcOnLoad="1"/>')],
)
def test_a_formulas_computed_value_is_read_even_if_it_is_zero(save, value, settings):
    path = save(data=[[*ROWS[0], "c"], *([*row, "=A2*0"] for row in ROWS[1:])])
    table = read_table(with_saved_formulas(path, value, settings))
    assert table.values[:, 2].tolist() == [value] * 3


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_both_readers_see_the_same_cells(save):
    when = datetime.datetime(2024, 1, 31, 12, 30)
    odd = [when, when.date(), when.time(), True, " x ", 2020, -0.5, 1e-7, 1e22, "1,5", None, 3]
    path = save(notes=[["Read me"]], data=[[], [None, *odd], [], [None, *reversed(odd)]])
    with zipfile.ZipFile(path) as archive:
        title, rows = read_plain(path, archive, None)
    expected = read_any(path, None)
    assert title == expected[0]
    for line, cells in expected[1].items():
        assert [(c, type(c)) for c in rows[line]] == [(c, type(c)) for c in cells]


@pytest.mark.parametrize("row", [["#N/A", 1], [2**53 + 1, 1], ["=1+1", 1], {"XFD": 1}])
def test_what_the_quick_reader_would_lose_is_left_to_the_other(save, row):
    path = save(data=[*ROWS * 50, row])
    with zipfile.ZipFile(path) as archive:
        assert read_plain(path, archive, None) is None


def test_a_sheets_declared_size_is_not_trusted():
    sheet = b'<dimension ref="A1:C30"/><sheetData><row><c r="%s"><v>1</v></c></row></sheetData>'
    cells = {b"C30": True, b"A1": True, b"D1": False, b"AA1": False, b"A100": False}
    assert {cell: _is_plain(sheet % cell, computed=True) for cell in cells} == cells
