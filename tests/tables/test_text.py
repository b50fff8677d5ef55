from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from refpca import InputError
from refpca.tables import Choices, delimited, read_table

VALUES = [[1.5, 2], [-3, 40], [0.25, 7]]
BODY = "1.5,2\n-3,40\n0.25,7\n"
LABELLED = "name,a,b\nx,1.5,2\ny,-3,40\nz,0.25,7\n"
MEASURED = "5.1,3.5,1.4\n4.9,3.0,1.5\n4.7,3.2,1.3\n4.6,3.1,1.7\n5.0,3.6,1.4\n"


@pytest.fixture
def read(tmp_path):
    def run(text, exact=False, **choices):
        (tmp_path / "t.csv").write_bytes(text.encode() if isinstance(text, str) else text)
        return read_table(tmp_path / "t.csv", Choices(**choices), exact=exact)

    return run


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n" + BODY,
        "\ufeffa,b\r\n1.5,2\r\n\r\n-3,4e1\r\n.25,7.\r\n,\r\n\x1a",
        "a,b\r1.5,2\r-3,40\r0.25,7",
        "Lab 3\n\nname;a;b\nx;1,5;2\ny;-3;40\nz;0,25;7\n",
        "Lab 3,,\nRows,3,\n,,\n" + LABELLED,
        "Rows,3\nRun,4\nDay,5\nSite,6\n" + LABELLED,
        'a\tb\n"1.5"\t2\n-3\t40\n0.25\t7',
        "name\ta\tb\nRun 12\t1.5\t2\nRun 13\t-3\t40\nRun 14\t0.25\t7",
        "a\tb\n1.5\t2\n-3\t\t40\n0.25\t7",
        "    a    b\n  1.5    2\n -3     40\n  0.25   7\n",
        "a b\n1,5 2,0\n-3,0 40,0\n0,25 7,0\n",
        "# made by savetxt\n# a b\n1.5 2\n-3 40\n# a pause\n0.25 7\n",
        "# a,b\n" + BODY,
        "a | b\n1.5 | 2\n-3 | 40\n0.25 | 7\n",
        "a, b, tags\n1.5, 2, p;q\n-3, 40, q;r\n0.25, 7, r;s\n",
        "sep=;\na;b\n1,5;2\n-3;40\n0,25;7\n",
        "a,b,\n1.5,2,\n-3,40\n0.25,7,\n",
        ",a,b\n0,1.5,2\n1,-3,40\n2,0.25,7\n",
        "Unnamed: 0,a,b\n0,1.5,2\n5,-3,40\n2,0.25,7\n",
        '"a" "b"\n"1" 1.5 2\n"2" -3 40\n"3" 0.25 7\n',
        "a,b\nMazda RX4,1.5,2\nMerc 230,-3,40\nFiat 128,0.25,7\n",
        "patient_id,a,b\n907,1.5,2\n12,-3,40\n12,0.25,7\n",
        "#,a,b\n1,1.5,2\n2,-3,40\n3,0.25,7\n",
        "date,a,b\n45292,1.5,2\n45293,-3,40\n45299,0.25,7\n",
        "day;a;b\n31.01.2024;1,5;2\n01.02.2024;-3;40\n02.02.2024;0,25;7\n",
        'a,b,note\n1.5,2,"two\nlines"\n-3,40,ok\n0.25,7,12\n',
        "a,b\n１．５,2\n−3,40\n0.25,7\n",
        "a,b\n$1.50,2\n($3.00),40\n$0.25,7\n",
        "a,b\n150%,2\n-300 %,40\n25%,7\n",
        "a,b\n0.15D+01,2\n-3,40\n0.25,7\n",
        "a,b\n(cm),kg\n" + BODY,
        "| a | b |\n|---|--:|\n| 1.5 | 2 |\n| -3 | 40 |\n| 0.25 | 7 |\n",
        LABELLED.replace("x,", ",-,-\nx,"),
        "day,zip,a,b\n20240131,02139,1.5,2\n20240201,10001,-3,40\n20240202,94110,0.25,7\n",
        "kind,a,b\nmax,1.5,2\nmin,-3,40\nmax,0.25,7\n",
        "size,\na,b\n" + BODY,
        LABELLED + "Total,-1.25,49\n",
        LABELLED + "Mean,-0.42,16.33\nSD,2.32,20.6\n\nSource: the lab\n",
        "```csv\n" + LABELLED + "```\n",
    ],
)
def test_a_table_is_read_as_people_save_it(read, text):
    table = read(text, exact=True)
    assert (table.features, table.values.tolist()) == (("a", "b"), VALUES)
    assert table.decimals.exact().tolist() == VALUES


