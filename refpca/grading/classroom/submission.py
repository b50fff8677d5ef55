"""One student's work."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from refpca.core.errors import InputError
from refpca.grading.classroom.archives import MAX_FILE_BYTES, Member, zip_members
from refpca.grading.classroom.versions import Latest, latest
from refpca.grading.result import Student

MAX_CODE_FILES = 200
_MAX_ZIPPED_FILES = 50 * MAX_CODE_FILES
_MAX_ZIP_DEPTH = 2


@dataclass(frozen=True)
class Submission:
    """`members` are all its files as handed in. None is read until it is asked for."""

    source: str
    members: tuple[Member, ...]
    student: Student | None = None
    notes: tuple[str, ...] = ()

    @property
    def remarks(self) -> tuple[str, ...]:
        """What the student is told about files that were passed over."""
        try:
            return (*self.notes, *self.opened().remarks)
        except (InputError, OSError):  # `code_files` reports it
            return self.notes

    def code_files(self, named: Collection[str] = ()) -> dict[str, bytes]:
        """The scripts and notebooks to grade. Among versions, one that is `named` by the assignment
        settles a tie. Raises InputError."""
        opened = self.opened()
        if opened.undecided and not any(PurePosixPath(n).name in named for n in opened.undecided):
            raise InputError(
                f"{' and '.join(opened.undecided)} are versions of one file, and neither their "
                "names nor their dates say which to grade"
            )
        return {each.name: each.read() for each in opened.members if each.is_code and each.read}

    def opened(self) -> Latest:
        """The latest version of each file, those inside its own zips too. Raises InputError."""
        found, counted = Latest(), list[Member]()
        pending = [(list(self.members), 0)]
        for members, depth in pending:
            _require_small(counted := counted + members)
            chosen = latest(members, renamed=bool(self.student) and not depth)
            found.remarks += chosen.remarks
            found.undecided += chosen.undecided
            for member in chosen.members:
                if member.is_zip and member.read and depth < _MAX_ZIP_DEPTH:
                    inner = zip_members(member.read(), member.name)
                    files = [replace(m, parts=member.parts + m.parts) for m in inner if m.read]
                    pending.append((files, depth + 1))
                    if sum(len(zipped) for zipped, _ in pending[1:]) > _MAX_ZIPPED_FILES:
                        raise InputError(f"its zips hold more than {_MAX_ZIPPED_FILES:,} files")
                else:
                    found.members.append(member)
        return found

    def digest(self) -> str:
        """Changes with its code, or with the size of another file. Names play no part."""
        try:
            marks = [
                hashlib.sha256(each.read()).hexdigest() if each.is_code else str(each.size)
                for each in self.opened().members
                if each.read
            ]
        except (InputError, OSError):
            marks = [str(each.size) for each in self.members]
        return hashlib.sha256(repr(sorted(marks)).encode()).hexdigest()[:20]


def _require_small(members: list[Member]) -> None:
    if sum(each.size for each in members if each.is_code or each.is_zip) > MAX_FILE_BYTES:
        raise InputError(f"its code and zips come to more than {MAX_FILE_BYTES // 2**20} MB")
    if sum(each.is_code or each.is_zip for each in members) > MAX_CODE_FILES:
        raise InputError(f"it has more than {MAX_CODE_FILES} files of code")
