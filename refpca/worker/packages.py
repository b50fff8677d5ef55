"""Where the installed packages are. Not all of `sys.path`, which may hold the class's work."""

import csv
import sys
from pathlib import Path

_OWN_FOLDERS = ("site-packages", "dist-packages")


def package_paths() -> list[Path]:
    """The folders and files that a submission must be able to read in order to import."""
    paths = [Path(prefix, sys.platlibdir) for prefix in (sys.base_prefix, sys.prefix)]
    paths += [Path(entry) for entry in sys.path if entry.endswith(_OWN_FOLDERS)]
    paths += [path for folder in target_folders() for path in _installed_in(folder)]
    return [path for path in dict.fromkeys(paths) if path.exists()]


def target_folders() -> list[Path]:
    """Those that `pip install --target` has filled. They may hold other things too."""
    others = (Path(entry) for entry in sys.path if not entry.endswith(_OWN_FOLDERS))
    return [folder for folder in others if any(folder.glob("*.dist-info"))]


def _installed_in(folder: Path) -> list[Path]:
    """The top-level entries that its packages' records list."""
    names: set[str] = set()
    for record in folder.glob("*.dist-info/RECORD"):
        rows = csv.reader(record.read_text(encoding="utf-8").splitlines())
        names |= {row[0].partition("/")[0] for row in rows if row}
    return [folder / name for name in sorted(names - {"", ".", ".."})]
