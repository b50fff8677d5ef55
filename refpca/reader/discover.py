"""Find the PCAs in a submission, and read each."""

import ast
from dataclasses import replace
from functools import partial

from refpca.engine.decide import Doubt, Ledger
from refpca.reader import names
from refpca.reader.candidates import Candidate, candidates_in, ready_made_in
from refpca.reader.classes import read_class
from refpca.reader.conclusion import Tally, conclude, hopeless
from refpca.reader.contract import ONLY_BY_ITS_CALLER, by_contract
from refpca.reader.cores import read_core, takes_covariance
from refpca.reader.declared import read_declared
from refpca.reader.entries import Entry
from refpca.reader.finding import Discovery, Finding, Unanswered
from refpca.reader.problems import got_its_data
from refpca.reader.scripts import read_body, read_top_level
from refpca.reader.search import Reader
from refpca.reader.source.facts import Optional, facts_of
from refpca.reader.source.script import Script, script_of

_SELECTS_DATA = {
    "iloc", "loc", "drop", "select_dtypes", "read_csv", "read_excel", "loadtxt", "genfromtxt",
    "open", "load", "loadmat", "imread",
}  # fmt: skip
# A driver shows what is passed to each step, and what becomes of its results.
_SETTLED_BY_A_DRIVER = ("reading.input_centered", "reading.call")


def discover(reader: Reader) -> Discovery:
    settings, tally = reader.settings, Tally()
    if problem := hopeless(reader):
        return Discovery(obstacle=problem)
    if settings.call is not None:
        outcome = read_declared(reader)
        if isinstance(outcome, Finding):
            return Discovery((outcome,))
        return conclude(reader, Tally(named_unanswered=[outcome]))

    for candidate in candidates_in(reader.source, settings.entry):
        _read_candidate(reader, candidate, tally)
    if settings.entry is None and not reader.subject.given_up:
        tally.findings = [_with_driver(reader, finding) for finding in tally.findings]
        _read_top_level(reader, tally)
        if not (tally.findings or tally.named_unanswered or reader.source.has_own_work):
            for candidate in ready_made_in(reader.source):
                _read_candidate(reader, candidate, tally)
    # What only finds the spectrum, or keeps the solver's order, is a side calculation.
    whole = [each for each in tally.findings if any(r.shows_pca for r in each.readings)]
    tally.findings = [f for f in tally.findings if f in whole or not (whole and _is_aside(f))]
    return conclude(reader, tally)


def _is_aside(finding: Finding) -> bool:
    says_pca = names.says_pca(finding.label.partition(" (")[0])
    return finding.trial.passes and not (says_pca and finding.trial.reading.output("components"))


def _read_candidate(reader: Reader, candidate: Candidate, tally: Tally) -> None:
    graded = [entry for finding in tally.findings for entry in finding.entries]
    is_helper = any(entry.reaches(own) for entry in graded for own in candidate.entries)
    is_caller = candidate.reaches(graded)
    # What a graded PCA calls is part of it, and is graded apart only if steps are required.
    goes_on = is_caller and names.meaning_of(candidate.name) in ("scores", "reconstruction")
    is_part = is_helper or (is_caller and not (candidate.named or goes_on))
    if set(candidate.entries) & set(graded) or (is_part and not reader.settings.steps):
        return
    # A name is not enough when the decomposition is done elsewhere.
    works = candidate.decomposes or candidate.iterates or not reader.source.decomposes_at_top_level
    meant = (candidate.named and works) or reader.settings.entry is not None
    is_other = names.says_other_method(candidate.name) and not names.says_pca(candidate.name)
    for outcome in _outcomes(reader, candidate):
        is_understood = isinstance(outcome, Finding) and outcome.trial.understood
        if goes_on and not (meant or is_understood):
            continue  # it may make a picture or a prediction of the PCA's results
        if isinstance(outcome, Finding):
            bears_out = is_helper or (is_understood and not is_other)
            (tally.findings if meant or bears_out else tally.doubtful).append(outcome)
        elif meant and not (is_caller or is_helper):
            tally.named_unanswered.append(outcome)
        else:
            tally.unanswered.append(outcome)


