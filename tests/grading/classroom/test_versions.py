import io
import zipfile

import pytest

from refpca import InputError
from refpca.grading.classroom.intake import submissions_in
from tests.support import write_zip


def handed_in(tmp_path, days, texts=None):
    """`days` gives each file's day of the month. A file's text ends in its name."""
    files = {
        zipfile.ZipInfo(name, (2026, 12, day, 0, 0, 0)): (
            f"{(texts or {}).get(name, 'def pca(X): pass')} # {name}"
        )
        for name, day in days.items()
    }
    return submissions_in([write_zip(tmp_path / "a.zip", files)], single=False)[0]


def graded(submission):
    return sorted(text.decode().partition("# ")[2] for text in submission.code_files().values())


@pytest.mark.parametrize(
    ("other", "day", "winner"),
    [
        ("pca_old.py", 1, "pca.py"),
        ("pca_old.py", 9, "pca.py"),
        ("backup/pca.py", 9, "pca.py"),
        ("pca (1).py", 1, "pca.py"),
        ("pca (1).py", 5, "pca (1).py"),
        ("pca_v2.py", 9, "pca_v2.py"),
        ("Copy of pca.py", 1, "pca.py"),
    ],
)
def test_names_and_dates_say_which_version_is_graded(tmp_path, other, day, winner):
    submission = handed_in(tmp_path, {"ann/pca.py": 5, f"ann/{other}": day})
    assert graded(submission) == [f"ann/{winner}"]
    assert all(name in submission.remarks[0] for name in ("pca.py", other))


def test_where_nothing_says_which_version_both_are_named(tmp_path):
    with pytest.raises(InputError, match=r"pca\.py and pca_final\.py are versions"):
        handed_in(tmp_path, {"ann/pca.py": 5, "ann/pca_final.py": 5}).code_files()


@pytest.mark.parametrize(
    "texts",
    [
        {"a_1_8_hw3-1.py": "def pca(X): pass", "a_1_9_hw3-2.py": "def kmeans(X): pass"},
        {"a_1_8_hw3.py": "def pca(X): pass", "a_1_9_hw3-2.py": "def kmeans(X): pass"},
        {"a_1_8_hw3-1.py": "x = 1", "a_1_9_hw3-2.py": "y = 2"},
        {"ann/pca.py": "from pca_old import pca", "ann/pca_old.py": "def pca(X): pass"},
    ],
)
def test_parts_of_one_work_are_not_taken_for_versions(tmp_path, texts):
    assert graded(handed_in(tmp_path, dict.fromkeys(texts, 1), texts)) == sorted(texts)


def test_versions_inside_a_students_own_zip_are_told_apart_too(tmp_path):
    own = write_zip(io.BytesIO(), {"pca.py": "new", "pca_old.py": "old"}).getvalue()
    (ann,) = submissions_in([write_zip(tmp_path / "a.zip", {"ann.zip": own})], single=False)
    assert ann.code_files() == {"ann.zip/pca.py": b"new"}
