"""The code of a model solution or a starter: a file, a notebook or a folder."""

from pathlib import Path

from refpca.core.errors import InputError
from refpca.languages.known import KINDS_OF_FILE, SUFFIXES


def code_files(path: Path) -> dict[str, bytes]:
    """Of a folder, only the top level: the class's work may lie further down."""
    if not path.exists():
        raise InputError(f"there is no file or folder {path}")
    paths = sorted(path.iterdir()) if path.is_dir() else [path]
    files = {p.name: p.read_bytes() for p in paths if p.suffix.lower() in SUFFIXES and p.is_file()}
    if not files:
        raise InputError(f"{path} is not a {KINDS_OF_FILE} file, or a folder of those")
    return files
