"""What a stand-in does: pass its arguments on, and give back the results or raise the error."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

import numpy as np

from refpca.worker import calls, ready_made
from refpca.worker.crashes import OWN_CODE, Unanswerable
from refpca.worker.languages.channel import channel_to
from refpca.worker.languages.interpreter import Failure
from refpca.worker.languages.known import INTERPRETERS


class Functions:
    """A submission's functions. `texts` are its files, and `setup` is for the driver to load."""

    def __init__(self, language: str, texts: Sequence[str], setup: Mapping[str, Any]) -> None:
        self._language, self._texts = language, texts
        self._channel = channel_to(language)
        self._channel.ask(setup, tuple(texts))
        #: For each function, whether it takes a column where a row was expected, or the reverse.
        self._turned: dict[tuple[int, str], bool] = {}

    def call(
        self,
        cell: int,
        name: str,
        results: int,
        arguments: Mapping[str, Any],
        defaults: Mapping[str, Any],
        vectors: Mapping[str, str],
    ) -> Any:
        """An argument that is None is left out. Where a language has no plain vectors, `vectors`
        says for each parameter whether it is likelier to be a "row" or a "column"."""
        passed = _passed(arguments, defaults)
        flat = [key for key in vectors if getattr(passed.get(key), "ndim", 0) == 1]
        known = self._turned.get((cell, name))
        failures = []
        for turned in [False, True] if flat and known is None else [bool(known)]:
            shapes = {
                key: (1, -1) if (vectors[key] == "row") != turned else (-1, 1) for key in flat
            }
            shaped = passed | {key: passed[key].reshape(shape) for key, shape in shapes.items()}
            reply = self._ask(cell, name, results, {key: shaped.get(key) for key in arguments})
            if "message" not in reply:
                if flat:
                    self._turned[cell, name] = turned
                values = [*reply["values"], *[None] * results][:results]
                return tuple(values) if results > 1 else next(iter(values), None)
            failures.append(reply)
        return self._raise(failures[0], passed)

    def _ask(self, cell: int, name: str, results: int, arguments: Mapping[str, Any]) -> Any:
        # In few values, since a driver takes about as long over each as over a small product.
        head = np.array([cell, results, calls.is_recording()])
        reply = self._channel.ask(head, name, "\n".join(arguments), *arguments.values())
        if not _is_reply(reply):
            raise Unanswerable
        used = (f"{self._language}.{each}" for each in reply["used"])
        ready_made.ran.update(
            each for each in used if calls.is_recording() or ready_made.is_ready_made(each)
        )
        return reply

    def _raise(self, reply: Mapping[str, Any], passed: Mapping[str, Any]) -> NoReturn:
        """Raise the reply's error, with the submission's file and line in its traceback."""
        cell, line = int(reply["cell"].item()), int(reply["line"].item())
        file = self._texts[cell] if line > 0 and 0 <= cell < len(self._texts) else ""
        text = "".join(file.split("\n")[line - 1 : line])
        shapes = tuple(tuple(np.ravel(each).tolist()) for each in reply.get("shapes", ()))
        failure = Failure(reply["message"], reply["identifier"], text, file, _sizes(passed), shapes)
        error = INTERPRETERS[self._language].classify(failure)
        if text:
            exec(compile("\n" * (line - 1) + "raise e", f"{OWN_CODE}{cell}", "exec"), {"e": error})
        raise error


def _is_reply(reply: Any) -> bool:
    """The submission's own code can write to the interpreter's pipe."""
    match reply:
        case {"message": str(), "identifier": str(), "cell": cell, "line": line, "used": tuple()}:
            shapes = reply.get("shapes", ())
            is_placed = all(_is_real(n) and not n.ndim and np.isfinite(n) for n in (cell, line))
            return is_placed and isinstance(shapes, tuple) and all(map(_is_real, shapes))
        case {"values": tuple(), "used": tuple()}:
            return "message" not in reply
    return False


def _is_real(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind == "f"


def _passed(arguments: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """Without a default that follows an omitted argument, for which Octave would get `[]`."""
    passed: dict[str, Any] = {}
    for place, (key, value) in enumerate(arguments.items()):
        is_default = np.isscalar(value) and value == defaults.get(key)
        if value is not None and not (is_default and len(passed) < place):
            passed[key] = _numbers(value)
    return passed


def _sizes(passed: Mapping[str, Any]) -> frozenset[float]:
    arrays = [each for each in passed.values() if hasattr(each, "shape")]
    if sum(bool(each.shape) for each in arrays) > 1:  # refpca may have misread the second one
        return frozenset()
    return frozenset(size for each in arrays for size in each.shape or [each.item()])


def _numbers(value: Any) -> Any:
    is_plain = isinstance(value, (str, tuple, Mapping)) or hasattr(value, "columns")
    return value if is_plain else np.asarray(value)


_loaded: dict[str, Functions] = {}


def load(language: str, texts: Sequence[str], setup: Mapping[str, Any]) -> None:
    """A process has one submission, however often its stand-ins are loaded."""
    if language not in _loaded:
        _loaded[language] = Functions(language, texts, setup)


def of(language: str) -> Functions:
    return _loaded[language]
