"""Of a file that was handed in more than once, which version is graded.

Names and dates decide, and never the grade, which would reward handing in several tries.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from refpca.grading.classroom.archives import Member

_EXTENSION = r"(?=\.\w+$)"
# What Canvas, or a browser, adds to the name of a file that is handed in again.
_AGAIN = re.compile(
    rf"(-\d{{1,2}}|-[0-9a-f]{{8}}(-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}})+{_EXTENSION}"
)
_COPY = re.compile(rf" ?\((\d{{1,2}})\){_EXTENSION}")
_OLD_WORDS = r"(old|backup|bak|draft|checkpoint) ?\d?"
_OLD = re.compile(rf"[ _.-]{_OLD_WORDS}{_EXTENSION}|(^|(?<=/)){_OLD_WORDS}[/_]", re.I)
_OTHER = re.compile(rf"([ _-]+(copy|new|final|fixed|v\d) ?\d?)+{_EXTENSION}|^copy of ", re.I)
_DEFINED = re.compile(rb"\b(?:def|class) +(?!main\b)(\w+)")
_IMPORTED = re.compile(rb"\b(?:import|from) +\.?(\w+)")
# Copying or unpacking a folder gives its files dates this close, which say nothing.
_SAME_TIME = 60


@dataclass
class Latest:
    """`undecided` are the versions of a file of which nothing says which is the answer."""

    members: list[Member] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    undecided: list[str] = field(default_factory=list)


def latest(members: Sequence[Member], *, renamed: bool) -> Latest:
    """`renamed` is whether a platform may have added to the names, which imports would miss."""
    groups: dict[str, list[Member]] = {}
    for member in members:
        name = _as_saved(member)
        is_work = member.is_code or member.is_zip
        groups.setdefault(_OTHER.sub("", _OLD.sub("", name)) if is_work else name, []).append(
            member
        )
    # Nearly always there is one of each file, and nothing need be read.
    to_read = members if len(groups) < len(members) else ()
    code = {each: each.read() for each in to_read if each.is_code and each.read}
    imported = {name.decode() for text in code.values() for name in _IMPORTED.findall(text)}
    found = Latest()
    for name, group in groups.items():
        versions = _versions(name, group, code, imported) if len(group) > 1 else []
        if renamed and len(group) == 1:
            group = [_called(group[0], _as_saved(group[0]))]
        found.members += [each for each in group if each not in versions]
        if versions and (last := _last(versions)):
            found.members.append(_called(last, name) if versions == group else last)
            others = ", ".join(each.name for each in versions if each is not last)
            found.remarks.append(
                f"{last.name} was graded, as the latest version, and not {others}."
            )
        elif versions:
            found.members += versions
            found.undecided += [each.name for each in versions]
    return found


def _as_saved(member: Member) -> str:
    return _COPY.sub("", _AGAIN.sub("", member.name) if member.upload else member.name)


def _called(member: Member, name: str) -> Member:
    return replace(member, parts=tuple(name.split("/")))


def _versions(
    name: str, group: list[Member], code: dict[Member, bytes], imported: set[str]
) -> list[Member]:
    """Those that are tries at one file. hw3-1.py and hw3-2.py may be two parts of the work."""
    if not (group[0].is_code or group[0].is_zip):
        return []
    group = [
        each for each in group if each.name == name or PurePosixPath(each.name).stem not in imported
    ]
    defined = [set(_DEFINED.findall(code.get(each, b""))) for each in group]
    shared = set.intersection(*filter(None, defined)) if any(defined) else set()
    if len(group) < 2 or (any(defined) and not shared):
        return []
    only_numbered = all(_AGAIN.search(each.name) for each in group)
    return [] if only_numbered and 2 * len(shared) <= len(set().union(*defined)) else group


def _last(versions: list[Member]) -> Member | None:
    versions = [each for each in versions if not _OLD.search(each.name)] or versions
    if not any(_OTHER.search(each.name) for each in versions):
        # Files that go to Canvas together are numbered in no useful order, but a copy came later.
        upload = max(each.upload for each in versions)
        versions = [each for each in versions if each.upload == upload]
    newest = max(each.modified for each in versions)
    versions = [each for each in versions if each.modified >= newest - _SAME_TIME]
    if len(versions) == 1 or len({each.read() for each in versions if each.read}) == 1:
        return versions[0]
    copies = {int(c[1]) if (c := _COPY.search(each.name)) else 0: each for each in versions}
    return copies[max(copies)] if len(copies) == len(versions) else None
