"""Let a program read the files in its folder, and leave that folder as it was."""

import builtins
import io
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR


def leaving_files_alone(folder: str) -> Callable[[], None]:
    """Work in the folder from now on. What is written to a file that is there already is thrown
    away, and the returned function removes the files that are new."""
    root, made = Path(folder).resolve(), list[Path]()
    os.chdir(root)

    def existed(name: Any) -> bool:
        """Whether it was there before. If it is new, it is noted."""
        if not isinstance(name, (str, bytes, os.PathLike)):
            return False
        path = Path(os.fsdecode(name)).resolve()
        if not path.is_relative_to(root) or any(map(path.is_relative_to, made)):
            return False
        made.extend([] if path.exists() else [path])
        return path.exists()

    def guard(event: str, arguments: tuple[Any, ...]) -> None:
        writes = event == "open" and arguments[2] & _WRITING
        changes = event in ("os.remove", "os.rename", "os.rmdir", "os.truncate", "shutil.rmtree")
        for name in arguments[: 1 + (event == "os.rename")] if writes or changes else ():
            if existed(name):
                raise PermissionError(f"refpca does not let the solution change {name}")
        if event == "os.mkdir":
            existed(arguments[0])

    def opening(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
        discarded = set(mode) & set("wa") and existed(file)
        return real_open(os.devnull if discarded else file, mode, *arguments, **options)

    def tidy() -> None:
        for path in made:
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                with suppress(OSError):  # Windows keeps a file that is still open
                    path.unlink()

    real_open = builtins.open
    vars(builtins)["open"] = vars(io)["open"] = opening
    sys.dont_write_bytecode = True
    sys.addaudithook(guard)
    return tidy
