"""The folder in which a subject's process may write, and the limit on what it holds."""

import os
from tempfile import TemporaryDirectory

_MAX_BYTES, _MAX_FILES = 128 * 2**20, 1000


class ScratchFull(Exception):
    pass


def new_scratch() -> "TemporaryDirectory[str]":
    return TemporaryDirectory(prefix="refpca-", ignore_cleanup_errors=True)


def check_scratch(root: str) -> None:
    """Raise ScratchFull if the folder holds too many bytes or files."""
    folders, size, count = [root], 0, 0
    for folder in folders:
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    size, count = size + entry.stat(follow_symlinks=False).st_size, count + 1
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    if size > _MAX_BYTES or count > _MAX_FILES:
                        raise ScratchFull
        except FileNotFoundError:
            continue
        except OSError:  # a folder that cannot be measured could hold anything
            raise ScratchFull from None
