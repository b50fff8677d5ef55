"""Whatever a submission's process sends, it is garbled or it is graded."""

import json
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings

from refpca.engine.process import LOST
from refpca.engine.replies import Crash, Evaluated, Garbled, Reply, decode
from refpca.engine.report import to_json
from refpca.grading.feedback.pages import student_page
from refpca.grading.feedback.terminal import as_text
from refpca.grading.judge import judge
from refpca.grading.rules import Rules
from refpca.spec.cases.case import case_of
from refpca.spec.cases.named import named_cases
from refpca.spec.laws.truth import truth_of
from refpca.spec.mistakes.diagnose import diagnose
from refpca.spec.mistakes.evidence import Observation
from refpca.spec.mistakes.textbook import Textbook
from refpca.worker import wire
from tests.fuzzing import NUMBERS, RANDOMS, TEXTS, spoiled_bytes, spoiled_tree
from tests.support import RIGHT, ROOT, pca_with

SUBMISSIONS = [*sorted(ROOT.glob("tests/submissions/*/*.py")), ROOT / "examples/right.py"]


def encoded(reply):
    def crash(f):
        return f and vars(f) | {"variables": list(f.variables.items())}

    values = [{"arrays": list(v.arrays.items()), "crash": crash(v.crash)} for v in reply.values]
    header = {"crash": crash(reply.crash), "values": values, "calls": sorted(reply.calls)}
    header |= {"crashes": list(map(crash, reply.crashes)), "changed": reply.input_changed}
    return wire.encode_reply(header)[wire.LENGTH.size :]


def fuzz_bytes(rng):
    arrays = {
        "a": np.ones((2, 3)),
        "b": np.ones(()),
        "c": np.ones(2, complex),
        "d": np.ones((0, 2)),
    }
    crash = Crash("ValueError", "no", "<submission>0", 3, arrays)
    payload = encoded(Reply(crash, (Evaluated(arrays, None),) * 2, (None, crash)))
    end = wire.LENGTH.size + wire.LENGTH.unpack_from(payload)[0]
    header = spoiled_tree(rng, json.loads(payload[wire.LENGTH.size : end]))
    payload = wire.framed(json.dumps(header).encode()) + payload[end:]
    with suppress(Garbled):
        reply = decode(spoiled_bytes(rng, payload) if rng.randint(0, 3) == 0 else payload)
        assert sum(a.nbytes for v in reply.values for a in v.arrays.values()) <= len(payload)


def _with_entry(array, value):
    array = array.astype(np.result_type(array, value))
    array.flat[:1] = value
    return array


ENTRIES = [np.nan, np.inf, -np.inf, 1.7e308, -1e200, 5e-324, 0.0, -1.0, 1.0, 2.5, 1e18, 1j]
SPOILERS = [
    *(lambda a, x=x: np.full(a.shape, x) for x in ENTRIES),
    *(lambda a, x=x: _with_entry(a, x) for x in ENTRIES),
    *(lambda a, x=x: a * x for x in (1e300, 1e155, 1e-170, 1e-320, -1, 1j)),
    *(lambda a, s=s: np.ones(s) for s in [(), 0, 1, (1, 1), (0, 0), (2, 2, 2), (300, 300), 9999]),
    np.transpose, np.ravel, np.round, lambda a: np.diag(a.ravel()[:50]),
    lambda a: a[None], lambda a: a[..., None],
    lambda a: np.atleast_1d(a)[:0], lambda a: np.atleast_1d(a)[..., :0],
    lambda a: np.atleast_1d(a)[1:], lambda a: np.atleast_1d(a)[..., 1:],
    lambda a: np.atleast_1d(a)[:1], lambda a: np.atleast_1d(a)[..., :1],
    lambda a: np.tile(a, 2), lambda a: np.tile(a.T, 2).T,
]  # fmt: skip
KINDS = ["ValueError", "NameError", "ModuleNotFoundError", "MemoryError", "TimeLimit", "NotRun", ""]


