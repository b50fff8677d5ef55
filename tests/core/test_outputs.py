import errno
import os
import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refpca import InputError
from refpca.core.outputs import RECORD, Outputs

NAMES = ["a.csv", "pages/b.html"]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["user", "grade", "solve", "forced", "stale"]),
            st.sets(st.sampled_from(NAMES), min_size=1),
        ),
        max_size=12,
    )
)
def test_only_a_commands_own_unedited_files_go_without_force(tmp_path_factory, steps):
    folder, expected = tmp_path_factory.mktemp("out"), {}
    for number, (actor, names) in enumerate(steps):
        author = actor if actor in ("user", "solve") else "grade"
        new = dict.fromkeys(names, f"{author} {number}")
        others = {name for name in names if not expected.get(name, author).startswith(author)}
        if actor == "user":
            (folder / "pages").mkdir(exist_ok=True)
            for name, text in new.items():
                (folder / name).write_text(text)
            expected |= new
        elif actor == "stale":
            said = " ".join(Outputs(author, folder, []).remove_stale(names))
            assert all((name in said) == (name in expected) for name in names)
            expected = {n: text for n, text in expected.items() if n not in names - others}
        elif others and actor != "forced":
            with pytest.raises(InputError, match=f"{min(others)}.*--force"):
                Outputs(author, folder, names)
        else:
            Outputs(author, folder, names, force=actor == "forced").write(new)
            expected |= new
        assert contents(folder) == expected


def test_a_full_disk_leaves_every_old_file_whole_and_still_refpcas_own(tmp_path):
    def too_much():
        yield "half"
        raise OSError(errno.ENOSPC, "No space left on device")

    old = dict.fromkeys(NAMES, "old")
    Outputs("grade", tmp_path, NAMES).write(old)
    with pytest.raises(OSError, match=r"No space.*b\.html"):
        Outputs("grade", tmp_path, NAMES).write({NAMES[0]: "new", NAMES[1]: too_much()})
    assert contents(tmp_path) == old
    Outputs("grade", tmp_path, NAMES).write(old)


def test_nothing_is_made_before_the_first_write_and_an_edit_meanwhile_is_kept(tmp_path):
    outputs = Outputs("grade", tmp_path / "out", NAMES)
    (tmp_path / "out").mkdir()
    (tmp_path / "out/a.csv").write_text("mine")
    with pytest.raises(InputError, match="--force"):
        outputs.write({"a.csv": "new"})


def test_force_does_not_replace_an_input(tmp_path):
    (tmp_path / "a.csv").write_text("data")
    with pytest.raises(InputError, match="is an input"):
        Outputs("solve", tmp_path, NAMES, force=True, inputs=[tmp_path / "a.csv"])


def test_a_folder_in_a_files_place_and_the_reverse_are_refused(tmp_path):
    (tmp_path / "a.csv").mkdir()
    (tmp_path / "pages").write_text("")
    for name, message in zip(NAMES, ("is a folder", "is a file"), strict=True):
        with pytest.raises(InputError, match=message):
            Outputs("grade", tmp_path, [name], force=True)


def test_a_link_stays_a_link_and_a_private_file_stays_private(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    Outputs("check", tmp_path, ["link"]).write({"link": "new"})
    assert (tmp_path / "real").read_text() == "new"
    assert stat.S_IMODE((tmp_path / "real").stat().st_mode) == 0o600


def test_a_pipe_is_written_into_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        Outputs("check", tmp_path, ["pipe"]).write({"pipe": "text"})
        assert pipe.read() == "text"
    assert [path.name for path in tmp_path.iterdir()] == ["pipe"]
