"""The docs say what the product does."""

import re
import runpy
import shlex
import subprocess
import sys

import pytest
import typer

import refpca
from refpca.cli import app
from refpca.grading.classroom.assignment import rules_from
from tests.support import ROOT, command

PAGES = {page.name: page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
PAGES["golden"] = ROOT / "golden/README.md"


def blocks(language, page):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def with_blocks(language):
    return [name for name, page in PAGES.items() if blocks(language, page)]


@pytest.mark.slow
@pytest.mark.parametrize("name", with_blocks("python"))
def test_the_python_examples_run(name):
    code = "\n".join(blocks("python", PAGES[name]))
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("name", with_blocks("console"))
def test_the_commands_print_what_is_shown(name):
    for block in blocks("console", PAGES[name]):
        line, _, shown = block.partition("\n")
        printed = command(*shlex.split(line)[2:], cwd=ROOT).stdout
        # A solver's last right digit varies with the machine.
        shown = re.sub(r"(?m)^(PC\d)( +1\d){5}$", r"\1...", shown)
        pattern = ".*".join(re.escape(part.strip("\n")) for part in shown.split("..."))
        assert re.fullmatch(pattern, printed.strip("\n"), re.DOTALL), printed


def test_the_example_assignment_is_valid(tmp_path):
    (tmp_path / "a.toml").write_text("".join(blocks("toml", PAGES["instructors.md"])))
    rules = rules_from(tmp_path / "a.toml")
    assert rules.banned == ("np.linalg.svd",)
    assert rules.students["doejane_1234"].input_centered


def test_the_catalogue_is_what_the_code_makes():
    made = runpy.run_path(str(ROOT / "docs/make_catalogue.py"))["page"]()
    assert PAGES["catalogue.md"].read_text(encoding="utf-8") == made


@pytest.mark.parametrize("name", PAGES)
def test_every_link_leads_somewhere(name):
    text = PAGES[name].read_text(encoding="utf-8")
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = PAGES[name].parent / path if path else PAGES[name]
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


def test_the_reference_lists_every_public_name_and_option():
    text = PAGES["reference.md"].read_text(encoding="utf-8")
    assert all(f"`refpca.{name}`" in text for name in refpca.__all__)
    assert all(f"`{name}`" in text for name in refpca.testing.__all__)
    for name, each in typer.main.get_command(app).commands.items():
        (row,) = re.findall(rf"(?m)^\| \[`{name}\b.*", text)
        flags = {
            flag
            for part in (each, *getattr(each, "commands", {}).values())
            for p in part.params
            for flag in (*p.opts, *p.secondary_opts)
            if flag[0] == "-"
        }
        assert set(re.findall(r"`(-[\w-]+)`", row)) == flags


def test_the_example_calls_grade_the_example_course(tmp_path):
    (tmp_path / "a.toml").write_text("".join(blocks("toml", PAGES["courses.md"])))
    work = ROOT / "examples/course/submissions/bstudent_102_9002_pca.py"
    assert refpca.grade(work, tmp_path / "a.toml").results[0].score == 40
