"""All output files are written here: whole or not at all, and never over a user's own work."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from refpca.core.errors import InputError

#: In each output folder, a line for each version of each file that refpca wrote there. Lines are
#: only added, so that commands which share a folder may run at the same time.
RECORD = ".refpca-written"
#: Text is written as UTF-8. A large file may come in pieces.
Content: TypeAlias = bytes | str | Iterable[str]
_MOST_NAMED = 5


class Outputs:
    """The files that a `command` will write, by their `names` under `folder`, as in "a/b.html".

    Make it before the work: it changes nothing, and raises InputError if a file is in the way.
    Only the command's own unedited files are replaced, unless `force`; its `inputs` never are.
    """

    def __init__(
        self,
        command: str,
        folder: Path,
        names: Iterable[str],
        *,
        force: bool = False,
        inputs: Iterable[Path] = (),
    ) -> None:
        self.folder, self._command, self._force = folder, command, force
        self._inputs = [path for path in inputs if path.is_file()]
        record = folder / RECORD
        self._lines = set(record.read_bytes().splitlines()) if record.is_file() else set()
        self._require_free(names)

    def write(self, contents: Mapping[str, Content]) -> None:
        """No file is replaced until all are written, so a failure leaves the old set whole."""
        self._require_free(contents)  # a file may have been edited during the work
        drafts: dict[Path, Path] = {}
        lines = []
        try:
            for name, content in contents.items():
                path = self.folder / name
                if _is_stream(path):
                    _save(path, content)
                    continue
                path = path.resolve()
                drafts[path] = _draft_for(path)
                with _naming(self.folder / name):
                    lines.append(self._line(name, _save(drafts[path], content)))
            self._record(lines)
            for path, draft in drafts.items():
                if path.exists():
                    shutil.copymode(path, draft)
                draft.replace(path)
        finally:
            for draft in drafts.values():
                draft.unlink(missing_ok=True)

    def remove_stale(self, names: Iterable[str]) -> list[str]:
        """Of these files, which this run did not write, remove the command's own unedited ones.
        Returns what to tell the user about all that were there."""
        paths = {name: self.folder / name for name in names if (self.folder / name).is_file()}
        removed = [path for name, path in paths.items() if self._is_own(name)]
        for path in removed:
            path.unlink()
        left = [path for path in paths.values() if path.exists() and not self._is_input(path)]
        notes = [f"Removed what an earlier run wrote and this one did not: {_some(removed)}."]
        notes += [f"Not from this run, and may be out of date: {_some(left)}."]
        return [note for note, which in zip(notes, (removed, left), strict=True) if which]

    def _require_free(self, names: Iterable[str]) -> None:
        in_the_way = []
        for name in names:
            path = self.folder / name
            _require_place(path)
            if self._is_input(path):
                raise InputError(f"{path} is an input, and would be written over; write elsewhere")
            if path.is_file() and path.stat().st_size and not (self._force or self._is_own(name)):
                in_the_way.append(path)
        if in_the_way:
            it = "it" if len(in_the_way) == 1 else "them"
            raise InputError(
                f"{_some(in_the_way)} would be lost: `refpca {self._command}` did not write {it}, "
                f"or someone has edited {it} since. Move {it}, or add --force to replace {it}"
            )

    def _is_input(self, path: Path) -> bool:
        return path.exists() and any(map(path.samefile, self._inputs))

    def _is_own(self, name: str) -> bool:
        digest = hashlib.sha256()
        with (self.folder / name).open("rb") as file:
            while block := file.read(2**20):
                digest.update(block)
        return self._line(name, digest.hexdigest()) in self._lines

    def _line(self, name: str, digest: str) -> bytes:
        return json.dumps([self._command, name, digest]).encode()

    def _record(self, lines: list[bytes]) -> None:
        """Before the files are replaced, so that a kill leaves none that looks edited."""
        if new := [line for line in lines if line not in self._lines]:
            with _naming(self.folder / RECORD), (self.folder / RECORD).open("ab") as record:
                # The newline comes first, in case a full disk cut the last line short.
                record.write(b"".join(b"\n" + line for line in new))
            self._lines.update(new)


def write_whole(path: Path, content: Content) -> None:
    """For refpca's hidden files, which nobody edits. A kill leaves the old file or the new."""
    draft = _draft_for(path)
    try:
        with _naming(path):
            _save(draft, content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _is_stream(path: Path) -> bool:
    """A pipe, or a device such as /dev/null, holds nothing to lose and must not be replaced."""
    return path.is_fifo() or path.is_char_device()


def _require_place(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder, where a file is to be written")
    above = next(folder for folder in path.absolute().parents if folder.exists())
    if not above.is_dir():
        raise InputError(f"{above} is a file, where a folder is needed")
    if not (_is_stream(path) or os.access(above, os.W_OK)):
        raise InputError(f"there is no permission to write in {above}")


def _draft_for(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".refpca-{uuid.uuid4().hex}.part")


def _save(path: Path, content: Content) -> str:
    """Returns the digest of what was written."""
    digest = hashlib.sha256()
    pieces: Iterable[bytes | str] = [content] if isinstance(content, (bytes, str)) else content
    with path.open("wb") as file:
        for piece in pieces:
            data = piece if isinstance(piece, bytes) else piece.encode(errors="replace")
            digest.update(data)
            file.write(data)
    return digest.hexdigest()


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """A full disk's error names no file, and a draft's name means nothing to the user."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def _some(paths: list[Path]) -> str:
    more = f" and {len(paths) - _MOST_NAMED} more" if paths[_MOST_NAMED:] else ""
    return ", ".join(map(str, paths[:_MOST_NAMED])) + more
