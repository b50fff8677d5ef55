"""Who handed in what: from paths to one submission for each student."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from refpca.core.errors import InputError
from refpca.grading.classroom.archives import MAX_FILE_BYTES, Member, members_of, zip_members
from refpca.grading.result import Student
from refpca.reader.source.cells import SUFFIXES

MAX_STUDENTS = 20_000
MAX_CODE_FILES = 200
_MAX_ZIP_DEPTH = 2

_CANVAS = re.compile(
    r"(?:(?P<late_anon>LATE_)?anon_(?P<anon>[A-Za-z0-9]+)|(?P<name>[^\W\d]\w*?)(?P<late>_LATE)?_(?P<id>\d+))"
    r"_(?:(?P<upload>\d+)_(?P<file>.+)|(?P<entry>text|link)\.html)"
)
_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)")
# What Canvas, or a browser, adds to the name of a file that is handed in again.
_AGAIN = re.compile(r"(-\d{1,2}|-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})+(?=\.\w+$)")
_COPY = re.compile(r" ?\((\d{1,2})\)(?=\.\w+$)")


@dataclass(frozen=True)
class Submission:
    source: str
    members: tuple[Member, ...]
    student: Student | None = None
    remarks: tuple[str, ...] = ()

    def code_files(self) -> dict[str, bytes]:
        """Its scripts and notebooks, those inside its own zips too. Raises InputError."""
        files: dict[str, bytes] = {}
        pending, budget = [(member, 0) for member in self.members], MAX_FILE_BYTES
        for member, depth in pending:
            name = "/".join(member.parts)
            is_zip = name.lower().endswith(".zip") and depth < _MAX_ZIP_DEPTH
            if member.read is None or not (is_zip or name.lower().endswith(SUFFIXES)):
                continue
            if (budget := budget - member.size) < 0:
                raise InputError(
                    f"its code and zips come to more than {MAX_FILE_BYTES // 2**20} MB"
                )
            if is_zip:
                inner = zip_members(member.read(), name)
                pending += [
                    (replace(each, parts=(*member.parts, *each.parts)), depth + 1) for each in inner
                ]
            else:
                files[name] = member.read()
            if (
                len(files) > MAX_CODE_FILES
                or len(pending) > len(self.members) + 50 * MAX_CODE_FILES
            ):
                raise InputError(
                    f"it has more than {MAX_CODE_FILES} files of code, or far too many others"
                )
        return files


def submissions_in(
    paths: Sequence[Path], *, single: bool, ignoring: Collection[Path] = ()
) -> list[Submission]:
    """`ignoring` are the instructor's own files, which may lie in the same folder. So may an
    earlier run's output, which is left out too."""
    found = [(path, each) for path in paths for each in _from_path(path, single, ignoring)]
    if not found:
        raise InputError(f"there are no submissions in {', '.join(map(str, paths))}")
    if len(found) > MAX_STUDENTS:
        raise InputError(f"there are more than {MAX_STUDENTS:,} submissions")
    repeated = Counter(each.source for _, each in found)
    return [
        replace(each, source=str(path / each.source if path.name != each.source else path))
        if repeated[each.source] > 1
        else each
        for path, each in found
    ]


def _from_path(path: Path, single: bool, ignoring: Collection[Path]) -> list[Submission]:
    if not path.exists():
        raise InputError(f"there is no file or folder {path}")
    if path.is_file() and path.suffix.lower() != ".zip":
        if path.suffix.lower() not in SUFFIXES:
            raise InputError(f"{path} is not a .py file, an .ipynb notebook, a folder or a .zip")
        path.open("rb").close()
        name = path.name.encode(errors="replace").decode()
        return [Submission(name, (Member((name,), path.stat().st_size, path.read_bytes),))]

    root = path.resolve()
    own = [
        each.resolve().relative_to(root).parts
        for each in (*ignoring, *(saved.parent for saved in root.glob("*/.refpca")))
        if each.resolve().is_relative_to(root)
    ]
    members = [
        m
        for m in members_of(path)
        if not any(parts and m.parts[: len(parts)] == parts for parts in own)
    ]
    if single:
        return [_latest(Submission(root.name, ()), [(0, member) for member in members])]
    return _by_student(_unwrapped(members, path))


def _unwrapped(members: list[Member], path: Path) -> list[Member]:
    """Zipping a class's folder puts everything inside one folder, which is not a student."""
    tops = {member.parts[0] for member in members}
    inner = [member.inside() for member in members if len(member.parts) > 1]
    if len(tops) != 1 or not inner or _MOODLE.fullmatch(top := tops.pop()):
        return members
    from_platform = all(
        _MOODLE.fullmatch(m.parts[0]) or _CANVAS.fullmatch(m.parts[0]) for m in inner
    )
    return inner if from_platform or (path.is_file() and top == path.stem) else members


def _by_student(members: list[Member]) -> list[Submission]:
    # One name like `hw_1_2_final.py` is chance; Canvas names nearly every file so.
    tops = {member.parts[0] for member in members}
    canvas = 2 * sum(bool(_CANVAS.fullmatch(top)) for top in tops) > len(tops)
    owners: dict[str, Submission] = {}
    uploads: dict[str, list[tuple[int, Member]]] = {}
    for member in members:
        owner, upload, parts = _owner(member.parts, canvas)
        key = owner.student.id if owner.student else owner.source
        if key not in owners or (owner.student and owner.student.late):
            owners[key] = owner
        uploads.setdefault(key, []).append((upload, replace(member, parts=parts)))
    return sorted(
        (_latest(owners[key], uploads[key]) for key in owners), key=lambda each: each.source
    )


def _owner(parts: tuple[str, ...], canvas: bool) -> tuple[Submission, int, tuple[str, ...]]:
    """Whose file it is, Canvas's number for the upload, and its path in their work."""
    if found := _MOODLE.fullmatch(parts[0]):
        student = Student(found["name"], found["id"], "moodle")
        own = tuple(filter(None, (found["file"], *parts[1:])))
        return Submission(f"{student.name}_{student.id}", (), student), 0, own or parts
    if canvas and (found := _CANVAS.fullmatch(parts[0])):
        late = bool(found["late"] or found["late_anon"])
        student = Student(found["name"] or "anon", found["id"] or found["anon"], "canvas", late)
        own = (found["file"] or f"{found['entry']}.html", *parts[1:])
        return (
            Submission(f"{student.name}_{student.id}", (), student),
            int(found["upload"] or 0),
            own,
        )
    return Submission(parts[0], ()), 0, parts[1:] or parts


def _latest(submission: Submission, uploads: Iterable[tuple[int, Member]]) -> Submission:
    """Of a file that was handed in more than once, keep the last, under its plain name."""
    versions: dict[tuple[str, ...], list[tuple[int, int, Member]]] = {}
    for upload, member in uploads:
        if member.read is not None:
            name = member.parts[-1]
            plain = _COPY.sub("", _AGAIN.sub("", name) if upload else name)
            copy = _COPY.search(name)
            versions.setdefault((*member.parts[:-1], plain), []).append(
                (upload, int(copy[1]) if copy else 0, member)
            )
    members, remarks = [], []
    for parts, each in versions.items():
        *older, (_, _, latest) = sorted(each, key=lambda version: version[:2])
        members.append(replace(latest, parts=parts) if older or submission.student else latest)
        if older and PurePosixPath(parts[-1]).suffix.lower() in (*SUFFIXES, ".zip"):
            remarks.append(
                f"{latest.parts[-1]} was graded, as the latest of {len(each)} versions of "
                f"{parts[-1]}."
            )
    return replace(submission, members=tuple(members), remarks=tuple(remarks))
