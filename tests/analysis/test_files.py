import csv
import json
import os
import re
import sys
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

from refpca import InputError
from refpca.analysis import files, groups
from refpca.cli import solve_output
from refpca.core.outputs import RECORD
from tests.support import ROOT

IRIS = ROOT / "refpca/cases/data/iris.csv"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for key, value in attrs if key.endswith(("href", "src"))]

    def handle_data(self, data):
        self.texts.append(data.strip())


def test_the_files_hold_the_scores_components_and_reconstruction(solve, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK_CELLS", 128)
    printed = solve(IRIS, "-k", 2, "--scale", "--out", tmp_path / "new", "--json")
    true = json.loads((ROOT / "golden/iris-fisher-standardized.json").read_text())
    scores, components, rebuilt = (pd.read_csv(tmp_path / "new" / n) for n in files.NAMES[:3])
    data = pd.read_csv(IRIS)
    assert list(scores) == ["line", "species", "PC1", "PC2"]
    assert (list(scores.line), list(scores.species)) == (list(range(2, 152)), list(data.species))
    np.testing.assert_allclose(scores[["PC1", "PC2"]], np.array(true["scores"], float)[:, :2])
    np.testing.assert_allclose(
        components[true["features"]], np.array(true["components"][:2], float)
    )
    errors = (rebuilt[true["features"]] - data[true["features"]]) / np.array(true["scale"], float)
    assert (errors**2).sum().sum() / 149 == pytest.approx(float(true["reconstruction_errors"][1]))
    assert (tmp_path / "new/pca.json").read_text() == printed.out
    assert sorted(path.name for path in (tmp_path / "new").iterdir()) == sorted(
        [*files.NAMES, RECORD]
    )


def test_names_and_labels_stay_text_everywhere(solve, tmp_path):
    names = ["<script>x</script>", "$\\nope$", "=1+1", "身長\x1b[2J"]
    rows = ["1e-7,2,3,5,@A1", "-4e-7,1,9,2,<img src=x>", "2e-7,7,4,4,@A1"]
    printed = solve("\n".join([",".join([*names, "kind"]), *rows]), "--out", tmp_path)
    assert "\x1b" not in printed.out + printed.err
    page = Page(tmp_path / "index.html")
    assert page.tags.count("figure") == 4
    assert not {"script", "img", "link"} & set(page.tags)
    assert all(link.startswith("#") for link in page.links)
    for name in (*names[:3], "身長\\x1b[2J"):  # in the biplot, in its key, and in the loadings
        assert page.texts.count(name) == 3
    for name in files.NAMES[:4]:
        text = (tmp_path / name).read_text(encoding="utf-8-sig")
        cells = [cell for row in csv.reader(text.splitlines()) for cell in row]
        assert not [cell for cell in cells if re.match(r"[=@]|'-?\d", cell)]


def test_a_page_has_one_component_and_more_rows_and_labels_than_it_can_draw(solve, tmp_path):
    n = groups.MOST_POINTS + 100
    X = np.column_stack([np.random.default_rng(0).normal(size=(n, 2)), np.arange(n) % 30])
    solve(X, "-k", 1, "--label", 3, "--out", tmp_path)
    page = Page(tmp_path / "index.html")
    assert "9 other labels" in page.texts
    assert any("2,000 drawn at random from 2,100" in text for text in page.texts)
    assert 2 * groups.MOST_POINTS <= page.tags.count("use") < 2 * n


@pytest.mark.parametrize(
    ("cells", "between", "options", "separator", "mark"),
    [
        (["1,5", "2,25", "4"], ";", [], ";", ","),
        (["1,5", "2,25", "4"], ";", ["--digits", 20], ";", ","),
        (["1,5", "2,25", "4"], "\t", [], ";", ","),
        (['"1,5"', '"2,25"', "4"], ",", [], ";", ","),
        (["1", "2", "4"], ";", [], ";", ","),
        (["1", "2", "4"], ",", ["--decimal", ","], ";", ","),
        (["1.5", "2.25", "4"], ";", [], ";", "."),
        (["1.5", "2.25", "4"], "\t", [], ",", "."),
        (['"1,500.5"', "2.25", "4"], ",", [], ",", "."),
    ],
)
def test_the_files_open_in_the_spreadsheet_that_saved_the_input(
    solved, tmp_path, cells, between, options, separator, mark
):
    labels = ["St. Gallen; Ost", "a, b", "two\nlines"]
    rows = zip([f'"{x}"' for x in ["town", *labels]], ['"a;1.5"', *cells], "b719", strict=True)
    found = solved("\n".join(map(between.join, rows)), "--out", tmp_path, *options)
    scores, components, rebuilt, variances = (
        pd.read_csv(tmp_path / name, sep=separator, decimal=mark) for name in files.NAMES[:4]
    )
    assert list(scores.town) == list(rebuilt.town) == labels
    np.testing.assert_allclose(rebuilt.b, [7, 1, 9])
    np.testing.assert_allclose(components[["a;1.5", "b"]], np.array(found["components"], float))
    for column in (variances.variance, scores[["PC1", "PC2"]].var()):
        np.testing.assert_allclose(column, np.array(found["variances"], float))


def test_each_sample_is_drawn_where_the_ticks_say(solve, tmp_path):
    solve("x,y\n4,0\n-4,0\n0,2\n0,-2\n0,0\n", "--out", tmp_path)
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    for figure in page.split("<figure>")[3:]:
        ticks = r'<text x="([\d.]+)%" y="([\d.]+)%" {}[^>]*>(-?\d)<'
        x = {label: place for place, _, label in re.findall(ticks.format("dy"), figure)}
        y = {label: place for _, place, label in re.findall(ticks.format("dx"), figure)}
        expected = [(x[a], y[b]) for a, b in map(str.split, ("4 0", "-4 0", "0 2", "0 -2", "0 0"))]
        assert re.findall(r'"#circle" x="([\d.]+)%" y="([\d.]+)%"', figure) == expected
        assert float(y["2"]) < 50 < float(x["4"])


@pytest.mark.parametrize("column", ["5 5 5", "0 1e-320 0", "-8e307 0 8e307"])
def test_data_with_no_spread_or_an_extreme_one_is_drawn_inside_the_plots(solve, tmp_path, column):
    solve("\n".join(["x", *column.split()]), "--digits", 3, "--out", tmp_path)
    places = re.findall(r'="([^"]*)%"', (tmp_path / "index.html").read_text(encoding="utf-8"))
    assert len(places) > 40
    assert all(0 <= float(place) <= 100 for place in places)


@pytest.mark.parametrize("name", ["scores.csv", "index.html"])
def test_the_input_is_never_written_over(solve, tmp_path, name):
    data = tmp_path / name
    data.write_text("a,b\n1,2\n3,5\n")
    (tmp_path / "link").symlink_to(tmp_path)
    with pytest.raises(InputError, match="would be written over"):
        solve(data, "--out", tmp_path / "link")
    assert data.read_text() == "a,b\n1,2\n3,5\n"


def test_a_long_run_on_a_terminal_shows_its_progress(monkeypatch):
    monkeypatch.setattr(solve_output, "_SECONDS_BEFORE_A_BAR", 0)
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = os.openpty()
    with os.fdopen(terminal, "w") as stream, os.fdopen(screen, "rb", 0) as shown:
        monkeypatch.setattr(sys, "stderr", stream)
        with solve_output._steps() as steps:
            steps("Certifying")(3, 4)
            seen = shown.read(1)
        stream.write("end\n")
        stream.flush()
        while b"end" not in seen:
            seen += shown.read(4096)
    assert re.search(rb"Certifying.*75%", seen)


def test_the_name_of_a_file_is_not_made_a_folder(solve, tmp_path):
    with pytest.raises(InputError, match="--out takes a folder"):
        solve("a,b\n1,2\n3,5\n4,4\n", "--out", tmp_path / "result.xlsx")
    assert not (tmp_path / "result.xlsx").exists()
