"""Each command that writes leaves a user's own files alone."""

from pathlib import Path

import pytest

from refpca import InputError
from refpca.cli import app
from tests.support import RIGHT, WRONG


def run(line):
    app(line.split(), standalone_mode=False)


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pca.py").write_text(WRONG)
    Path("hw.toml").write_text("points = 5")
    Path("out").mkdir()


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("grade pca.py --out out", "index.html"),
        ("solve absent.csv --out out", "index.html"),
        ("gradescope hw.toml --out out/submissions.zip", "submissions.zip"),
        ("golden write out", "iris-uci-raw.json"),
        ("vectors out", "tiny.json"),
        ("init out", "pca.py"),
        *((f"check absent:pca --{option} out/a", "a") for option in ("save", "html", "junit")),
        ("check absent:pca --scripts out", "failure_1_mine.py"),
    ],
)
def test_a_file_of_ones_own_stops_the_command_before_any_work(line, name):
    Path("out", name).write_text("mine")
    with pytest.raises(InputError, match=f"{name} would be lost.*--force"):
        run(line)
    assert {path.name: path.read_text() for path in Path("out").iterdir()} == {name: "mine"}


def test_the_file_being_checked_is_not_replaced_even_by_force():
    with pytest.raises(InputError, match="is an input"):
        run("check pca.py:pca --save pca.py --force")


@pytest.mark.slow
def test_the_script_of_a_mended_failure_is_removed_with_a_word(capsys):
    line = "check pca.py:pca --core --accuracy classroom --scripts out"
    run(line)
    assert list(Path("out").glob("*.py"))
    Path("pca.py").write_text(RIGHT)
    run(line)
    assert not list(Path("out").glob("*.py"))
    assert "Removed" in capsys.readouterr().err
