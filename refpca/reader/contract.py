"""Contract or bug: a PCA that does not center is right when its input is meant to be centered."""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from refpca.engine.decide import Doubt, Ledger
from refpca.engine.reading import Call, Output, renamed
from refpca.reader import names, prose
from refpca.reader.entries import Entry, Source
from refpca.reader.finding import Finding, Unanswered
from refpca.reader.search import Reader
from refpca.reader.source.facts import facts_of, last_name
from refpca.reader.trial import Trial

UNSAID = Doubt(
    "the code does not center the data, and nothing that could be run shows that it comes centered",
    "reading.input_centered",
)
ONLY_BY_ITS_CALLER = Doubt(
    "the code projects its input without centering it, which is right only if its caller centers",
    "reading.input_centered",
)
CENTERED_INPUT = (Output("centered", "Xc"), Output("centered", "Yc", "new-rows"))


def leaves_centering_out(trial: Trial, entries: Sequence[Entry]) -> bool:
    if trial.passes or any(entry.work.centers for entry in entries):
        return False
    return not trial.understood or trial.names("no-centering", "uncentered-projection")


def by_contract(
    reader: Reader, read: Callable[[Reader], Sequence[Finding | Unanswered]]
) -> list[Finding | Unanswered]:
    """What `read` finds, but on centered input wherever that is what the code is meant to get."""
    source, outcomes = reader.source, list(read(reader))
    for index, found in enumerate(outcomes if reader.settings.input_centered is None else ()):
        if isinstance(found, Unanswered):
            continue
        fitting = [entry for entry in found.entries if entry.work.decomposes or entry.work.iterates]
        if not leaves_centering_out(found.trial, fitting):
            continue
        agreed = callers_center(source, *(name for e in found.entries for name in e.called_as))
        if agreed is None:
            agreed = any(map(is_centering_step, [*source.functions, *found.entries]))
        if agreed or claims_centered_input(source, fitting):
            told = replace(reader, settings=replace(reader.settings, input_centered=True))
            # Code that fits raw data rightly, and then projects it raw, may be right by luck.
            by_luck = found.trial.names("uncentered-projection")
            doubts = (ONLY_BY_ITS_CALLER,) * by_luck if agreed else (UNSAID,)
            for again in read(told):
                if isinstance(again, Finding) and again.label == found.label:
                    outcomes[index] = again.noting(Ledger(left_out=doubts))
    return outcomes


def on_centered_input(call: Call) -> Call:
    return replace(call, setup=centered_text(call.setup), given=CENTERED_INPUT)


def centered_text(source: str) -> str:
    return renamed(source, X="Xc", Y="Yc")


def callers_center(source: Source, *called: str) -> bool | None:
    """Whether the submission's own calls pass centered data; None when it makes no such call."""
    verdicts = []
    for flow, index, call in source.calls_to(*called):
        data = next((each for each in _arguments(call) if not isinstance(each, ast.Constant)), None)
        if data is not None:
            upstream = flow.feeding(index, facts_of(data).uses)
            works = [flow.work(i) for i in upstream if not flow.statements[i].is_definition]
            works = [work for work in (source.graph.work_of(data), *works) if not work.decomposes]
            means = any(work.calls & {"mean", "average", "sum"} for work in works)
            subtracts = any(facts.subtracts for work in works for facts in work.facts)
            verdicts.append(any(work.centers for work in works) or (means and subtracts))
    return any(verdicts) if verdicts else None


def callers_transpose(source: Source, earlier: str, later: str) -> bool:
    """Whether the submission's own code turns one step's result over on its way to another."""
    for flow, index, call in source.calls_to(later):
        for data in _arguments(call):
            turned, place, value = False, index, data
            while True:
                match value:
                    case ast.Attribute(inner, "T") | ast.Call(
                        ast.Attribute(inner, "transpose"), []
                    ):
                        turned, value = not turned, inner
                    case ast.Call(ast.Attribute(_, "transpose"), [inner]):
                        turned, value = not turned, inner
                    case ast.Name(name) if found := flow.value_of(place, name):
                        place, value = found
                    case _:
                        break
            if isinstance(value, ast.Call) and last_name(value.func) == earlier:
                return turned
    return False


def _arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def is_centering_step(entry: Entry) -> bool:
    if not entry.returns or entry.work.decomposes or names.says_driver(entry.name):
        return False
    named = names.meaning_of(entry.name) == "centered" or "center" in entry.name.lower()
    only_centers = entry.work.centers and not (entry.work.multiplies or "cov" in entry.work.calls)
    return only_centers or (named and entry.work.summarizes)


def claims_centered_input(source: Source, entries: Sequence[Entry]) -> bool:
    named = any(p.meaning == "centered" for entry in entries for p in entry.parameters)
    heads = (cell.text.partition("\nimport")[0] for cell in source.program.cells[:1])
    notes = [head for head in heads if head.lstrip().startswith(("#", '"', "'"))]
    return named or prose.expects_centered_input("\n".join([source.text_of(*entries), *notes]))


def passes_frames(source: Source, entries: Sequence[Entry], *called: str) -> bool:
    """Whether the data is meant to be a pandas table, on which `mean()` is by column."""
    parameters = [parameter for entry in entries for parameter in entry.parameters]
    said = " ".join(names.words(f"{p.name} {p.annotation}") for p in parameters)
    passed = ((f, i, each) for f, i, call in source.calls_to(*called) for each in _arguments(call))
    named = re.search(" (df|data ?frame) ", said)
    return bool(named) or any(flow.is_frame(index, each) for flow, index, each in passed)
