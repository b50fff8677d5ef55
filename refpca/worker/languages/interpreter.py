"""What the worker needs to know of an interpreter."""

import errno
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

_OWN_FOLDER = re.compile(r"((\b[A-Z]:)?[/\\]\S+)?[/\\]refpca-\w+[/\\]")


@dataclass(frozen=True)
class Installation:
    """`command` runs the driver, and `readable` are what it reads besides system libraries."""

    command: tuple[str, ...]
    environment: Mapping[str, str]
    readable: tuple[Path, ...]


@dataclass(frozen=True)
class Failure:
    """An interpreter's error.

    Attributes:
        line, file: The text of the submission's line, and of its whole file.
        given: The dimensions of the call's one array, and the values of its single numbers.
        shapes: Those of the submission's variables, if the interpreter can tell.
    """

    message: str
    identifier: str
    line: str
    file: str
    given: frozenset[float] = frozenset()
    shapes: tuple[tuple[float, ...], ...] = ()

    def follows_the_data(self, text: str) -> bool:
        """Whether each size in this text and of a variable comes from the call. Any other size
        suggests code that is written for other data, such as `repmat(mu, 150, 1)`."""
        written = map(float, re.findall(r"(?:(?<![\w.])|(?<=\dx))\d+", text))
        sizes = {*written, *(size for shape in self.shapes for size in shape)}
        return sizes <= {0, 1, 2, *self.given}


@dataclass(frozen=True)
class Interpreter:
    """
    Attributes:
        program: The command on the PATH that shows it to be installed.
        driver: The files, by name, of the program that answers the worker.
        classify: The Python exception that tells the judge what kind of error it is. One that
            no other input would avoid is marked with `as_slip`.
    """

    name: str
    program: str
    driver: Mapping[str, str]
    installation: Callable[[Path], Installation]
    classify: Callable[[Failure], BaseException]


def first_line(message: str) -> str:
    """Without the scratch folder's name, which differs from run to run."""
    return _OWN_FOLDER.sub("", message.strip().partition("\n")[0])


def syntax_error(detail: str) -> BaseException:
    """A NameError, as in Python, where a function that cannot be parsed is never defined."""
    return NameError(f"syntax error: {detail}".removesuffix(": syntax error"))


def from_the_system(message: str) -> BaseException | None:
    """The sandbox's refusals, which every interpreter words as the C library does."""
    if any(os.strerror(each) in message for each in (errno.EACCES, errno.EPERM)):
        return PermissionError(message)
    return None
