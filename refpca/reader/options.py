"""The other ways to call a PCA that its own code offers: a fraction for k, and its options."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refpca.engine.decide import Doubt, Ledger
from refpca.engine.reading import Reading
from refpca.engine.replies import Crash
from refpca.reader.binding import literals_for, requests
from refpca.reader.entries import Entry, Parameter
from refpca.reader.search import Attempt, Reader, settle
from refpca.reader.source.facts import last_name, walk
from refpca.reader.trial import Trial

_MOST = 6
# A switch may ask for any of these, as `center=False` or `ascending=True` does.
_ON_REQUEST = (
    "no-centering", "uncentered-projection", "inverse-drops-mean", "unsorted", "ascending",
)  # fmt: skip


def with_options(trial: Trial, entries: Sequence[Entry], attempt: Attempt) -> Iterator[Reading]:
    """The same call with each other value of a switch or of a word, and with `k=None`."""
    main = trial.reading
    offered = [
        (entry, parameter, value)
        for entry in (entries if trial.passes else ())
        for parameter in entry.parameters
        for value in _values(entry, parameter, takes_k=main.call.request == "count")
    ]
    for entry, parameter, value in offered[:_MOST]:
        setup = _passing(main.call.setup, entry, parameter, value)
        if setup == main.call.setup:
            continue
        label = f"{main.label}, with {parameter.name}={value}"
        request = "own" if parameter.meaning == "count" else main.call.request
        outcome = attempt(replace(main.call, setup=setup, request=request))
        if isinstance(outcome, Crash) or not outcome.reading.shows_pca:
            continue
        is_switch = value in ("True", "False")
        if is_switch and outcome.names(*_ON_REQUEST):
            continue
        doubt = Doubt(
            f"{label} gives no correct PCA, but may be meant to do something else", "reading.call"
        )
        ledger = outcome.reading.ledger.settling("reading.whitened") + Ledger(assumed=(doubt,))
        reading = replace(outcome.reading, label=label, ledger=ledger)
        yield replace(reading, chain=True, option=parameter.name)


def _values(entry: Entry, parameter: Parameter, *, takes_k: bool) -> list[str]:
    if parameter.meaning == "count":
        return ["None"] * (takes_k and bool(parameter.default) and parameter.value is None)
    if "cent" in parameter.name.lower():  # without centering it is no PCA, by request
        return []
    is_switch = parameter.meaning == "flag" and "read" in parameter.uses
    shown = ("False", "True") if is_switch else literals_for(entry, parameter)
    return [each for each in dict.fromkeys(shown) if each != repr(parameter.value)]


def _passing(setup: str, entry: Entry, parameter: Parameter, value: str) -> str:
    tree, argument = ast.parse(setup), ast.parse(value, mode="eval").body
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and last_name(node.func) in entry.called_as:
            if (place := entry.parameters.index(parameter)) < len(node.args):
                node.args[place] = argument
            else:
                others = [word for word in node.keywords if word.arg != parameter.name]
                node.keywords = [*others, ast.keyword(parameter.name, argument)]
    return ast.unparse(tree)


def with_share(trial: Trial, entries: Sequence[Entry], attempt: Attempt) -> list[Reading]:
    """Where it takes either k or a share of the variance, the same call with the share."""
    main, call = trial.reading, trial.reading.call
    offered = [(entry, parameter) for entry in entries for parameter in entry.parameters]
    count = next(((entry, p) for entry, p in offered if p.meaning == "count"), None)
    share = next(((entry, p) for entry, p in offered if _may_be_a_share(p)), None)
    if not (count and share and trial.passes and call.request == "count"):
        return []
    if not adds_up(share[0].source.entries):
        return []
    senses = [each for each in requests(share[1]) if each != "count"]
    trials: list[Trial] = []
    for no_k in ("None", "0"):
        by_share = replace(call, setup=_passing(_passing(call.setup, *count, no_k), *share, "k"))
        outcome = settle(attempt, by_share, orientations=[call.columns], requests=senses)
        if isinstance(outcome, Trial) and outcome.reading.shows_pca:
            trials.append(outcome)
            if outcome.passes:
                break
    if not trials:
        return []
    name = share[1].name
    doubt = Doubt(
        f"{main.label} keeps the wrong number of components if {name} is a share of the variance",
        "reading.call",
    )
    best = min(trials, key=lambda each: not each.passes).assuming(doubt).reading
    return [replace(best, label=f"{main.label}, with a share for {name}", chain=True, option=name)]


def adds_up(entries: Sequence[Entry]) -> bool:
    """Whether it has a total, without which nothing is a share of the variance."""
    nodes = (n for e in entries for root in (e.node, *e.work.functions) for n in walk(root))
    sums = any(e.work.calls & {"cumsum", "sum", "trace", "accumulate"} for e in entries)
    return sums or any(isinstance(n, ast.AugAssign) and isinstance(n.op, ast.Add) for n in nodes)


def _may_be_a_share(parameter: Parameter) -> bool:
    is_tolerance = isinstance(parameter.value, float) and 0 < parameter.value < 0.5
    return parameter.meaning == "fraction" and "bound" in parameter.uses and not is_tolerance


def with_fraction(
    reader: Reader, trial: Trial, called: Sequence[Entry], entries: Sequence[Entry]
) -> list[Reading]:
    """The same call with a fraction for k, if the code tests for one and adds up its ratios."""
    reading = trial.reading
    tested = [p for entry in called for p in entry.parameters if "share" in p.uses]
    accumulates = any("cumsum" in entry.work.calls for entry in entries)
    is_reached = adds_up(entries) and any("bound" in parameter.uses for parameter in tested)
    if reading.call.request != "count" or not (tested and (accumulates or is_reached)):
        return []
    call = replace(reading.call, request="fraction")
    expressions = [output.expression for output in reading.outputs]
    reply = reader.subject.run(call, trial.behaviour.probes.first, expressions)
    sizes = [array.size for value in reply.values for array in value.arrays.values()]
    if reply.crash or len(sizes) < len(expressions) or not all(sizes):
        return []
    label = f"{reading.label}, with a fraction for k"
    return [replace(reading, label=label, call=call, unjudged=(), remarks=())]