def _outcomes(reader: Reader, candidate: Candidate) -> list[Finding | Unanswered]:
    if candidate.is_class:
        return by_contract(reader, partial(read_class, statement=candidate.statement))
    (entry,) = candidate.entries
    gives_back = entry.returns or entry.yields or not candidate.decomposes
    outcomes = [read_core(reader, entry)] if entry.parameters and gives_back else []
    found = [outcome for outcome in outcomes if isinstance(outcome, Finding)]
    crashes = [each.crash for each in outcomes if isinstance(each, Unanswered) and each.crash]
    if (found and found[0].trial.understood) or any(map(got_its_data, crashes)):
        return outcomes
    # A function that loads or selects its own data, or that only prints, is read as a script.
    selects = (entry.work.calls | entry.work.attributes) & _SELECTS_DATA
    gives_nothing = all(isinstance(each, Unanswered) and each.crash is None for each in outcomes)
    works = candidate.decomposes or candidate.iterates
    if not (works and (selects or gives_nothing)) or (entry.parameters and takes_covariance(entry)):
        return outcomes
    shows = any(isinstance(node, (Optional, ast.Global)) for node in ast.walk(entry.node))
    if not (shows or entry.returns) and reader.source.decomposes_at_top_level:
        return []  # it delivers nothing, as when it is only timed
    inner = [each for each in candidates_in(reader.source, None) if candidate.reaches(each.entries)]
    if any(each.decomposes and each.named for each in inner):
        return [] if gives_nothing else outcomes
    body = by_contract(reader, partial(read_body, entry=entry))
    if body and isinstance(body[0], Finding) and (body[0].trial.understood or not found):
        return body
    return outcomes or body


def _read_top_level(reader: Reader, tally: Tally) -> None:
    does_own = reader.source.decomposes_at_top_level
    if tally.findings and not does_own:
        return
    graded = set[ast.stmt]().union(*map(_definitions_of, tally.findings))
    for outcome in read_top_level(reader):
        if isinstance(outcome, Unanswered):
            tally.unanswered.insert(0 if does_own else len(tally.unanswered), outcome)
            continue
        script = script_of(outcome.readings[0].call)
        assert script
        used = {statement.node for statement in script.statements if statement.is_definition}
        only_one = not (tally.findings or tally.named_unanswered)
        if not used & graded and (outcome.trial.understood or only_one):
            run = (entry for entry in reader.source.entries if entry.statement.node in used)
            doubts = [doubt for entry in run for doubt in _reading_global_data(entry, script)]
            tally.findings.append(outcome.noting(Ledger(left_out=tuple(doubts))))
            # What ran in its own setting failed only by the way that refpca called it.
            tally.named_unanswered = [
                each for each in tally.named_unanswered if not used & _definitions_of(each)
            ]


def _reading_global_data(entry: Entry, script: Script) -> list[Doubt]:
    """A function that mixes its argument with the script's data is right for that data alone."""
    taken = [p.name for p in entry.parameters if p.meaning in ("data", "centered")]
    shared = sorted(facts_of(entry.node).uses & set(script.inlets))
    reasons = (
        f"{entry.name} takes {own} but also reads the global {name}, so it is right only for {name}"
        for own in taken[:1]
        for name in shared
    )
    return [Doubt(reason, "reading.call") for reason in reasons]


def _definitions_of(outcome: Finding | Unanswered) -> set[ast.stmt]:
    return {entry.statement.node for entry in outcome.entries}


def _with_driver(reader: Reader, finding: Finding) -> Finding:
    """Where the submission's own code joins the steps, that is their chain."""
    core = next((e for e in finding.entries if e.work.decomposes or e.work.iterates), None)
    given = any(each.call.given for each in finding.readings)
    is_partial = given or (core and core.node is core.statement.node and finding.is_partial)
    if not (core and is_partial) or finding.readings[0].call.script:
        return finding
    if ONLY_BY_ITS_CALLER in finding.readings[0].ledger.left_out:
        return finding  # a class has other callers than its own demonstration
    drivers = [entry for entry in reader.source.functions if entry.reaches(core)][:2]
    outcomes = read_top_level(reader, through=core)
    outcomes += [each for driver in drivers for each in read_body(reader, driver, through=core)]
    trials = [each.trial for each in outcomes if isinstance(each, Finding)]
    chains = [t.reading for t in trials if t.understood and not t.reading.ledger.left_out]
    if not chains:
        # Its steps were handed centered data on trust, and its own code is what makes that.
        failing = any(trial.answers_all and not trial.passes for trial in trials)
        doubt = Doubt(
            f"{core.name} is right by itself, but gives no PCA as the code calls it", "reading.call"
        )
        return finding.noting(Ledger(left_out=(doubt,) * failing))
    steps = [
        replace(step, ledger=step.ledger.settling(*_SETTLED_BY_A_DRIVER))
        for step in finding.readings
        if not step.chain
    ]
    chain = min(chains, key=lambda reading: not reading.output("scores"))
    return replace(finding, readings=(*steps, replace(chain, chain=True)))
