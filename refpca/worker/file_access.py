"""The files that a subject's process may use, enforced by Landlock."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from refpca.worker.languages.interpreter import Installation
from refpca.worker.packages import target_folders

_SYSTEM_FILES = (
    "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share", "/etc/ld.so.cache",
    "/etc/localtime", "/etc/fonts", "/dev/urandom", "/proc/self", "/proc/cpuinfo", "/proc/meminfo",
    "/sys/devices/system/cpu",
)  # fmt: skip
# Readable in a checkout too, so that a grade does not depend on how refpca was installed.
_REFPCA = Path(__file__).parents[1]


class FileAccess:
    """The paths are looked up once, in the fork server. Raises when Landlock is not available."""

    def __init__(self, libraries: Sequence[Path]) -> None:
        from landlock import FSAccess, Ruleset

        self._rights, self._ruleset, self._all = FSAccess, Ruleset, FSAccess.all()
        self._common = self._readable(map(Path, _SYSTEM_FILES))
        self._common[os.devnull] = FSAccess.READ_FILE | FSAccess.WRITE_FILE
        # An import lists the folder that it searches.
        listed = dict.fromkeys(map(str, target_folders()), FSAccess.READ_DIR)
        self._for_python = listed | self._readable([*libraries, _REFPCA])
        # The kernel runs the dynamic loader to start any program. It is mapped into this one too.
        mapped = Path("/proc/self/maps").read_text()
        self._loaders = set(re.findall(r"(?m)/\S*/ld-[^/\s]*$", mapped))

    def confine(self, scratch: Path | None, interpreter: Installation | None) -> None:
        """From now on this process can write only in `scratch`."""
        own = self._for_python
        if interpreter:
            runnable = self._rights.READ_FILE | self._rights.EXECUTE
            programs = dict.fromkeys([interpreter.command[0], *self._loaders], runnable)
            own = self._readable(interpreter.readable) | programs
        rules = self._ruleset(self._all)
        for path, rights in (*own.items(), *self._common.items()):
            rules.allow(path, rules=rights)
        if scratch:
            rules.allow(scratch)
        rules.apply()

    def _readable(self, paths: Iterable[Path]) -> dict[str, int]:
        file, folder = self._rights.READ_FILE, self._rights.READ_FILE | self._rights.READ_DIR
        return {str(path): folder if path.is_dir() else file for path in paths if path.exists()}
