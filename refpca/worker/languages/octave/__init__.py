"""Octave: how to start it, and what its errors mean."""

import os
import re
import subprocess
from pathlib import Path

from refpca.worker.crashes import as_slip
from refpca.worker.languages.interpreter import (
    Failure,
    Installation,
    Interpreter,
    first_line,
    from_the_system,
    syntax_error,
)

_DRIVER = "refpca_driver.m"
_OPTIONS = ("--norc", "--no-history", "--no-line-editing", "--no-window-system", "--quiet")
_UNREADABLE = r"unable to (find|open) file|could not open|invalid stream|does not exist"
_MISMATCHED = r"nonconformant|dimensions? mismatch|out of bound|subscripts must|can't reshape"
_FORGOT_A_RESULT = r"called with too many outputs|undefined in return list|right hand side\.\.\."


def _installation(program: Path) -> Installation:
    """Adding the optimizers to the path is a third of Octave's start, so the driver adds them
    only for a submission that names one."""
    asking = [str(program), *_OPTIONS, "--eval", "puts(path)"]
    path = subprocess.run(asking, stdin=subprocess.DEVNULL, capture_output=True, check=False).stdout
    folders = [each for each in os.fsdecode(path).split(os.pathsep) if each not in ("", ".")]
    optimizers = next((each for each in folders if Path(each).name == "optimization"), "")
    others = os.pathsep.join(each for each in folders if each != optimizers)
    own_path = ("--no-init-path", "--path", others) if optimizers else ()
    home = program.parents[1]
    return Installation(
        (str(program), *_OPTIONS, *own_path, _DRIVER),
        {"LC_ALL": "C.UTF-8", "REFPCA_OPTIMIZERS": optimizers},
        (home / "share/octave", home / "lib"),
    )


def _classify(failure: Failure) -> BaseException:
    message, line = re.sub(r"refpca_cell\d+>", "", first_line(failure.message)), failure.line
    message = message.replace("either integers 1 to (2^63)-1", "positive integers")
    if failure.identifier == "refpca:unread":
        return ImportError("refpca could not take the functions out of this file")
    if message.startswith("parse error"):
        return syntax_error((failure.message.split("\n\n")[1:] or [message])[0].strip())
    if undefined := re.match(r"'(\w+)' undefined", message):
        return _undefined(undefined[1], failure)
    if refusal := from_the_system(message):
        return refusal
    if re.match(r"(system|popen2?|unix|dos): ", message):
        return PermissionError(message)
    if re.search(_UNREADABLE, message):
        return FileNotFoundError(message)
    if failure.identifier == "Octave:out-of-memory" or message.startswith("out of memory"):
        return MemoryError(message)
    if re.match(r"package \S+ is not installed", message):
        return ModuleNotFoundError(message)
    if _may_be_an_option_of_matlab(message, line):
        return ModuleNotFoundError(f"Octave refuses a call that MATLAB may accept ({message})")
    if message.startswith("max_recursion_depth"):
        return RecursionError(message)
    error = IndexError(message) if "index" in failure.identifier else ValueError(message)
    mismatched = re.search(_MISMATCHED, message) and failure.follows_the_data(f"{message} {line}")
    return as_slip(error) if mismatched or re.search(_FORGOT_A_RESULT, message) else error


def _undefined(name: str, failure: Failure) -> BaseException:
    results = r"(?m)^[ \t]*function\b[^=(\n]*="
    code = re.sub(r"(?m)^[ \t]*[%#].*", "", failure.file)
    is_variable = re.search(
        rf"^\s*function\b.*\b{name}\b|\b{name}\s*(\([^=\n]*\))?\s*=(?!=)|\b{name}\b[\w ,~]*\]\s*=",
        re.sub(results, "function ", code),
        re.MULTILINE,
    )
    if is_variable:
        return UnboundLocalError(f"'{name}' undefined")
    if any(re.search(rf"\b{name}\b", each) for each in re.findall(results, code)):
        return NameError(f"the result '{name}' is never set")
    is_called = re.search(rf"\b{name}\s*(\(|\.[a-z])|^\s*{name}\b|[@'\"]{name}\b", failure.line)
    if is_called or name not in failure.line:
        return ModuleNotFoundError(f"Octave has no function {name}, and it was not handed in")
    return NameError(f"'{name}' undefined")


def _may_be_an_option_of_matlab(message: str, line: str) -> bool:
    """As in `sortrows(A, 'descend')`, or `mean(A, 'all')`, whose word Octave takes for numbers."""
    if re.search(r"\b(error|assert)\s*\(", line):
        return False
    has_word = re.search(r"""[,(]\s*(['"])[A-Za-z]\w*\1\s*[,)]""", line)
    return bool(
        has_word or re.search(r"Invalid call to|not (yet )?(implemented|supported)", message)
    )


OCTAVE = Interpreter(
    "Octave",
    "octave-cli",
    {_DRIVER: Path(__file__).with_name("driver.m").read_text(encoding="utf-8")},
    _installation,
    _classify,
)