class Spoiling:
    """Stands in for `start`. One way of spoiling a reply is used on some of them."""

    def __init__(self, rng, launcher):
        self.rng, self.launcher = rng, launcher
        self.spared, self.rate = rng.choice([0, 0, 2, 5, 10, 20, 40]), rng.choice([1, 1, 0.5, 0.1])
        self.how, self.spoil = rng.randint(0, 11), rng.choice(SPOILERS)
        self.which, self.among = rng.randint(0, 3), rng.randint(1, 4)

    def __call__(self, libraries):
        process = self.launcher.start(libraries, memory_mb=1024)
        honest = process.requests

        def spoiled(reply):
            self.spared -= 1
            if self.spared >= 0 or self.rng.random() > self.rate:
                return reply
            try:
                return decode(encoded(self.reply(reply)))
            except Garbled:
                return Reply(Crash(LOST, "garbled"))

        process.requests = lambda *arguments: (spoiled(each) for each in honest(*arguments))
        return process

    def chosen(self, index):
        return (index + self.which) % self.among == 0

    def reply(self, reply):
        if self.how == 0:
            return self.rng.choice([Reply(self.crash()), Reply(), replace(reply, values=())])
        if self.how == 1:
            crashes = [self.crash() for _ in range(self.rng.choice([len(reply.crashes), 0, 99]))]
            return replace(reply, crashes=crashes, input_changed=True, calls=TEXTS)
        return replace(reply, values=[self.value(i, v) for i, v in enumerate(reply.values)])

    def value(self, index, value):
        if self.how == 2 and self.chosen(index):
            return Evaluated(
                self.rng.choice([{}, value.arrays]), self.rng.choice([None, self.crash()])
            )
        if self.how == 3:
            renamed = {self.rng.choice([p, p, *TEXTS]): a for p, a in value.arrays.items()}
            return replace(value, arrays=renamed | self.rng.choice([{}, value.arrays]))
        with np.errstate(all="ignore"):
            arrays = {
                path: np.asarray(self.spoil(array)) if self.chosen(index + i) else array
                for i, (path, array) in enumerate(value.arrays.items())
            }
        return replace(value, arrays=arrays)

    def crash(self):
        choice = self.rng.choice
        variables = {f"frame.{name}": choice(SPOILERS)(np.ones((3, 2))) for name in "XV"}
        message = choice([*TEXTS, "No module named 'x'", "name 'X' is not defined", "shapes (3,)"])
        code, line = choice([None, "<submission>0", "<submission>9", ""]), choice(NUMBERS[:10])
        return Crash(choice(KINDS), message, code, line, variables, choice([True, False]))


def fuzz_grade(rng, launcher, among=SUBMISSIONS):
    path, rules = rng.choice(among), Rules()
    result = judge(path.name, {path.name: path.read_bytes()}, rules, Spoiling(rng, launcher))
    assert result.verdict in as_text(result).lower()
    assert student_page(result, rules).encode()
    assert result.score is None or 0 <= json.loads(to_json(result))["score"] <= 100


def test_a_reply_is_read_whole_until_it_is_spoiled():
    arrays = {"a": np.array([2.5])}
    crash = Crash("ValueError", "no", "<submission>0", 3, arrays)
    found = decode(encoded(Reply(crash, (Evaluated(arrays, None),), (None, crash))))
    assert vars(found.crash) == vars(found.crashes[1]) == vars(crash)
    assert [value.arrays for value in found.values] == [arrays]


@given(RANDOMS)
def test_a_spoiled_reply_is_read_or_is_garbled(rng):
    fuzz_bytes(rng)


@settings(max_examples=settings().max_examples // 8, suppress_health_check=list(HealthCheck))
@given(RANDOMS)
def test_a_submission_whose_replies_are_spoiled_still_gets_a_verdict(launcher, rng):
    light = [path for path in SUBMISSIONS if "sklearn" not in path.read_text("utf-8", "replace")]
    fuzz_grade(rng, launcher, light)


@pytest.mark.parametrize("arrays", [{}, {"other": np.ones(2)}])
def test_a_case_that_is_answered_with_nothing_is_not_passed(launcher, arrays):
    def start(libraries):
        process = launcher.start(libraries, memory_mb=1024)
        honest = process.requests

        def requests(method, batch, seconds):
            return (
                emptied(reply, arguments.get("data", {}).get("X"))
                for reply, arguments in zip(honest(method, batch, seconds), batch, strict=True)
            )

        def emptied(reply, X):
            if X is None or len(X) < 100:
                return reply
            return replace(reply, values=(Evaluated(arrays, None),) * len(reply.values))

        process.requests = requests
        return process

    assert judge("work", {"work.py": RIGHT.encode()}, Rules(), start).verdict == "wrong"


def test_a_reconstruction_whose_mean_overflows_is_wrong(grade):
    ending = "return np.full(X.shape, 1.7e308) if len(X) >= 100 else T @ W.T + X.mean(axis=0)"
    assert grade(pca_with("k = 2\n", ending).replace("(X, k)", "(X)")).verdict == "wrong"


def test_a_mistake_that_cannot_be_computed_on_a_constant_column_is_not_named():
    X = np.column_stack([named_cases()["plain"].X, np.ones(len(named_cases()["plain"].X))])
    case = case_of("constant", "", X, 2)
    right = Textbook().answer(case)
    answer = replace(right, parts=right.parts | {"new_scores": right.parts["new_scores"] ** 2})
    diagnosis = diagnose([Observation(answer, truth_of(case), True)], enough=1)
    assert (diagnosis.mistakes, diagnosis.unexplained) == ((), {"projection"})


@pytest.mark.parametrize(
    ("right", "odd"),
    [
        ("T @ W.T + X.mean(axis=0)", "(T @ W.T) * 1e300"),
        ("T, W, w", "T[:0], W, w * 2"),
        ("T, W, w", "T[:1], W, w * 2"),
        ("T, W, w", "T[0, 0], W, w * 2"),
        ("T, W, w", "T, np.full(W.shape, 1.7e308), w"),
    ],
)
def test_an_absurd_answer_to_some_cases_is_wrong_with_no_warning(grade, right, odd):
    source = pca_with(after=f"if len(X) >= 100:\n    return {odd}\nreturn {right}")
    assert grade(source).verdict == "wrong"
