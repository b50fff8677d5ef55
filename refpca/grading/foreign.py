"""Grade a submission in another language, and put its result in that language's terms."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from refpca.engine.decide import Doubt
from refpca.engine.records import MistakeNote, Problem
from refpca.grading.result import ReadingNote, Result
from refpca.grading.rules import Rules
from refpca.languages.dialect import Dialect, Untranslatable
from refpca.languages.program import ForeignProgram
from refpca.languages.sketch import python_name

_WORDING = {
    r"\bNameError: (?=syntax error)": "",
    r"\b(Value|Index|Name|UnboundLocal|Memory)Error: ": "error: ",
    r"\b(ModuleNotFound|Import|FileNotFound|Permission)Error: ": "",
    r"np\.linalg\.eig returns this case's": "A general solver may return this case's",
    r"a DataFrame": "a data frame",
}
_Note = TypeVar("_Note", MistakeNote, Problem)
_RESULT = re.compile(r"\bresult(\[(\d+|'[^']*')\])+")
_CONSTANT = re.compile(r"(?:(?<==)|(?<=\bis )|(?<=\bgives )|(?<=\breturns ))(True|False|None)\b")
_NAME = re.compile(r"(?<![\w.])\w+\b(?!\.\w)")
_UNWRITTEN = r"(?i)not (yet )?implemented|write \S+ here|your code|todo"


def judged_in_its_language(
    name: str, program: ForeignProgram, rules: Rules, judged: Callable[[], Result]
) -> Result:
    """`judged` grades its stand-ins, as it would any Python."""
    if doubt := program.obstacle or _doubt_of_script(program):
        return Result.unchecked(name, doubt, rules.points)
    result = judged()
    if not (rules.course or rules.reading.call) and (doubt := _doubt_of_refusal(program, result)):
        result = Result.unchecked(name, doubt, rules.points)
    return _Translator(program, result).result(result)


def _doubt_of_script(program: ForeignProgram) -> Doubt | None:
    name, place = program.language.name, program.script_place
    if not place and (program.definitions or not any(each.text.strip() for each in program.cells)):
        return None
    found = f"Its PCA is a script ({place})" if place else "It defines no function"
    return Doubt(
        f"{found}. In {name}, refpca grades only functions that take the data and return their "
        "results."
    )


def _doubt_of_refusal(program: ForeignProgram, result: Result) -> Doubt | None:
    """Code that checks its arguments may only have been called in a way that it does not want."""
    line, reason = result.place.text if result.place else "", result.reason or ""
    refuses = re.search(program.language.refusal, line) and not re.search(_UNWRITTEN, reason)
    if result.verdict != "broken" or not refuses or "syntax error" in reason:
        return None
    return Doubt(
        f"It refuses each way that refpca called it ({result.place}): {reason}", "reading.call"
    )


class _Translator:
    def __init__(self, program: ForeignProgram, result: Result) -> None:
        self._program, self._calls = program, [each.call for each in result.readings]
        names = (n for each in program.functions.values() for n in (each.name, *each.parameters))
        #: By their Python names, as `my.pca` is by `my_pca`.
        self._own_names = {python_name(n): n for n in names if python_name(n) != n}

    def result(self, result: Result) -> Result:
        hints, prose = self._program.language.hints, self._prose
        lacks_a_file = "not handed in" in (result.reason or "")
        mistakes = [replace(each, hint=hints.get(each.id, each.hint)) for each in result.mistakes]
        problems = [replace(each, summary=prose(each.summary)) for each in result.problems]
        return replace(
            result,
            reason=result.reason and prose(result.reason),
            setting=None if result.setting == "--single" and not lacks_a_file else result.setting,
            advice=list(map(prose, result.advice)),
            remarks=[*map(prose, result.remarks), *self._on_low_rank(result)],
            not_judged=list(map(prose, result.not_judged)),
            mistakes=list(map(self._note, mistakes)),
            problems=list(map(self._note, problems)),
            readings=list(map(self._reading, result.readings)),
            checks=[replace(c, reason=prose(c.reason)) if c.reason else c for c in result.checks],
        )

    def _on_low_rank(self, result: Result) -> list[str]:
        failed = [each.case for each in result.checks if each.status == "fail"]
        hint = self._program.language.hints.get("low-rank")
        uses_eig = any("eig" in each.facts.calls for each in self._program.definitions)
        only_there = failed and all(each.startswith("wide") for each in failed)
        return [hint] if hint and uses_eig and only_there and not result.mistakes else []

    def _dialect(self) -> Dialect:
        return self._program.language.dialect(self._program.functions)

    def _prose(self, text: str) -> str:
        for pattern, replacement in _WORDING.items():
            text = re.sub(pattern, replacement, text)
        text = _CONSTANT.sub(lambda found: _said(found[0], self._dialect()), text)
        text = _NAME.sub(lambda found: self._own_names.get(found[0], found[0]), text)
        if not _RESULT.search(text):
            return text
        dialect = self._dialect()
        if len(self._calls) == 1:  # otherwise it is not known whose result it is
            _said(self._calls[0], dialect)
        return _RESULT.sub(lambda found: _said(found[0], dialect), text)

    def _note(self, note: _Note) -> _Note:
        """Lines that cannot be put in the language are left out, as they could not be pasted."""
        if example := note.example:
            dialect, code = self._dialect(), ""
            with suppress(Untranslatable):
                code = dialect.code(example.code)
            expression = _said(example.expression, dialect)
            error = example.error and self._prose(example.error)
            example = replace(example, code=code, expression=expression, error=error)
        return replace(note, where=self._prose(note.where), example=example)

    def _reading(self, note: ReadingNote) -> ReadingNote:
        dialect = self._dialect()
        call, outputs = _said(note.call, dialect), {}
        for role, text in note.outputs.items():
            expression, *notes = text.partition(" (")
            outputs[_said(role, dialect)] = _said(expression, dialect) + "".join(notes)
        return replace(
            note,
            label=self._prose(note.label),
            call=call,
            outputs=outputs,
            conventions=list(map(self._prose, note.conventions)),
            not_judged=[_said(each, dialect) for each in note.not_judged],
        )


def _said(source: str, dialect: Dialect) -> str:
    try:
        return dialect.code(source)
    except Untranslatable:
        return source
