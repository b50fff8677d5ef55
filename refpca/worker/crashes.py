"""What went wrong, and on which of the submission's own lines."""

import dis
import re
import traceback
from types import FrameType
from typing import Any

#: Begins the file name of all compiled code that came from the submission.
OWN_CODE = "<submission>"
_MAX_MESSAGE = 400
_BENEATH = ("builtins", "numpy", "scipy")
_SLIP_MARK = "refpca_slip"


class Unanswerable(BaseException):
    """The worker can no longer answer. It sends an empty reply, and the judge ends the process."""


def describe(error: BaseException) -> dict[str, Any]:
    if isinstance(error, Unanswerable):
        raise error
    frames = own_frames(error)
    try:
        message = str(error)[:_MAX_MESSAGE]
    except BaseException:
        message = ""
    return {
        "kind": type(error).__name__,
        "message": message,
        "code": frames[-1][0].f_code.co_filename if frames else None,
        "line": frames[-1][1] if frames else None,
        "deliberate": bool(message) and _is_deliberate(error),
        "slip": _SLIP_MARK in vars(error) or _is_python_slip(error, message),
    }


def as_slip(error: BaseException) -> BaseException:
    """Mark another language's error as a slip in the code, which no other input would avoid."""
    vars(error)[_SLIP_MARK] = True
    return error


def _is_python_slip(error: BaseException, message: str) -> bool:
    mismatched = type(error) is ValueError and re.search("broadcast|align|mismatch", message)
    misspelt = message.startswith("module 'numpy") and "\n" not in message
    forgot_to_return = "unpack non-iterable NoneType" in message
    return bool(mismatched or misspelt or forgot_to_return)


def _is_deliberate(error: BaseException) -> bool:
    """Whether the subject chose to raise it, rather than ran into one of Python's or numpy's."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if type(error).__module__.partition(".")[0] not in _BENEATH:
        return True
    return (
        last is not None
        and last.tb_frame.f_code.co_code[last.tb_lasti] == dis.opmap["RAISE_VARARGS"]
        and str(last.tb_frame.f_globals.get("__name__")).partition(".")[0] not in _BENEATH
    )


def own_frames(error: BaseException) -> list[tuple[FrameType, int]]:
    frames = traceback.walk_tb(error.__traceback__)
    return [(frame, line) for frame, line in frames if is_own(frame)]


def is_own(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith(OWN_CODE)
