"""Whose a file is, from the names that Canvas, Moodle and Blackboard give in a download."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from math import log
from statistics import median_low

from refpca.grading.result import Student

# The default team of a group assignment has no number.
_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>[0-9]+))?_assignsubmission_(?:file|[a-z]+)_?(?P<file>.*)"
)
_BLACKBOARD = re.compile(
    r"(?P<head>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_CANVAS_FILE = r"_(?:(?P<upload>[1-9][0-9]*)_(?P<file>.+)|(?P<entry>text|link)\.html)"
_CANVAS_ANONYMOUS = re.compile(
    rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+){_CANVAS_FILE}"
)
# Canvas keeps a name's letters, digits and combining marks, and `\w` leaves the marks out.
_CANVAS_NAME = r"(?:\w|[^\0-\x7f\w\s])+?"
_CANVAS_REST = rf"(?P<late>_LATE)?_(?P<id>[1-9][0-9]*){_CANVAS_FILE}"
_CANVAS = re.compile(rf"(?P<name>{_CANVAS_NAME}){_CANVAS_REST}")
# A group's name may end in a number, as in lab_1_101_9001_pca.py.
_CANVAS_NUMBERED = re.compile(rf"(?P<name>{_CANVAS_NAME}_[0-9]+){_CANVAS_REST}")
_DATE = re.compile(r"_(20\d\d_(1[0-2]|0?[1-9])_[0-3]?\d|[0-3]?\d_[0-3]?\d_20\d\d)(?!\d)")
_MOST_GROUPS = 100


@dataclass(frozen=True)
class Label:
    """What a platform's name for an entry says. `file` is empty for a student's folder."""

    student: Student
    file: str
    upload: int = 0
    attempt: str = ""

    @property
    def source(self) -> str:
        student = self.student
        if student.platform == "blackboard" or not student.id:
            return student.name
        return f"{student.name}_{student.id}"


def labels_of(downloads: Sequence[Collection[str]]) -> list[dict[str, Label]]:
    """For each download, the labels of those of its entries' names that a platform gave."""
    blackboard = _blackboard([name for names in downloads for name in names])
    return [
        _canvas(names) | {n: blackboard[n] for n in names if n in blackboard} | _moodle(names)
        for names in downloads
    ]


def _moodle(names: Collection[str]) -> dict[str, Label]:
    return {
        found[0]: Label(Student(found["name"], found["id"] or "", "moodle"), found["file"])
        for found in filter(None, map(_MOODLE.fullmatch, names))
    }


def _blackboard(names: Collection[str]) -> dict[str, Label]:
    """TITLE_USER_attempt_TIME_FILE. Both of the first two may hold an underscore, so the title is
    what all the names start with."""
    matches = list(filter(None, map(_BLACKBOARD.fullmatch, names)))
    heads = [found["head"].split("_") for found in matches]
    pieces = zip(*(head[:-1] for head in heads), strict=False)
    title = list(takewhile(lambda piece: len(set(piece)) == 1, pieces))
    labels = {}
    for found, head in zip(matches, heads, strict=True):
        user = "_".join(head[len(title) :])
        student = Student(user, user, "blackboard")
        labels[found[0]] = Label(student, found["file"] or "receipt.txt", attempt=found["time"])
    return labels


def _canvas(names: Collection[str]) -> dict[str, Label]:
    """A name like hw_1_2_final.py can match by chance. So it is a Canvas download only if most
    names match, and an id that goes with two people's names is not taken as one."""
    choices = {name: found for name in names if (found := list(_canvas_labels(name)))}
    certain = [each[0].upload for each in choices.values() if len(each) == 1 and each[0].upload]
    usual_upload = median_low(certain) if certain else None
    labels = {name: _likeliest(found, usual_upload) for name, found in choices.items()}
    people = Counter(id_ for id_, _ in {(x.student.id, x.student.name) for x in labels.values()})
    labels = {name: label for name, label in labels.items() if people[label.student.id] == 1}
    return labels if 2 * len(labels) > len(names) else {}


def _canvas_labels(name: str) -> Iterator[Label]:
    """Each way to take it as NAME[_LATE]_USER_UPLOAD_FILE."""
    anonymous = _CANVAS_ANONYMOUS.fullmatch(name)
    plain, numbered = _CANVAS.fullmatch(name), _CANVAS_NUMBERED.fullmatch(name)
    if anonymous or not plain:
        matches = [anonymous] if anonymous else []
    elif numbered and numbered.end("name") == plain.end("id") and not plain["late"]:
        matches = [plain, numbered]
    else:
        matches = [plain]
    for found in matches:
        if not _DATE.match(name, found.end("name")):
            student = Student(found["name"], found["id"], "canvas", bool(found["late"]))
            file = found["file"] or f"{found['entry']}.html"
            yield Label(student, file, int(found["upload"] or 0))


def _likeliest(labels: list[Label], usual_upload: int | None) -> Label:
    """Either a group's name ends in a number or a file's starts with one. The files of one
    download were uploaded at about the same time, and so have like numbers."""
    if len(labels) == 1:
        return labels[0]
    plain, numbered = labels
    if usual_upload and numbered.upload:
        return min(labels, key=lambda label: abs(log(label.upload) - log(usual_upload)))
    could_be_upload = not numbered.upload or numbered.upload > plain.upload
    return numbered if could_be_upload and int(plain.student.id) < _MOST_GROUPS else plain