@pytest.mark.parametrize("above", ["", "My data\n", "My data,\n\n", "# note\n"])
def test_without_a_header_the_first_row_is_data(read, above):
    table = read(above + BODY)
    assert (table.features, table.values.tolist()) == (("column 1", "column 2"), VALUES)


@pytest.mark.parametrize(
    ("text", "choices", "column"),
    [
        ('a,b\n"1,234.5",1\n"2,000",2\n', {}, [1234.5, 2000]),
        ('a,b\n"1,234",1.5\n987,2\n', {}, [1234, 987]),
        ('a,b\n"12,34,567",1\n987,2\n', {}, [1234567, 987]),
        ("a;b\n1,234;1,5\n987;2\n", {}, [1.234, 987]),
        ("a;b\n1.700.000;1\n2.000.000,5;2\n", {}, [1700000, 2000000.5]),
        ("a;b\n1.234,5;1\n2.000;2\n", {}, [1234.5, 2000]),
        ("a;b\n1\u202f234,5 €;1\n2\u00a0000 €;2\n", {}, [1234.5, 2000]),
        ("a;b\n1'234.5;1\n2;2\n", {}, [1234.5, 2]),
        ("a,b\n1.234,1\n2.345,2\n", {}, [1.234, 2.345]),
        ("a;b\n1,234;1\n3;2\n", {"decimal": ","}, [1.234, 3]),
        ("a;b\n1,234;1\n3;2\n", {"decimal": "."}, [1234, 3]),
    ],
)
def test_a_mark_is_settled_by_the_column_or_the_file_or_the_user(read, text, choices, column):
    assert read(text, **choices).values[:, 0].tolist() == column


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *(
            (f"a,b\n1,2\n3,{cell}\n5,6\n", "line 3, b: the value is missing.*--drop-incomplete")
            for cell in ("", "NA", "NaN", "nan", "?", "-", "#N/A")
        ),
        *(
            (f"a,b\n1,2\n3,{cell}\n5,6\n", f"line 3, b: '{cell}' is not a number")
            for cell in ("4o", "inf", "1_0", "10²", "1.2.3", "<5", "1 2")
        ),
        ("a,b\n1,x\n3,4\n5,6\n", "line 2, b: 'x' is not a number"),
        ("a,b\n1,2\n3,4\n5,x\n", "line 4, b: 'x' is not a number"),
        ("a,b\nn.d.,n.d.\n3,4\n5,6\n", "line 2.*'n.d.'"),
        ("name,a,b\nw,,\nx,1,2\ny,3,5\n", "line 2, a: the value is missing"),
        (LABELLED + "w,,\n", "line 5, a: the value is missing"),
        ("5.1,3.x,1.4\n" + MEASURED, "line 1, column 2: '3.x' is not a number"),
        ("5.1,3.x\n" + BODY, "line 1, column 2: '3.x' is not a number"),
        (",3.5,1.4\n" + MEASURED, "line 1, column 1: the value is missing"),
        ("NA,NA\n" + BODY, "line 1, column 1: the value is missing"),
        ("a,b\n" + BODY + "a,b\n" + BODY, "line 5, a: 'a' is not a number"),
        ("a,b\n1,2\n3,1e999\n", "line 3, b: '1e999' is too large"),
        ("a,b\n1,2\n3,4,5\n", "line 3: it has 3 cells, and the table has 2"),
        ("a,b,c\n1,2,3\n4,5,6\n7,8\n", "line 4: it has 2 cells"),
        ("a,b\n1,5,2,5\n3,1,4,5\n", "line 1: it has 2 names for 4 columns"),
        ("height\n1,52\n1,67\n", "one column with decimal commas"),
        ("a;b\n1,234;2\n3;4\n", "line 2, a: '1,234'.*decimals or thousands"),
        ("a;b\n1.234;2\n987;4\n", "line 2, a: '1.234'.*decimals or thousands"),
        ("a\tb\n0.512\t2\n5,123\t4\n", "line 3, a: '5,123'.*decimals or thousands"),
        ("a;b\n1.5;2\n2,5;4\n", "line 3, a: '2,5' is not a number with a decimal point"),
        ("a,b\n12%,2\n15,4\n", "line 3, a: '15' is not in the unit of '12%'"),
        ("a,b\n$12,2\n€15,4\n", "line 3, a: '€15' is not in the unit"),
        ('name,a,b\n"x,1,2\ny,3,4\n"z",5,7\n', "line 2: a quotation mark"),
        ("2019,2020,2021\n" + MEASURED, "line 1: 2019, 2020, 2021.*--header 1.*--header 0"),
        ("400.5,410.2,431.7\n" + MEASURED, "could be the columns' names"),
        ("0,1,2\n" + MEASURED, "could be the columns' names"),
        ("land,2019,2020\nx,2500,1\ny,3,4000\n", "could be the columns' names"),
        ("a,b\nfirst,second\n" + BODY, "--header 1 or --header 2"),
        (LABELLED + "Total,8,9\n", "line 5: it says 'Total'.*--last-line 4.*--last-line 5"),
        (MEASURED + "24.3,16.4,7.3\n", "line 6: its numbers are the sums"),
        (LABELLED + ",-1.25,49\n", "line 5: its numbers are the sums"),
        ("k,a\nx,4o\ny,2\nz,3\n", "line 2, a: '4o' is not a number"),
        ("id,kind\n1,x\n2,y\n", "no column of numbers"),
        ("a,b\n", "no rows"),
        ("", "no rows"),
        ("é,b\n1,2\n".encode("cp1252"), "not UTF-8 text.*--encoding"),
        ("a,b\n1,2\n".encode("utf-16-le"), "not UTF-8 text.*--encoding"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("title", ["Notes from the lab", "Results of run 3", "# run 3 of 5"])
def test_a_title_of_many_words_is_no_header_between_spaces(read, title):
    table = read(f"{title}\n{BODY.replace(',', ' ')}")
    assert (table.values.tolist(), table.skipped) == (VALUES, ((1, "above the table"),))


def test_a_first_row_that_is_written_like_the_rest_is_data_though_it_counts_up(read):
    assert read("1.0,2.0,3.0\n" + MEASURED).values[0].tolist() == [1, 2, 3]


def test_total_as_the_label_of_many_rows_is_used_with_a_warning(read):
    table = read("sex,a,b\nF,1,2\nM,2,5\nTotal,3,8\nTotal,4,1\n")
    assert len(table.values) == 4
    assert table.warnings == ("line 4 says 'Total', and was used as a sample; delete such rows.",)


@pytest.mark.parametrize("word", ["Total", "Subtotal"])
@pytest.mark.parametrize("end", ["", "Grand total,12,17\n"])
def test_subtotals_that_add_up_are_left_out(read, word, end):
    table = read(f"k,a,b\nx,1,2\ny,2,5\n{word},3,7\nx,4,1\ny,5,9\n{word},9,10\n{end}")
    assert (table.values.tolist(), table.warnings) == ([[1, 2], [2, 5], [4, 1], [5, 9]], ())
    assert table.skipped == tuple((line, "totals") for line in (4, 7, 8)[: 2 + bool(end)])


def test_options_settle_the_header_and_the_last_line(read):
    years = "2019,2020,2021\n" + MEASURED
    assert read(years, header=1).features == ("2019", "2020", "2021")
    assert read(years, header=0).values[0].tolist() == [2019, 2020, 2021]
    assert read("a,b\nfirst,second\n" + BODY, header=1).values.tolist() == VALUES
    assert read(",2019,2020\nx,1.5,2\ny,-3,40\nz,0.25,7\n").features == ("2019", "2020")
    assert read("3,2\n" + BODY, first_line=2).values.tolist() == VALUES
    assert read(LABELLED + "Total,8,9\n", last_line=4).values.tolist() == VALUES
    assert read(LABELLED + "Total,8,9\n", last_line=5).values.tolist() == [*VALUES, [8, 9]]


def test_random_tables_come_back_from_pandas_unchanged(read):
    rng = np.random.default_rng(0)
    for _ in range(25):
        X = rng.normal(size=(rng.integers(2, 30), rng.integers(2, 7))) * 10.0 ** rng.integers(-5, 9)
        separator = rng.choice([*",;\t "])
        frame = pd.DataFrame(X).add_prefix("v")
        header = bool(rng.integers(2))
        text = frame.to_csv(
            sep=separator,
            decimal="." if separator == "," else rng.choice([*".,"]),
            header=header,
            index=header and separator != " ",
        )
        assert read(text).values.tolist() == X.tolist(), text


def test_the_account_names_all_that_was_left_out(read):
    text = "Survey\nid,kind,a,b,c\n7,x,1,5%,\n8,y,?,6%,\n9,x,2,7%,\n3,y,4,1%,\n\nby the lab\n"
    table = read(text, drop_incomplete=True)
    assert table.account()[0].startswith("Used 3 rows and 2 columns of ")
    assert table.account()[1:] == [
        "Left out 3 columns: id (an identifier), kind (text), c (empty).",
        "Left out 1 incomplete row: line 4.",
        "Left out line 1 (above the table).",
        "Left out line 8 (below the table).",
        "In b, '5%' is 0.05.",
    ]
    assert (table.lines, table.label.cells) == ([3, 5, 6], ["x", "x", "y"])
    assert table.values.tolist() == [[1, 0.05], [2, 0.07], [4, 0.01]]


def test_dropping_incomplete_rows_does_not_excuse_a_typo(read):
    with pytest.raises(InputError, match="line 3, b: '4o'"):
        read("a,b\n1,2\n,4o\n5,6\n7,9\n", drop_incomplete=True)


def test_columns_are_chosen_by_name_or_position(read):
    text = 'id,"x, y",B,b,c\n1,2,3,4,5\n2,4,1,1,9\n'
    assert read(text, columns=["x, y", "4-5"]).features == ("x, y", "b", "c")
    assert read(text, columns=["ID,B"]).features == ("id", "B")
    assert read(text, exclude=["b,5"]).features == ("x, y", "B")
    with pytest.raises(InputError, match=r"no column 'd'.*number: 1 'id', 2 'x, y', 3 'B'"):
        read(text, columns=["d"])


def test_numbers_that_may_be_classes_or_row_numbers_are_used_with_a_warning(read):
    text = "t,a,b,c,kind\n" + "".join(
        f"{i},{i * i}.5,{7 % (i + 1)}.1,0.{i},{i % 2}\n" for i in range(9)
    )
    table = read(text)
    assert len(table.features) == 5
    assert [each.split()[0] for each in table.warnings] == ["t", "kind"]
    table = read(text, label="kind", exclude=["t"])
    assert (table.features, table.warnings) == (("a", "b", "c"), ())
    assert table.label.cells[:3] == ["0", "1", "0"]


def test_decimals_are_kept_as_typed_up_to_a_limit(read):
    typed = "0.1000000000000000000000000001"
    assert read(f"a,b\n{typed},2\n3,4\n", exact=True).decimals.exact()[0, 0] == Decimal(typed)
    with pytest.raises(InputError, match=r"line 2, a: .* more than 1000 decimal places"):
        read("a,b\n1e-999999999,2\n3,4\n", exact=True)


def test_an_encoding_is_taken_from_the_user(read):
    assert read(("größe,b\n" + BODY).encode("utf-16"), encoding="utf-16").features[0] == "größe"
    with pytest.raises(InputError, match="no encoding 'rot13'"):
        read(BODY, encoding="rot13")


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CELLS"])
def test_a_file_past_a_limit_is_refused(read, monkeypatch, limit):
    monkeypatch.setattr(delimited, limit, 5)
    with pytest.raises(InputError, match=r"save it as \.npy"):
        read(BODY)


def test_a_formulas_error_is_a_missing_value_and_a_customer_number_is_no_feature(tmp_path):
    (tmp_path / "t.csv").write_text("Customer No,a,b\n51,1,2\n52,3,#DIV/0!\n53,5,6\n54,4,1\n")
    table = read_table(tmp_path / "t.csv", Choices(drop_incomplete=True))
    assert (table.features, table.dropped) == (("a", "b"), [3])


def test_a_row_of_units_may_hold_one_that_is_not_known(read):
    table = read("a,b,c\n(EUR),per day,visits\n" + MEASURED)
    assert (table.features, table.skipped) == (("a", "b", "c"), ((2, "units"),))


def test_the_header_may_stand_above_the_first_line(read):
    table = read("Lab 3\na,b\n9,9\n" + BODY, header=2, first_line=4)
    assert (table.features, table.values.tolist()) == (("a", "b"), VALUES)
    assert [line for line, _ in table.skipped] == [1, 3]


@pytest.mark.parametrize(
    ("name", "cells", "warning"),
    [
        ("Jahr", "2022 2023 2022", "Jahr seems to hold years"),
        ("area", "10115 01067 80331", "area has leading zeros, as in 01067"),
        ("Total", "3.5 37 7.25", "Total may be the sum of other columns"),
    ],
)
def test_numbers_that_may_be_no_measurement_get_a_warning_unless_chosen(read, name, cells, warning):
    rows = (f"{a},{cell},{b}\n" for (a, b), cell in zip(VALUES, cells.split(), strict=True))
    text = f"a,{name},b\n" + "".join(rows)
    (found,) = read(text).warnings
    assert found.startswith(warning)
    assert not read(text, columns=["1-3"]).warnings
