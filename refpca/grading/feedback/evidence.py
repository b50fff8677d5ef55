"""The class as evidence. When many fail alike, or one is read unlike the rest, the assignment or
the reading may be at fault, and not the students."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from refpca.engine.process import GAVE_UP, TIME_LIMIT
from refpca.grading.feedback.settings import setting_lines, settling
from refpca.grading.result import Result
from refpca.grading.rules import Rules
from refpca.spec.mistakes.catalogue import MISTAKES

#: Fewer students than this may agree by chance.
_FEWEST = 3


@dataclass(frozen=True)
class Pattern:
    summary: str
    sources: list[str]
    advice: str
    #: Lines for assignment.toml.
    setting: str | None = None


def patterns(results: Sequence[Result], rules: Rules) -> list[Pattern]:
    found = [
        *_shared_mistakes(results, rules),
        *_shared_problems(results, rules),
        *_shared_reviews(results, rules),
    ]
    explained = {source for each in found for source in each.sources}
    unexplained = [p for p in _shared_losses(results) if not explained.issuperset(p.sources)]
    return [*found, *unexplained, *_odd_readings(results)]


def _shared(
    results: Sequence[Result], marks: Callable[[Result], Iterable[str]], share: float
) -> Iterator[tuple[str, list[Result]]]:
    """Each mark, such as a mistake's name, that at least this share of the class has."""
    holders: dict[str, list[Result]] = {}
    for result in results:
        for mark in dict.fromkeys(marks(result)):
            holders.setdefault(mark, []).append(result)
    tried = sum(each.verdict != "review" or bool(each.setting) for each in results)
    for mark, group in sorted(holders.items(), key=lambda pair: -len(pair[1])):
        if len(group) >= max(_FEWEST, share * tried):
            yield mark, group


def _pattern(
    group: list[Result], results: Sequence[Result], what: str, advice: str, setting: str | None
) -> Pattern:
    sources = [each.source for each in group]
    return Pattern(f"{len(group)} of {len(results)} {what}", sources, advice, setting)


def _shared_mistakes(results: Sequence[Result], rules: Rules) -> Iterator[Pattern]:
    for name, group in _shared(results, lambda r: (m.id for m in r.mistakes if m.counts), 1 / 2):
        yield _pattern(
            group,
            results,
            f"make the mistake {name}. {MISTAKES[name].summary}",
            "If your handout asks for this, or allows it, let it cost nothing:",
            setting_lines("policy.allowed", [*rules.allowed, name]),
        )


def _shared_problems(results: Sequence[Result], rules: Rules) -> Iterator[Pattern]:
    def causes(result: Result) -> dict[str, str]:
        texts = [each.summary for each in result.problems]
        texts += [result.reason] if result.reason and result.verdict == "broken" else []
        # Two students' crashes differ in their lines and sizes.
        return {re.sub(r"\d+", "0", text): text for text in texts}

    for cause, group in _shared(results, causes, 1 / 3):
        text = causes(group[0])[cause]
        yield _pattern(group, results, f"fail in the same way: {text}", *_remedy(text, rules))


def _remedy(problem: str, rules: Rules) -> tuple[str, str | None]:
    if banned := [name for name in rules.banned if f"calls {name}," in problem]:
        others = [name for name in rules.banned if name not in banned]
        return "If your handout allows it, lift the ban:", setting_lines("policy.banned", others)
    if problem.startswith("The assignment asks"):
        return "If your handout does not ask for that, take it out of [require].", None
    if re.search(r"MemoryError|\bmemory\b", problem):
        return "If the work needs more:", setting_lines("limits.memory_mb", 2 * rules.memory_mb)
    if TIME_LIMIT in problem or GAVE_UP in problem:
        return "If the work needs longer:", setting_lines("limits.seconds", 3 * rules.seconds)
    if rules.course:
        return (
            "Open one. If it follows your handout, correct that one of the [[calls]].",
            None,
        )
    return (
        "Open one. If it follows your handout, the call is at fault: set reading.call, or make the "
        "assignment from your solution with `refpca init --from`.",
        None,
    )


def _shared_reviews(results: Sequence[Result], rules: Rules) -> Iterator[Pattern]:
    def settings(result: Result) -> list[str]:
        return [result.setting] if result.setting and result.score is None else []

    for setting, group in _shared(results, settings, 1 / 3):
        advice = f"If your handout fixes it, set {setting} once for everyone."
        lines = settling(group[0], rules, for_all=True)
        yield _pattern(group, results, "are for review for one reason.", advice, lines)


def _shared_losses(results: Sequence[Result]) -> Iterator[Pattern]:
    """Failures that differ in their words, but strike the same part of the work."""

    def lost(result: Result) -> list[str]:
        unnamed = result.problems and not any(each.counts for each in result.mistakes)
        return [part.part for part in result.parts if unnamed and part.score < part.max_score]

    parts: dict[tuple[str, ...], tuple[list[Result], list[str]]] = {}
    for part, group in _shared(results, lost, 1 / 2):
        parts.setdefault(tuple(each.source for each in group), (group, []))[1].append(part)
    for group, names in parts.values():
        what = f"lose points in {', '.join(names)}, by no mistake that refpca knows."
        advice = "Open one, and check that the assignment calls it as your handout says."
        yield _pattern(group, results, what, advice, None)


def _odd_readings(results: Sequence[Result]) -> Iterator[Pattern]:
    read = [
        (result, _traits(result)) for result in results if result.readings and not result.setting
    ]
    for setting, said in _TRAITS.items():
        counts = Counter(traits[setting] for _, traits in read)
        for usual, count in counts.most_common(1):
            odd = [(result, traits[setting]) for result, traits in read if traits[setting] != usual]
            if count < _FEWEST or len(odd) > max(1, len(read) // 10) or usual is None:
                continue
            for result, own in odd:
                yield Pattern(
                    f"{result.source} was read {said(own)}, and {count} others {said(usual)}.",
                    [result.source],
                    "If your handout fixes this, hold everyone to it:"
                    if setting.startswith("require")
                    else "To read it like the rest:",
                    setting_lines(setting, usual, result.source),
                )


_TRAITS: dict[str, Callable[[object], str]] = {
    "reading.entry": lambda name: f"through {name or 'several functions'}",
    "reading.samples_in": lambda axis: f"with samples in {axis}",
    "reading.input_centered": lambda is_so: f"as taking {'centered' if is_so else 'raw'} data",
    "reading.whitened": lambda is_so: f"as {'' if is_so else 'not '}whitening",
    "require.standardize": lambda is_so: f"as {'' if is_so else 'not '}standardizing",
}


def _traits(result: Result) -> dict[str, object]:
    """How it was read, as the value of each setting that would read it so."""
    conventions = [line for reading in result.readings for line in reading.conventions]
    outputs = [text for reading in result.readings for text in reading.outputs.values()]
    (label, *others) = {reading.label for reading in result.readings}
    return {
        "reading.entry": None if others or not label.isidentifier() else label,
        "reading.samples_in": "columns" if "samples in columns" in conventions else "rows",
        "reading.input_centered": not others and any("right centered" in c for c in conventions),
        "reading.whitened": any("whitened" in text.partition(" (")[2] for text in outputs),
        "require.standardize": any(line.startswith("standardized") for line in conventions),
    }
