"""What must hold of this machine before any submission runs."""

import stat
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from refpca.core.errors import InputError
from refpca.engine.launch import Launcher
from refpca.grading.self_test import failure_of_right_pca

_NO_ISOLATION = "--no-isolation (in Python, isolation=False)"


def require_confinement(launcher: Launcher, paths: Sequence[Path]) -> None:
    """Raise InputError if one student's code could reach the others' work, which is in `paths`."""
    if not launcher.isolate or launcher.isolation.files:
        return
    if not launcher.isolation.other_user:
        raise InputError(
            "a submission's file access cannot be confined here, so one could read or change your "
            "files and the other students' work. Nothing was run. Grade the class on Linux 5.13 or "
            f"later with Landlock enabled, or accept that risk with {_NO_ISOLATION}"
        )
    for path in filter(_is_open_to_all, paths):
        raise InputError(
            f"without Landlock a submission can read whatever any user may, and any user may read "
            f"{path}. Nothing was run. Make it private with `chmod go-rwx`, or accept that risk "
            f"with {_NO_ISOLATION}"
        )


def require_right_pca_passes(launcher: Launcher, memory_mb: int) -> None:
    """Raise InputError unless a right PCA gives its answer in the submissions' sandbox.

    The other libraries take a second to import, so each is tried when a submission crashes with it.
    """
    if failure := failure_of_right_pca("numpy", partial(launcher.start, memory_mb=memory_mb)):
        sandbox = f" To see whether the sandbox is the cause, try {_NO_ISOLATION}."
        raise InputError(
            f"a PCA that is known to be right fails on this machine ({failure}), so nothing was "
            f"graded. Check the installation of numpy, and limits.memory_mb, which is {memory_mb}."
            + sandbox
            * launcher.isolate
        )


def _is_open_to_all(path: Path) -> bool:
    path = path.resolve()
    reachable = all(folder.stat().st_mode & stat.S_IXOTH for folder in path.parents)
    return reachable and bool(path.stat().st_mode & (stat.S_IROTH | stat.S_IXOTH))
