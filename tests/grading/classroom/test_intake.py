import io
import zipfile

import pytest

from refpca import InputError
from refpca.grading.classroom import archives, intake
from refpca.grading.classroom.intake import submissions_in
from tests.support import write_zip


def read(path, single=False):
    return {each.source: each.code_files() for each in submissions_in([path], single=single)}


def test_a_plain_zip_has_a_student_for_each_entry_and_no_litter(tmp_path):
    own = write_zip(io.BytesIO(), {"hw/pca.py": "zipped", "__MACOSX/hw/._pca.py": ""}).getvalue()
    files = {
        "ana.py": "a",
        "李雷/pca.py": "b",
        "李雷/lib/helpers.py": "c",
        "李雷/.ipynb_checkpoints/pca-checkpoint.ipynb": "",
        "omar.zip": own,
        "zoe/report.pdf": "",
        "__MACOSX/._ana.py": "",
        ".DS_Store": "",
    }
    assert read(write_zip(tmp_path / "all.zip", files)) == {
        "ana.py": {"ana.py": b"a"},
        "李雷": {"pca.py": b"b", "lib/helpers.py": b"c"},
        "omar.zip": {"omar.zip/hw/pca.py": b"zipped"},
        "zoe": {},
    }


def test_a_zipped_folder_is_not_one_student(tmp_path):
    files = {"hw3/ana.py": "a", "hw3/bo.py": "b"}
    assert list(read(write_zip(tmp_path / "hw3.zip", files))) == ["ana.py", "bo.py"]
    assert list(read(write_zip(tmp_path / "class.zip", files))) == ["ana.py", "bo.py"]
    assert list(read(tmp_path / "hw3.zip", single=True)) == ["hw3.zip"]


def test_canvas_names_are_grouped_by_student_and_the_last_upload_stands(tmp_path):
    files = {
        "doejane_101_9001_pca.py": "old",
        "doejane_LATE_101_9050_pca-1.py": "new",
        "doejane_101_9002_my_helpers.py": "h",
        "müllerjörg_102_9003_pca-0f8fad5b-d9cb-469f-a165-70867728950e.py": "m",
        "leekim_103_text.html": "",
        "LATE_anon_aB3xZ_9004_pca.py": "x",
    }
    found = submissions_in([write_zip(tmp_path / "submissions.zip", files)], single=False)
    assert {s.student.id: (s.student.late, s.code_files()) for s in found} == {
        "101": (True, {"pca.py": b"new", "my_helpers.py": b"h"}),
        "102": (False, {"pca.py": b"m"}),
        "103": (False, {}),
        "aB3xZ": (True, {"pca.py": b"x"}),
    }
    assert "pca-1.py was graded" in next(s for s in found if s.student.id == "101").remarks[0]


def test_moodle_names_are_read_as_folders_or_flat(tmp_path):
    files = {
        "Ana María_77_assignsubmission_file_/pca.py": "a",
        "Ana María_77_assignsubmission_onlinetext/onlinetext.html": "",
        "Иван Петров_78_assignsubmission_file/pca.py": "old",
        "Иван Петров_78_assignsubmission_file/pca (1).py": "i",
        "Bo_Li_79_assignsubmission_file_pca.py": "b",
    }
    found = submissions_in([write_zip(tmp_path / "course.zip", files)], single=False)
    assert {(s.student.name, s.student.id): s.code_files() for s in found} == {
        ("Ana María", "77"): {"pca.py": b"a"},
        ("Иван Петров", "78"): {"pca.py": b"i"},
        ("Bo_Li", "79"): {"pca.py": b"b"},
    }


def test_names_that_a_mac_did_not_mark_as_utf8_are_read(tmp_path):
    path = write_zip(tmp_path / "a.zip", {"JoseXX.py": ""})
    path.write_bytes(path.read_bytes().replace(b"JoseXX", "Jose\u0301".encode()))
    assert list(read(path)) == ["José.py"]


def test_a_zip_writes_nothing_anywhere(tmp_path):
    (tmp_path / "in").mkdir()
    path = write_zip(
        tmp_path / "in/a.zip", {"../up.py": "u", f"{tmp_path}/abs.py": "a", "..\\win.py": "w"}
    )
    assert {"up.py", "win.py"} <= read(path).keys()
    assert sorted(tmp_path.rglob("*")) == [tmp_path / "in", path]


def test_a_link_to_another_students_work_is_not_followed(tmp_path):
    (tmp_path / "ana.py").write_text("a")
    (tmp_path / "bo").mkdir()
    (tmp_path / "bo/pca.py").symlink_to(tmp_path / "ana.py")
    assert read(tmp_path)["bo"] == {}


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (archives, "MAX_FILES", "files"),
        (archives, "MAX_TOTAL_BYTES", "GB"),
        (intake, "MAX_STUDENTS", "submissions"),
    ],
)
def test_past_a_limit_a_zip_is_refused_before_anything_is_read(
    tmp_path, monkeypatch, module, limit, message
):
    path = write_zip(tmp_path / "a.zip", {f"{i}.py": "x" for i in range(4)})
    monkeypatch.setattr(module, limit, 3)
    monkeypatch.setattr(zipfile.ZipFile, "open", None)
    with pytest.raises(InputError, match=message):
        submissions_in([path], single=False)


def test_a_students_zip_bomb_is_that_students_problem(tmp_path):
    bomb = write_zip(io.BytesIO(), {"pca.py": bytes(archives.MAX_FILE_BYTES + 1)}).getvalue()
    ana, bo = submissions_in(
        [write_zip(tmp_path / "a.zip", {"ana.py": "a", "bo.zip": bomb})], single=False
    )
    assert ana.code_files()
    with pytest.raises(InputError, match="64 MB"):
        bo.code_files()


def test_a_file_named_as_moodle_names_a_folder_is_a_student_with_no_code(tmp_path):
    path = write_zip(tmp_path / "a.zip", {"Ana_7_assignsubmission_file_": "", "bo.py": "b"})
    assert read(path) == {"Ana_7": {}, "bo.py": {"bo.py": b"b"}}


def test_a_link_to_itself_costs_no_one_else_their_grade(tmp_path):
    (tmp_path / "ana.py").write_text("a")
    (tmp_path / "bo").symlink_to(tmp_path / "bo")
    assert read(tmp_path) == {"ana.py": {"ana.py": b"a"}}


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("header_offset", 2**63 - 1, "cannot be unzipped"),
        ("header_offset", 2**64 - 1, "cannot be unzipped"),
        # Any amount of deflate can unpack to nothing.
        ("compress_size", 2**27, "64 MB"),
        ("filename", "a_1_2_" + "-1" * 30000 + "x.py", "name of more than"),
    ],
    ids=["far", "too far", "padded", "long name"],
)
def test_an_entry_that_no_zip_tool_would_write_is_refused(tmp_path, field, value, message):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("pca.py", "x")
        setattr(archive.infolist()[0], field, value)
    with pytest.raises(InputError, match=message):
        read(tmp_path / "a.zip")


def test_a_students_zip_of_too_many_entries_is_refused_before_they_are_listed(monkeypatch):
    own = write_zip(io.BytesIO(), {f".{i}": "" for i in range(4)}).getvalue()
    monkeypatch.setattr(archives, "MAX_FILES", 3)
    monkeypatch.setattr(zipfile, "ZipFile", None)
    with pytest.raises(InputError, match="more than 3 files"):
        archives.zip_members(own, "bo.zip")
