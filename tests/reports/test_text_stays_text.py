"""Students choose their names and their error messages."""

import csv
import io
import os
import shutil
import subprocess
import unicodedata
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refpca.reports.spreadsheet import to_csv
from tests.support import RIGHT, WRONG, command, pca_with, write_zip

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=document.title=1><script>document.title=1<∕script>[bold]"
MESSAGE = "</pre></code><script>document.title=1</script>\\x1b[2J[/red]"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    work = {
        f"{MARKUP}.py": f"def pca(X, k):\n"
        f"    return X @ int('{MESSAGE}'.split(0) or fail('{MESSAGE}'))",
        "=HYPERLINK(1).py": f"def pca(X, k):\n    raise NotImplementedError('{MESSAGE}')",
        "esc\x1b[31m.py": RIGHT,
        "李雷.py": WRONG,
        "unclear.py": "import numpy as np\n" + pca_with(after="return w"),
    }
    done = command("grade", write_zip(folder / "a.zip", work), "--out", folder / "out")
    return folder, done


class Page(HTMLParser):
    """A page as Chromium has built it."""

    def __init__(self, path, profile):
        super().__init__()
        browser = shutil.which("chromium") or shutil.which("google-chrome")
        if not browser:
            pytest.skip("Chromium is not installed")
        options = (
            "headless disable-gpu disable-quic no-first-run disable-background-networking "
            "disable-component-update disable-sync dump-dom"
        )
        flags = [f"--{option}" for option in options.split()] + ["--no-sandbox"] * (
            os.geteuid() == 0
        )
        line = [browser, *flags, f"--user-data-dir={profile}", path.as_uri()]
        self.tags, self.text = [], ""
        self.feed(subprocess.run(line, capture_output=True, text=True, check=True).stdout)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def count(self, *names):
        return sum(tag in names for tag, _ in self.tags)


def test_the_class_page_has_the_review_queue_first_and_runs_nothing(graded, tmp_path):
    out = graded[0] / "out"
    page = Page(out / "index.html", tmp_path)
    assert page.count("script", "img", "link") == 0
    assert MARKUP in page.text
    assert [a["id"] for tag, a in page.tags if tag == "h2"] == [
        "review",
        "scores",
        "mistakes",
        "students",
    ]
    links = {unquote(a["href"]) for tag, a in page.tags if tag == "a"}
    assert {out / link for link in links} == set((out / "feedback").iterdir())


def test_a_students_page_shows_the_mistake_the_example_and_the_picture(graded, tmp_path):
    page = Page(graded[0] / "out/feedback/李雷.html", tmp_path)
    for expected in (
        "61 / 100",
        "unsorted",
        "should be",
        "result = pca(X, k)",
        "How refpca ran your code",
    ):
        assert expected in page.text
    assert page.count("rect") >= 6


def test_a_message_stays_text_in_a_page(graded, tmp_path):
    page = Page(graded[0] / "out/feedback/HYPERLINK_1.html", tmp_path)
    assert page.count("script") == 0
    assert "<script>document.title=1</script>" in page.text


def test_names_and_messages_stay_text_in_the_terminal(graded):
    shown = command("grade", graded[0] / "a.zip").stdout
    assert "\x1b" not in shown
    assert "[bold]" in shown
    assert "\\x1b[2J[/red]" in shown


def test_no_cell_is_a_formula(graded):
    rows = list(csv.reader(io.StringIO((graded[0] / "out/grades.csv").read_text("utf-8-sig"))))
    assert "'=HYPERLINK(1).py" in [row[0] for row in rows]
    cells = ["+A1", "-1+A1", "@SUM(1)", " =1", "\n=1", "-1.5", "-", "a=b"]
    assert next(csv.reader([to_csv([cells])])) == [f"'{cell}" for cell in cells[:5]] + cells[5:]


@given(st.text())
def test_no_control_character_but_a_line_break_reaches_a_cell(text):
    ((cell, _),) = csv.reader(io.StringIO(to_csv([[text, "a"]]), newline=""))
    assert not [char for char in cell if unicodedata.category(char) == "Cc" and char != "\n"]
