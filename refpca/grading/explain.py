"""What went wrong in a submission, each cause once, with an input that shows it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from refpca.engine.convert import built_on
from refpca.engine.outcome import Outcome
from refpca.engine.reading import Call, Reading, variables_in
from refpca.engine.records import Example, MistakeNote, Place, Problem, plain
from refpca.engine.subject import Subject
from refpca.grading.examine import Examination
from refpca.grading.examples import Examples
from refpca.grading.reproduce import lines_to_paste, shown_k
from refpca.grading.result import Picture
from refpca.grading.rules import Rules
from refpca.grading.score import is_named_in_full
from refpca.grading.signs import with_signs_of
from refpca.reader import names
from refpca.reader.source.script import script_of
from refpca.reader.subject import ProgramSubject
from refpca.spec.cases.case import Case
from refpca.spec.cases.classroom import suite
from refpca.spec.cases.tiny import tiny_cases
from refpca.spec.laws.checks import LAWS
from refpca.spec.laws.sentences import WHEN_BROKEN
from refpca.spec.laws.tolerance import CLASSROOM, real_part
from refpca.spec.mistakes.catalogue import MISTAKES
from refpca.spec.mistakes.diagnose import diagnose_crashes, diagnose_offsets
from refpca.spec.mistakes.evidence import CrashState

_PICTURED = 3
_LEFT_OVER = (
    "One call leaves something behind that spoils the next, as a default argument `pairs=[]` or a "
    "global variable can. "
)


def mistake_notes(
    subject: Subject, examinations: Sequence[Examination], rules: Rules
) -> list[MistakeNote]:
    notes: dict[str, MistakeNote] = {}
    for examination in examinations:
        examples = Examples(subject, examination, rules)
        far = [o for o in examination.outcomes if o.seen and "offset" in o.case.tags]
        found = (
            [(mistake, True) for mistake in examination.diagnosis.mistakes]
            if examination.failed
            else []
        )
        found += [
            (m, any(o.failures for o in far))
            for m in diagnose_offsets([o.seen for o in far if o.seen])
        ]
        for mistake, counts in found:
            if mistake.id not in notes:
                counts &= mistake.id not in rules.allowed
                reading, example = examination.reading, examples.of_mistake(mistake)
                note = MistakeNote.of(mistake, reading.label, example, counts=counts)
                hint = mistake.hint_for(_called_by(subject, reading))
                notes[mistake.id] = replace(note, hint=hint)
    return list(notes.values())


def unnamed_problems(
    subject: ProgramSubject, examinations: Sequence[Examination], rules: Rules
) -> Iterator[Problem]:
    """The failures that no named mistake explains. A line that stops several calls is told once."""
    told: set[Place | None] = set()
    for examination in examinations:
        on_easy = any(o.failures and "offset" not in o.case.tags for o in examination.outcomes)
        far = [o.seen for o in examination.outcomes if o.seen and "offset" in o.case.tags]
        if (
            examination.failed
            and not is_named_in_full(examination)
            and (on_easy or not diagnose_offsets(far))
        ):
            outcome, example, is_later = Examples(subject, examination, rules).of_unexplained()
            crash = outcome.crash
            place = subject.program.place_of(crash.code, crash.line) if crash else None
            if place is None or place not in told:
                summary = _LEFT_OVER * is_later + _in_words(outcome, example.output)
                yield Problem(summary, examination.reading.label, place, example)
            told.add(place)


def advice(examinations: Sequence[Examination], notes: Sequence[MistakeNote]) -> list[str]:
    """A line for each kind of hard case that a PCA, right on the ordinary ones, fails."""
    named = any(note.id == "one-pass-covariance" for note in notes)
    lines: dict[str, str] = {}
    for examination in examinations:
        for outcome in examination.outcomes if not examination.failed else ():
            laws = [check.law for check in outcome.checks if check.status == "advice"]
            if laws and not (named and "offset" in outcome.case.tags):
                case = outcome.case
                lines.setdefault(case.reason, f"{case.reason} {_on_a_hard_case(outcome, laws[0])}")
    return list(lines.values())


def picture(examinations: Sequence[Examination]) -> Picture | None:
    """The components on the first case that shows them, preferring a case that they fail."""
    shown = [
        (outcome.seen, V)
        for examination in examinations
        if not built_on(examination.reading)
        for outcome in examination.outcomes
        if outcome.counts
        and outcome.seen
        and (outcome.failures or outcome is examination.outcomes[0])
        if (V := outcome.seen.components) is not None
        and V.shape[1:] == outcome.seen.truth.mean.shape
        and len(V)
    ]
    if not shown:
        return None
    seen, V = min(shown, key=lambda pair: not pair[0].failed)
    Q = seen.truth.components[: min(len(V), _PICTURED)]
    V = V[: len(Q)]
    Q = with_signs_of(V, Q, axis=1)
    return Picture(seen.truth.case.name, plain(V.round(4)), Q.round(4).tolist())


def crash_notes(subject: Subject, call: Call, where: str, rules: Rules) -> list[MistakeNote]:
    """Mistakes that can be told from the variables that a crash left behind."""
    probes = suite(rules.seed, call.domain).probes
    tiny = next(case for case in tiny_cases(call.domain) if case.X.shape[1] > 2 or call.domain.d)
    states, errors = [], []
    for case in (probes.first, probes.second, tiny):
        reply = subject.run(call, case, [], look_inside=True)
        crash = reply.crash or next(filter(None, reply.crashes), None)
        if crash is None or not crash.variables:
            return []
        arrays = {
            path.partition(".")[2]: real_part(array, CLASSROOM)
            for path, array in crash.variables.items()
        }
        named = {
            meaning: [a for name, a in arrays.items() if names.meaning_of(name) == meaning]
            for meaning in ("variances", "components")
        }
        states.append(
            CrashState(case.X, list(arrays.values()), named["variances"], named["components"])
        )
        errors.append(str(crash))
    example = call_example(call, tiny, errors[-1])
    return [MistakeNote.of(mistake, where, example) for mistake in diagnose_crashes(states)]


def ready_made_note(reading: Reading) -> MistakeNote:
    example = call_example(reading.call, tiny_cases(reading.call.domain)[0], None)
    return MistakeNote.of(MISTAKES["ready-made-pca"], reading.label, example)


def call_example(call: Call, case: Case, error: str | None) -> Example:
    """An example in which the call itself is the point, and not an output."""
    k, code = shown_k(call, case), lines_to_paste(call, case, "")
    return Example(case.X.tolist(), k, None, "call", "", None, None, error, code)


def _in_words(outcome: Outcome, role: str) -> str:
    if outcome.crash:
        return f"It stops with {outcome.crash}"
    failing = [LAWS[check.law] for check in outcome.checks if check.status == "fail"]
    law = next((law for law in failing if law.needs[:1] == (role,)), failing[0])
    return WHEN_BROKEN[law.name]


def _on_a_hard_case(outcome: Outcome, law: str) -> str:
    sentence = f"It stops with {outcome.crash}" if outcome.crash else WHEN_BROKEN[law]
    return f"On such data, {sentence[0].lower()}{sentence[1:]}"


def _called_by(subject: Subject, reading: Reading) -> set[str]:
    """The last names of the functions that the student's code calls for this reading."""
    if not isinstance(subject, ProgramSubject):
        return set()
    spelt = variables_in(" ".join([reading.call.setup, *reading.expressions.values()]))
    script, program = script_of(reading.call), subject.program
    statements = script.statements if script else program.needed_for(spelt & program.defined)
    return {name for statement in statements for name in statement.facts.calls}
