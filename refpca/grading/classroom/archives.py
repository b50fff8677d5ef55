"""The files in a folder or a zip. Nothing is extracted, so a zip cannot write anywhere."""

import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from refpca.core.errors import InputError

MAX_FILES = 200_000
MAX_TOTAL_BYTES = 20 * 2**30
MAX_FILE_BYTES = 64 * 2**20
#: Four times what file systems allow. Matching a platform's names takes quadratic time.
MAX_NAME_BYTES = 1024

_LITTER = re.compile(
    r"\..*|~\$.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|node_modules|site-packages|venv|.*-checkpoint\.ipynb",
    re.IGNORECASE,
)
_UTF8_NAMES = 0x800
_ENTRY_MARK = b"PK\x01\x02"
# What zipfile raises on a damaged zip. An impossible offset gives OSError or OverflowError.
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError, OverflowError,
)  # fmt: skip


@dataclass(frozen=True)
class Member:
    """A file, or with no `read` an empty folder, by its path's parts."""

    parts: tuple[str, ...]
    size: int = 0
    read: Callable[[], bytes] | None = None

    def inside(self) -> "Member":
        return Member(self.parts[1:], self.size, self.read)


def members_of(path: Path) -> list[Member]:
    return _limited(_walk(path), str(path)) if path.is_dir() else zip_members(path, str(path))


def zip_members(source: Path | bytes, name: str) -> list[Member]:
    # zipfile lists every entry, litter too, before any can be counted.
    if isinstance(source, bytes) and source.count(_ENTRY_MARK) > MAX_FILES:
        raise InputError(f"{name} holds more than {MAX_FILES:,} files")
    try:
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except _DAMAGE as error:
        raise InputError(f"{name} is not a zip file that can be read: {error}") from None
    members = (
        # Any amount of deflate can unpack to nothing, so reading costs the larger size.
        Member(
            parts,
            max(info.file_size, info.compress_size),
            None if info.is_dir() else partial(_unzip, archive, info),
        )
        for info in archive.infolist()
        if (parts := _parts(info)) and not any(map(_LITTER.fullmatch, parts))
    )
    return _limited(members, name)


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
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        # A link inside a student's folder could point at another student's work.
        if _LITTER.fullmatch(entry.name) or (above and entry.is_symlink()):
            continue
        parts, path = (*above, _text(os.fsencode(entry.name))), Path(entry.path)
        if entry.is_symlink() and not path.exists():  # it leads nowhere, or in a loop
            continue
        if entry.is_dir():
            yield Member(parts)
            if os.access(path, os.R_OK | os.X_OK) and len(parts) < 32:
                yield from _walk(path, parts)
        elif entry.is_file():
            yield Member(parts, entry.stat().st_size, path.read_bytes)


def _parts(info: zipfile.ZipInfo) -> tuple[str, ...]:
    # macOS writes names in UTF-8 and does not say so; zipfile has then read them as cp437.
    raw = info.filename.encode("utf-8" if info.flag_bits & _UTF8_NAMES else "cp437", "replace")
    return tuple(_text(part) for part in re.split(rb"[/\\]", raw) if part not in (b"", b".", b".."))


def _text(name: bytes) -> str:
    return unicodedata.normalize("NFC", name.decode(errors="backslashreplace"))


def _unzip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    # bzip2 and LZMA are unpacked a whole block at a time, whatever size the entry claims.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{info.filename} is compressed by a method other than the usual deflate")
    try:
        with archive.open(info) as file:
            return file.read(info.file_size + 1)
    except _DAMAGE as error:
        raise InputError(f"{info.filename} cannot be unzipped: {error}") from None
