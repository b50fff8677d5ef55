"""What the worker needs to know of an interpreter."""

import errno
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

_OWN_FOLDER = re.compile(r"(/\S+)?/refpca-\w+/")


@dataclass(frozen=True)
class Installation:
    """`command` runs the driver, and `readable` are what it reads besides system libraries."""

    command: tuple[str, ...]
    environment: Mapping[str, str]
    readable: tuple[Path, ...]


@dataclass(frozen=True)
class Failure:
    """An interpreter's error, with the text of the submission's `line` and of its whole `file`."""

    message: str
    identifier: str
    line: str
    file: str


@dataclass(frozen=True)
class Interpreter:
    """
    Attributes:
        program: The command on the PATH that shows it to be installed.
        driver_file, driver: The name and the text of the program that answers the worker.
        classify: The Python exception that tells the judge what kind of error it is.
    """

    name: str
    program: str
    driver_file: str
    driver: str
    installation: Callable[[Path], Installation]
    classify: Callable[[Failure], BaseException]


def first_line(message: str) -> str:
    """Without the scratch folder's name, which differs from run to run."""
    return _OWN_FOLDER.sub("", message.strip().partition("\n")[0])


def syntax_error(detail: str) -> BaseException:
    """As in Python, where a function that cannot be parsed is never defined."""
    return NameError(f"syntax error: {detail}".removesuffix(": syntax error"))


def from_the_system(message: str) -> BaseException | None:
    """The sandbox's refusals, which every interpreter words as the C library does."""
    if any(os.strerror(each) in message for each in (errno.EACCES, errno.EPERM)):
        return PermissionError(message)
    return None
