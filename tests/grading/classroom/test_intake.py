import io
import zipfile

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from refpca import InputError
from refpca.grading.classroom import archives, intake
from refpca.grading.classroom.intake import submissions_in, take_in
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


def rows(*paths):
    return {each.source: sorted(each.code_files()) for each in submissions_in(paths, single=False)}


PLATFORMS = {
    "plain": lambda name, id_, upload, file: f"{name}{id_}/{file}",
    "canvas": lambda name, id_, upload, file: f"{name}_{id_}_{upload}_{file}",
    "moodle": lambda name, id_, upload, file: f"{name}_{id_}_assignsubmission_file/{file}",
    "blackboard": lambda name, id_, upload, file: (
        f"HW_3_{name}{id_}_attempt_2026-12-01-10-00-00_{file}"
    ),
}
NAMES = ["doejane", "de_la_cruz", "lab_1", "team2", "शर्मा", "20231234wang", "李雷"]
FILES = ["pca.py", "2_pca.py", "pca-checkpoint.ipynb", "hw3-1.py", "report.pdf", "a_2026_12_01.py"]
LITTER = [".DS_Store", "__MACOSX/._a.py", "__pycache__/a.pyc"]


@given(
    platform=st.sampled_from(list(PLATFORMS)),
    work=st.lists(
        st.tuples(st.sampled_from(NAMES), st.sets(st.sampled_from(FILES), min_size=1)),
        min_size=2,
        max_size=6,
    ),
    litter=st.sets(st.sampled_from(LITTER)),
    wrapper=st.sampled_from(["", "hw3/", "Downloads/Section B/"]),
    zipped=st.booleans(),
)
def test_each_file_is_its_own_students_or_is_listed_as_ignored(
    tmp_path_factory, platform, work, litter, wrapper, zipped
):
    files = {
        wrapper + PLATFORMS[platform](name, 101 + i, 9000 + 10 * i + j, file): f"{i} {file}"
        for i, (name, own) in enumerate(work)
        for j, file in enumerate(sorted(own))
    }
    assume(not wrapper or any(not name.endswith(".pdf") for name in files))
    path = write_zip(
        tmp_path_factory.mktemp("class") / "all.zip", files | dict.fromkeys(litter, "")
    )
    if not zipped:
        zipfile.ZipFile(path).extractall(path := path.with_suffix(""))
    found = take_in([path], single=False)
    assert sorted(sorted(m.read().decode() for m in s.members) for s in found.submissions) == [
        sorted(f"{i} {file}" for file in own) for i, (_, own) in enumerate(work)
    ]
    assert {each.path for each in found.ignored} == {f"{path}/{n.split('/')[0]}" for n in litter}
    if platform in ("canvas", "moodle"):
        assert {(s.student.name, s.student.id) for s in found.submissions} == {
            (name, str(101 + i)) for i, (name, _) in enumerate(work)
        }


@pytest.mark.parametrize(
    "names",
    [
        ["alice_2026_12_01.py", "bob_2026_12_01.py", "dan_2025_11_30.py", "gina.py"],
        ["ann_12_11_2026_pca.py", "bo_13_11_2026_pca.py"],
        ["hw_2026_12_01_ann.py", "hw_2026_12_02_bo.py"],
        ["ann_540_3_pca.py", "bo_540_3_pca.py"],
    ],
)
def test_a_date_or_a_course_number_is_no_canvas_id(tmp_path, names):
    assert list(rows(write_zip(tmp_path / "a.zip", dict.fromkeys(names, "")))) == names


@pytest.mark.parametrize(
    ("encoding", "names"), [("cp932", ["能登太郎", "能登花子"]), ("cp437", ["Jörg", "José"])]
)
def test_names_in_an_old_code_page_are_those_that_zipfile_gives(tmp_path, encoding, names):
    raw = [name.encode(encoding) for name in names]
    blanks = [letter * len(each) for letter, each in zip("XY", raw, strict=True)]
    path = write_zip(tmp_path / "a.zip", {f"{blank}/pca.py": "" for blank in blanks})
    for blank, each in zip(blanks, raw, strict=True):
        path.write_bytes(path.read_bytes().replace(blank.encode(), each))
    assert rows(path) == {each.decode("cp437"): ["pca.py"] for each in raw}


def test_one_students_zipped_folder_stays_one_and_an_unclear_one_asks(tmp_path):
    own = write_zip(tmp_path / "ann.zip", {"ann/pca.py": "", "ann/helpers.py": ""})
    assert rows(own) == {"ann": ["helpers.py", "pca.py"]}
    with pytest.raises(InputError, match=r"one student's work or a class's.*--single"):
        rows(write_zip(tmp_path / "a.zip", {"hw3/pca.py": "", "hw3/ann.py": ""}))


def test_a_student_with_only_litter_or_with_results_of_their_own_has_a_row(tmp_path):
    for name in ("ann/pca.py", "ann/.refpca/a.json", "bo/.hidden/a.py", "old/.refpca/a.json"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert rows(tmp_path) == {"ann": ["pca.py"], "bo": []}
    ignored = {each.path: each.reason for each in take_in([tmp_path], single=False).ignored}
    assert ignored[str(tmp_path / "old")] == "refpca's own output"


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("ann_1_11_pca.py", "ann_LATE_1_19_fixed.py"),
        ("Ann_1_assignsubmission_file/pca.py", "Ann_1_assignsubmission_file/fixed.py"),
        ("HW_ann_attempt_2026-12-01-10-00-00_a.py", "HW_ann_attempt_2026-12-03-09-00-00_fixed.py"),
    ],
)
def test_a_later_download_joins_the_class_and_its_attempt_stands(tmp_path, first, later):
    other = first.replace("nn_1", "l_2").replace("ann", "al")
    paths = [
        write_zip(tmp_path / "class.zip", {first: "", other: ""}),
        write_zip(tmp_path / "late.zip", {later: ""}),
    ]
    found = take_in(paths, single=False)
    assert [[m.name for m in each.members] for each in found.submissions][1:] == [["fixed.py"]]
    assert [(each.path, each.reason) for each in found.ignored] == [
        (f"{paths[0]}/{first}", "an earlier attempt")
    ]


@pytest.mark.parametrize(
    ("name", "files", "expected"),
    [
        ("zoe.zip", ["pca.py", "eigen.py"], {"zoe.zip": ["eigen.py", "pca.py"]}),
        ("zoe.zip", ["hw3/pca.py"], {"zoe.zip": ["hw3/pca.py"]}),
        ("zoe_LATE_3_13_hw.zip", ["a.py", "b.py"], {"zoe_3": ["hw.zip/a.py", "hw.zip/b.py"]}),
        ("late.zip", ["zoe.py", "yan/pca.py"], {"zoe.py": ["zoe.py"], "yan": ["pca.py"]}),
    ],
)
def test_a_late_students_zip_beside_the_classs_joins_it(tmp_path, name, files, expected):
    everyone = write_zip(tmp_path / "all.zip", {"ann_1_11_eigen.py": "", "bo_2_12_pca.py": ""})
    late = write_zip(tmp_path / name, dict.fromkeys(files, ""))
    assert rows(everyone, late) == {"ann_1": ["eigen.py"], "bo_2": ["pca.py"], **expected}
