"""The files in a folder or a zip. Nothing is extracted, so a zip cannot write anywhere."""

import io
import os
import re
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from refpca.core.errors import InputError
from refpca.languages.known import SUFFIXES

MAX_FILES = 200_000
MAX_TOTAL_BYTES = 20 * 2**30
MAX_FILE_BYTES = 64 * 2**20
#: Four times what file systems allow. Matching a platform's names takes quadratic time.
MAX_NAME_BYTES = 1024

_LITTER = {
    "a hidden or system file": r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini",
    "installed packages or a cache": r"__pycache__|node_modules|site-packages|venv",
}
_MAX_DEPTH = 32
_UTF8_NAMES = 0x800
_ENTRY_MARK = b"PK\x01\x02"
# What zipfile raises on a damaged zip. An impossible offset gives OSError or OverflowError.
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError, OverflowError,
)  # fmt: skip


@dataclass(frozen=True)
class Member:
    """A file, or with no `read` a folder or something `ignored`, by its path's parts.

    Attributes:
        origin: Its whole path as it was handed in. The `parts` lose what says whose it is.
        modified: When it was last changed, in seconds.
        upload: Canvas's number for it, which grows with time.
        ignored: Why neither it nor anything in it is read.
    """

    parts: tuple[str, ...]
    size: int = 0
    read: Callable[[], bytes] | None = None
    origin: str = ""
    modified: float = 0
    upload: int = 0
    ignored: str | None = None

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def is_code(self) -> bool:
        return self.read is not None and self.parts[-1].lower().endswith(SUFFIXES)

    @property
    def is_zip(self) -> bool:
        return self.read is not None and self.parts[-1].lower().endswith(".zip")

    def inside(self) -> "Member":
        return replace(self, parts=self.parts[1:])


def file_member(path: Path, above: tuple[str, ...] = ()) -> Member:
    status = path.stat()
    parts = (*above, _text(path.name))
    return Member(parts, status.st_size, path.read_bytes, _text(str(path)), status.st_mtime)


def members_of(path: Path) -> list[Member]:
    return _limited(_walk(path), str(path)) if path.is_dir() else zip_members(path, str(path))


def zip_members(source: Path | bytes, name: str) -> list[Member]:
    # zipfile builds its whole list of entries at once, so count them first.
    if isinstance(source, bytes) and source.count(_ENTRY_MARK) > MAX_FILES:
        raise InputError(f"{name} holds more than {MAX_FILES:,} files")
    try:
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except _DAMAGE as error:
        raise InputError(f"{name} is not a zip file that can be read: {error}") from None
    return _limited(_entries(archive, _text(name)), name)


def _entries(archive: zipfile.ZipFile, origin: str) -> Iterator[Member]:
    litter = set()
    for info in archive.infolist():
        parts = _parts(info)
        for depth, part in enumerate(parts, 1):
            if reason := _litter(part):
                if (start := parts[:depth]) not in litter:
                    litter.add(start)
                    yield Member(start, origin="/".join((origin, *start)), ignored=reason)
                break
        else:
            if parts:
                yield Member(
                    parts,
                    # A large entry can unpack to nothing, so the larger size is what is limited.
                    max(info.file_size, info.compress_size),
                    None if info.filename.endswith(("/", "\\")) else partial(_unzip, archive, info),
                    "/".join((origin, *parts)),
                    time.mktime((*info.date_time, 0, 0, -1)),
                )


def _litter(name: str) -> str | None:
    return next((why for why, form in _LITTER.items() if re.fullmatch(form, name, re.I)), None)


def _limited(members: Iterator[Member], name: str) -> list[Member]:
    kept, total = [], 0
    for member in members:
        kept.append(member)
        total += member.size
        if len(kept) > MAX_FILES:
            raise InputError(f"{name} holds more than {MAX_FILES:,} files")
        if any(len(part.encode()) > MAX_NAME_BYTES for part in member.parts):
            raise InputError(f"{name} holds a name of more than {MAX_NAME_BYTES:,} bytes")
        if total > MAX_TOTAL_BYTES:
            raise InputError(f"{name} holds more than {MAX_TOTAL_BYTES // 2**30} GB")
    return kept


def _walk(folder: Path, above: tuple[str, ...] = ()) -> Iterator[Member]:
    for path in sorted(folder.iterdir()):
        parts, reason = (*above, _text(path.name)), _litter(path.name) or _unreadable(path, above)
        if not reason and path.is_file():
            yield file_member(path, above)
            continue
        yield Member(parts, origin=_text(str(path)), ignored=reason)
        if not reason:
            yield from _walk(path, parts)


def _unreadable(path: Path, above: tuple[str, ...]) -> str | None:
    if above and path.is_symlink():
        return "a link, which could lead to another student's work"
    if path.is_dir():
        can_open = os.access(path, os.R_OK | os.X_OK) and len(above) < _MAX_DEPTH
        return None if can_open else "a folder that cannot be opened"
    return None if path.is_file() else "neither a file nor a folder"


def _parts(info: zipfile.ZipInfo) -> tuple[str, ...]:
    # On Windows, zipfile has already taken every backslash in `filename` for a separator.
    name, separator = info.orig_filename if "\\" in info.orig_filename else info.filename, r"[/\\]"
    if not info.flag_bits & _UTF8_NAMES:
        try:  # macOS writes names in UTF-8 and does not say so; zipfile has read them as cp437
            name = name.encode("cp437").decode()
        except UnicodeError:  # in Shift JIS or GBK, a backslash may be half of a character
            separator = r"/|(?<![^\0-\x7f])\\"
    parts = re.split(separator, unicodedata.normalize("NFC", name))
    return tuple(part for part in parts if part not in ("", ".", ".."))


def _text(name: str) -> str:
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))


def _unzip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    # bzip2 and LZMA are unpacked a whole block at a time, whatever size the entry claims.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{info.filename} is compressed by a method other than the usual deflate")
    try:
        with archive.open(info) as file:
            return file.read(info.file_size + 1)
    except _DAMAGE as error:
        raise InputError(f"{info.filename} cannot be unzipped: {error}") from None
