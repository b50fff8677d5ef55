"""Grade the example course, and save pictures of its pages for the README. It needs Chromium."""

import subprocess
import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).resolve().parent
COURSE = DOCS.parent / "examples/course"
PAGES = {"class-page.png": "index.html", "student-page.png": "feedback/bstudent_102.html"}


def refpca(*arguments: object) -> None:
    done = subprocess.run([sys.executable, "-m", "refpca", *map(str, arguments)], cwd=COURSE)
    if done.returncode not in (0, 1):  # 1 only says that some student is wrong
        sys.exit(done.returncode)


with tempfile.TemporaryDirectory() as folder:
    assignment, grades = Path(folder, "hw3"), Path(folder, "grades")
    refpca("init", assignment, "--from", "solution.py", "--starter", "starter.py")
    options = ["--assignment", assignment / "assignment.toml", "--gradebook", "export.csv"]
    refpca("grade", "submissions", "--out", grades, *options)
    for picture, page in PAGES.items():
        flags = [
            "--headless",
            "--no-sandbox",
            "--disable-background-networking",
            "--hide-scrollbars",
        ]
        flags += ["--window-size=860,1000", f"--screenshot={DOCS / 'pictures' / picture}"]
        address = (grades / page).resolve(strict=True).as_uri()
        subprocess.run(["chromium", *flags, address], check=True, capture_output=True)
