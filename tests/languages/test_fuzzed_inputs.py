"""Any code is sketched, and any reply is read or refused. None of this needs an interpreter."""

import io
import re
import traceback
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given

from refpca import InputError
from refpca.languages.known import program_of
from refpca.reader.entries import Source
from refpca.worker.crashes import Unanswerable
from refpca.worker.languages import channel, messages
from refpca.worker.languages.functions import Functions
from tests.fuzzing import RANDOMS, TEXTS, spoiled_bytes, spoiled_tree
from tests.languages.support import SUBMISSIONS

SOURCES = sorted(p for p in SUBMISSIONS.rglob("*") if p.suffix in (".m", ".R", ".Rmd"))
PIECES = [
    *"()[]{}'\"`%#\n,;=.~@\\$:-+*^!<>|&", *TEXTS[:-2], "function", "end", "if", "else", "for",
    "switch", "case", "do", "until", "try", "catch", "arguments", "varargin", "nargin < 2", "<-",
    "->", "...", "%{\n", "%}\n", "```{r}\n", "```\n", "1e999", "0x1F", "007", "9" * 5000, "٣", "é",
    "None", "lambda", "__debug__", "np", "return", "list(", "size(", "missing(k)", "X", "pca",
]  # fmt: skip


def fuzz_code(rng):
    path = rng.choice(SOURCES)
    words = re.findall(r"\w+|\W", path.read_text())
    for _ in range(rng.choice([1, 1, 2, 4, 20])):
        at, start = rng.randint(0, len(words)), rng.randint(0, len(words))
        new = rng.choice([[], [rng.choice(PIECES)], [rng.choice(PIECES)], words[start : start + 9]])
        words[at : at + rng.choice([0, 0, 1, 1, 9])] = new * rng.choice([1] * 8 + [3, 400])
    code = "".join(words).encode(errors="replace")
    sketch(path.name, spoiled_bytes(rng, code) if rng.randint(0, 9) == 0 else code)


def sketch(name, code):
    with suppress(InputError):
        program = program_of({name: code})
        assert all(each.code and each.text and each.place for each in program.statements)
        assert program.script_place != ""
        assert all(each.name for each in Source(program, None).functions)


REPLIES = [
    {"values": [np.eye(2), {"a": np.ones(3)}], "used": ["svd"]},
    {"message": "'x' undefined", "identifier": "", "cell": 0.0, "line": 2.0, "used": []},
    {"message": "non-conformable", "identifier": "", "cell": 0.0, "line": 1.0, "used": [],
     "shapes": [np.array([3.0, 3.0])]},
]  # fmt: skip
VALUES = [None, "", "(", "parse error", "object '(' not found", -1.0, 0.5, 1e18, np.inf, np.nan, 1j]


class Scripted(channel.Channel):
    def __init__(self, reply):
        self._replies = iter([messages.encode(0), reply])

    def _exchange(self, message):
        try:
            return messages.read(io.BytesIO(next(self._replies)))
        except EOFError:
            raise ValueError from None


def with_tuples(tree):
    if isinstance(tree, dict):
        return {key: with_tuples(value) for key, value in tree.items()}
    return tuple(map(with_tuples, tree)) if isinstance(tree, list) else tree


def fuzz_reply(rng):
    tree = rng.choice(REPLIES)
    if rng.randint(0, 1):
        reply = messages.encode(with_tuples(spoiled_tree(rng, tree, [*VALUES, [], {}])))
    else:
        numbers = np.frombuffer(messages.encode(with_tuples(tree))).copy()
        numbers[rng.randrange(len(numbers))] = rng.choice([*range(9), 40, *VALUES[5:-1]])
        reply = numbers.tobytes() if rng.randint(0, 3) else spoiled_bytes(rng, numbers.tobytes())
    language = rng.choice(["Octave", "R"])
    with pytest.MonkeyPatch.context() as patch, np.errstate(all="ignore"):
        patch.setitem(channel._open, language, Scripted(reply))
        functions = Functions(language, ["function y = f(X)\ny = x;"], {})
        with suppress(Unanswerable):
            assert error_of(functions) in (None, "its own")


def error_of(functions):
    try:
        functions.call(0, "f", 2, {"X": np.eye(3)}, {}, {})
    except Exception as error:
        # Only the error that the reply describes may come out, by a raise statement.
        last = traceback.extract_tb(error.__traceback__)[-1]
        return "its own" if last.line == "raise error" or last.name == "<module>" else error
    return None


@pytest.mark.parametrize("fuzz", [fuzz_code, fuzz_reply])
@given(rng=RANDOMS)
def test_spoiled_input_is_read_or_is_refused(fuzz, rng):
    fuzz(rng)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("deep.m", "function f(x)\nif x\n" + "elseif x\n" * 400 + "end"),
        ("many.m", "function f\n" * 600),
        ("again.R", "f <- function(x) {" + "if (x) { y <- (;\n" * 100),
    ],
    ids=["deep", "many", "again"],
)
def test_code_past_a_limit_is_for_review(grade, name, code):
    result = grade({name: code})
    assert (result.verdict, "too deep a nesting" in result.reason) == ("review", True)
