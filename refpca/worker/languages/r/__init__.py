"""R: how to start it, and what its errors mean."""

import os
import re
import subprocess
import sys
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

_DRIVER, _START = "refpca_driver.R", "refpca_start.R"
_OPTIONS = ("--vanilla", "--no-echo", f"--file={_START}")
_SETTINGS = {
    "R_DEFAULT_PACKAGES": "NULL",  # the driver attaches them, as one of them runs a program
    "R_ENABLE_JIT": "0",  # compiling a function takes longer than all of its calls on small data
    "LANGUAGE": "en",
    "TZ": "UTC",
}
# A function where a value belongs, or the reverse. refpca passes no functions.
_MISUSED_FUNCTION = (
    r"type '(closure|builtin)'|possible only for atomic and list|apply non-function"
    r"|^unused arguments? \("
)


def _installation(program: Path) -> Installation:
    if sys.platform == "win32":
        terminal = next(program.parent.glob("**/Rterm.exe"), program)
        return Installation((str(terminal), *_OPTIONS), _SETTINGS, ())
    # The command R is a shell script, which the sandbox could not run. So ask what it sets.
    asked = subprocess.run([program, "CMD", "env"], capture_output=True, text=True, check=True)
    known = dict(re.findall(r"(?m)^(R_HOME|R_ARCH|R_\w+_DIR|LD_LIBRARY_PATH)=(.*)$", asked.stdout))
    home = Path(known["R_HOME"])
    binary = home / f"bin/exec{known.get('R_ARCH', '')}/R"
    settings = Path(os.path.realpath(home / "etc/Renviron"))
    return Installation(
        (str(binary), "--no-readline", *_OPTIONS),
        known | _SETTINGS | {"LC_ALL": "C.UTF-8"},
        (home, home.parent, settings),
    )


def _classify(failure: Failure) -> BaseException:
    message = first_line(failure.message)
    if failure.identifier == "syntax":
        return syntax_error(message)
    if failure.identifier == "missing":
        return ModuleNotFoundError(message)
    if refusal := from_the_system(message):
        return refusal
    if unknown := re.match(r'could not find function "(.*)"', message):
        return ModuleNotFoundError(f"R has no function {unknown[1]}, and it was not handed in")
    if re.match(r"there is no package called|package or namespace load failed", message):
        return ModuleNotFoundError(message)
    if re.search("not a defined class|undefined class|inherited method", message):
        return ModuleNotFoundError(f"refpca could not define the script's classes ({message})")
    if re.match(r"cannot open", message):
        return FileNotFoundError(message)
    if re.match(r"cannot allocate|vector memory", message):
        return MemoryError(message)
    if unknown := re.search(r"object '(.*)' not found", message):
        # One that is set somewhere may be set when the function is called in another way.
        name = rf"(?<![\w.]){re.escape(unknown[1])}(?![\w.])"
        is_set = re.search(rf"{name}\s*(<<?-|=(?!=))|->\s*{name}", failure.file)
        return UnboundLocalError(message) if is_set else NameError(message)
    if re.search(r"infinite recursion|stack (usage|overflow)", message):
        return RecursionError(message)
    error = IndexError(message) if "subscript" in message else ValueError(message)
    return as_slip(error) if _is_slip(message, failure) else error


def _is_slip(message: str, failure: Failure) -> bool:
    if re.search(_MISUSED_FUNCTION, message):
        return True
    # One that has come as far as a square matrix has understood its data.
    has_square = any(len(shape) == 2 and shape[0] == shape[1] > 2 for shape in failure.shapes)
    names_a_column = re.search(r"""\[[^]]*['"]""", failure.line)
    suspect = "non-conformable" in message or (has_square and not names_a_column)
    return suspect and failure.follows_the_data(failure.line)


R = Interpreter(
    "R",
    "R",
    {
        _DRIVER: Path(__file__).with_name("driver.R").read_text(encoding="utf-8"),
        # Given the driver as its --file, R would parse each function again after every line.
        _START: f"eval(parse('{_DRIVER}'), new.env(parent = baseenv()))\n",
    },
    _installation,
    _classify,
)
