"""Who handed in what: each file goes to one student, or is ignored for a stated reason."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from refpca.core.errors import InputError
from refpca.engine.report import Ignored
from refpca.grading.classroom import output_names
from refpca.grading.classroom.archives import Member, file_member, members_of
from refpca.grading.classroom.layout import is_one_students, names_in, unwrapped
from refpca.grading.classroom.platforms import Label, labels_of
from refpca.grading.classroom.submission import Submission
from refpca.languages.known import KINDS_OF_FILE, SUFFIXES

__all__ = ["Intake", "Submission", "submissions_in", "take_in"]

MAX_STUDENTS = 20_000
_EARLIER = "an earlier attempt"


@dataclass(frozen=True)
class Intake:
    paths: Sequence[Path]
    submissions: list[Submission]
    ignored: tuple[Ignored, ...]


@dataclass
class _Attempt:
    """What one download holds of one student, from one time."""

    source: str
    path: Path
    label: Label | None = None
    members: list[Member] = field(default_factory=list)

    def age(self) -> tuple[str, int, float]:
        """Later ones are greater: by Blackboard's time, Canvas's numbers, or the files' dates."""
        return (
            self.label.attempt if self.label else "",
            max((each.upload for each in self.members), default=0),
            max((each.modified for each in self.members), default=0),
        )


def submissions_in(
    paths: Sequence[Path], *, single: bool, ignoring: Collection[Path] = ()
) -> list[Submission]:
    return take_in(paths, single=single, ignoring=ignoring).submissions


def take_in(paths: Sequence[Path], *, single: bool, ignoring: Collection[Path] = ()) -> Intake:
    """`ignoring` are the instructor's own files, which may lie in the same folder. So may an
    earlier run's output, which is left out too."""
    paths = list({path.resolve(): path for path in paths}.values())
    listed = {path: _members(path, ignoring) for path in paths}
    ignored = [Ignored(m.origin, m.ignored) for each in listed.values() for m in each if m.ignored]
    if single or (len(paths) == 1 and not _is_container(paths[0])):
        attempts = [_Attempt(_name(path), path, None, listed[path]) for path in paths]
    else:
        attempts = list(_attempts(listed))

    owners: dict[object, list[_Attempt]] = {}
    for attempt in attempts:
        student = attempt.label and attempt.label.student
        key = (student.platform, student.id or student.name) if student else id(attempt)
        owners.setdefault(key, []).append(attempt)
    if not owners:
        raise InputError(f"there are no submissions in {', '.join(map(str, paths))}")
    if len(owners) > MAX_STUDENTS:
        raise InputError(f"there are more than {MAX_STUDENTS:,} submissions")

    histories = [sorted(each, key=_Attempt.age) for each in owners.values()]
    repeated = Counter(last.source for *_, last in histories)
    submissions = []
    for *earlier, last in histories:
        ignored += [Ignored(m.origin, _EARLIER) for each in earlier for m in each.members if m.read]
        in_full = last.path if _name(last.path) == last.source else last.path / last.source
        submissions.append(
            Submission(
                str(in_full) if repeated[last.source] > 1 else last.source,
                tuple(each for each in last.members if each.read),
                last.label.student if last.label else None,
                (f"The last of {len(earlier) + 1} attempts was graded.",) if earlier else (),
            )
        )
    return Intake(paths, submissions, tuple(ignored))


def _is_container(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


def _name(path: Path) -> str:
    return file_member(path if path.is_file() else path.resolve()).name


def _members(path: Path, ignoring: Collection[Path]) -> list[Member]:
    if not path.exists():
        raise InputError(f"there is no file or folder {path}")
    if not _is_container(path):
        if path.suffix.lower() not in SUFFIXES:
            raise InputError(f"{path} is not a {KINDS_OF_FILE} file, a folder or a .zip")
        path.open("rb").close()
        return [file_member(path)]
    members, root = members_of(path), path.resolve()
    own = {
        each.resolve().relative_to(root).parts: "one of your own files"
        for each in ignoring
        if root in each.resolve().parents
    }
    # A student may have run `refpca grade --out .` too, but then the folder holds code.
    with_code = {each.parts[0] for each in members if each.is_code or _is_students_zip(each)}
    outputs = [each.parts[0] for each in members if each.parts[1:] == (output_names.STORE,)]
    if (root / output_names.STORE).is_dir():
        outputs += output_names.ALL
    own |= {(name,): "refpca's own output" for name in outputs if name not in with_code}
    for parts, reason in own.items():
        if any(each.parts[: len(parts)] == parts for each in members):
            members = [each for each in members if each.parts[: len(parts)] != parts]
            members.append(Member(parts, origin=str(path.joinpath(*parts)), ignored=reason))
    return members


def _is_students_zip(member: Member) -> bool:
    return member.is_zip and member.parts[-1] != output_names.FEEDBACK_ZIP


def _attempts(listed: dict[Path, list[Member]]) -> Iterator[_Attempt]:
    """A path is a download, or else loose: a file, or the folder or zip of one student."""
    several = len(listed) > 1
    downloads, loose = {}, {}
    for path, members in listed.items():
        if not _is_container(path):
            loose[path] = members
        elif several and labels_of([[path.name]])[0]:
            loose[path] = _under(path, members)
        else:
            downloads[path] = unwrapped(members, path)
    labels = dict(zip(downloads, labels_of([*map(names_in, downloads.values())]), strict=True))
    usual = {label.file for each in labels.values() for label in each.values()}
    usual |= {m.parts[-1] for each in downloads.values() for m in each if m.parts[1:]}
    for path, members in list(downloads.items()) if several else ():
        if not labels[path] and names_in(members) and is_one_students(members, path, usual):
            del downloads[path]
            loose[path] = _under(path, members)

    loose_names = [name for members in loose.values() for name in names_in(members)]
    *given, of_loose = labels_of([*map(names_in, downloads.values()), loose_names])
    labels = dict(zip(downloads, given, strict=True)) | dict.fromkeys(loose, of_loose)
    for path in listed:
        yield from _by_student(path, (downloads | loose)[path], labels[path])


def _under(path: Path, members: list[Member]) -> list[Member]:
    name = _name(path)
    return [Member((name,)), *(replace(each, parts=(name, *each.parts)) for each in members)]


def _by_student(path: Path, members: list[Member], labels: dict[str, Label]) -> list[_Attempt]:
    attempts: dict[tuple[str, str | None], _Attempt] = {}
    names = names_in(members)
    for member in (each for each in members if each.parts[0] in names):
        top, *rest = member.parts
        label = labels.get(top)
        key = (label.source, label.attempt) if label else (top, None)
        attempt = attempts.setdefault(key, _Attempt(key[0], path, label))
        if label and label.student.late:
            attempt.label = label
        parts = tuple(filter(None, (label.file if label else "", *rest))) or member.parts
        attempt.members.append(replace(member, parts=parts, upload=label.upload if label else 0))
    return sorted(attempts.values(), key=lambda each: each.source)
