"""Whether a folder holds a class or one student's files, from what its entries are called."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Literal

from refpca.core.errors import InputError
from refpca.grading.classroom.archives import Member
from refpca.grading.classroom.platforms import labels_of
from refpca.languages.known import without_suffix
from refpca.reader.names import words

# A name that is made of these words alone says what a file is, and not whose.
_WORK_WORDS = re.compile(
    r"(my)?pca|main|run|driver|demo|(util|helper|function|test|plot|tool|script|submission)s?"
    r"|solution|answer|starter|analysis|code|src|lib|data|notebook|untitled|report|init|linalg"
    r"|hw|homework|lab|assignment|ex|exercise|project|problem|task|part|week|ps|q|v|of|and"
    r"|old|new|final|copy|draft|backup|checkpoint|my"
)


def unwrapped(members: list[Member], path: Path) -> list[Member]:
    """Zipping a class's folder puts everything inside one folder, which is not a student."""
    result = members
    while len(tops := _entries_with_code(members) or names_in(members)) == 1:
        (top,) = tops
        inner = [each.inside() for each in members if each.parts[0] == top and each.parts[1:]]
        beside = [each for each in members if each.parts[0] != top]
        members = inner + beside
        if not inner or labels_of([tops])[0]:
            break
        if labels_of([names_in(inner)])[0]:
            return members
        named_as_a_class = _is_work(top) or (path.is_file() and top == path.stem)
        if names_in(beside) and not named_as_a_class:
            break  # one student handed in code, and the others did not
        holds, several = _holds(inner), len(_entries_with_code(inner)) > 1
        if holds == "unclear" and path.is_file():
            raise _unclear(f"{path}/{top}", inner, "add --single", "unzip it and name that folder")
        if holds == "class" and (several or named_as_a_class):
            result = members
    return result


def is_one_students(members: list[Member], path: Path, usual_names: Collection[str]) -> bool:
    """For a folder or zip that is given beside others, such as a late student's. `usual_names` are
    what the students in the others call their files."""
    holds = _holds(members, usual_names)
    if holds == "unclear":
        one = "put it in a folder with the student's name, inside the class's"
        raise _unclear(str(path), members, one, "move out what is no student's")
    return holds == "work"


def names_in(members: Sequence[Member]) -> set[str]:
    return {each.parts[0] for each in members if each.parts[1:] or not each.ignored}


def _entries_with_code(members: Sequence[Member]) -> set[str]:
    return {each.parts[0] for each in members if each.is_code or each.is_zip}


def _holds(
    members: Sequence[Member], usual_names: Collection[str] = ()
) -> Literal["class", "work", "unclear"]:
    entries = _entries_with_code(members)
    # In {1,2,3}/pca.py or {hw_1,hw_2}/pca.py, the folders are students whatever they are called.
    inner = [each.parts[1:] for each in members if each.is_code and each.parts[1:]]
    of_work = sum(name in usual_names or _is_work(name) for name in entries)
    if len(set(inner)) < len(inner) or 2 * of_work < len(entries):
        return "class"
    # part1.py and part2.py are one student's, but a longer series may be a numbered class.
    series = Counter(re.sub(r"\d+", "0", name) for name in entries)
    return "work" if of_work == len(entries) and max(series.values(), default=0) < 3 else "unclear"


def _is_work(name: str) -> bool:
    """Whether it names work, like hw3_final.ipynb, and not a student, like ann_pca.py or 7.py."""
    spoken = re.findall(r"[^\W\d_]+|\d{3,}", words(without_suffix(name)))
    return bool(spoken) and all(map(_WORK_WORDS.fullmatch, spoken))


def _unclear(where: str, members: Sequence[Member], if_one: str, if_class: str) -> InputError:
    listed = ", ".join(sorted(_entries_with_code(members))[:5])
    return InputError(
        f"{where} ({listed}) may be one student's work or a class's. If it is one's, {if_one}; "
        f"if it is a class's, {if_class}"
    )
