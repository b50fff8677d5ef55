"""Read the script around one decomposition: its orientation, its sizes and its k."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from refpca.engine.decide import Doubt, Ledger
from refpca.engine.reading import Call, Output, Reading, Request
from refpca.engine.records import Place
from refpca.engine.replies import Crash, Reply
from refpca.engine.wide import MAX_NARROW
from refpca.reader.behaviour import Root
from refpca.reader.finding import Finding, Unanswered
from refpca.reader.meaning.rows import Rows
from refpca.reader.meaning.shown import Context
from refpca.reader.search import FATAL, OVER_A_LIMIT, Reader, against, settle
from refpca.reader.sizes import MAX_ROWS, Size, sizes_written_in
from refpca.reader.source.facts import facts_of
from refpca.reader.source.flow import Flow
from refpca.reader.source.inlets import Inlet
from refpca.reader.source.script import Script, cut_script, script_of
from refpca.reader.source.usage import alters
from refpca.reader.trial import Trial
from refpca.spec.cases.classroom import Domain, suite
from refpca.spec.laws.tolerance import negligible

_OUT_OF_ORDER = ("unsorted", "values-sorted-alone")


@dataclass(frozen=True)
class Site:
    reader: Reader
    flow: Flow
    site: int
    inlets: list[Inlet]
    owner: str

    def read(self) -> Finding | Unanswered:
        statement = self.flow.statements[self.site]
        label = f"{self.owner} ({statement.place})"
        domain = Size(d=len(self.inlets) if self.inlets[0].column else None)
        best = self._best(label, domain, self._orientations(None))
        shape = None
        settled = isinstance(best, Trial) and best.passes and not best.reading.call.columns
        if not settled and not (isinstance(best, Crash) and best.kind in OVER_A_LIMIT):
            # Code for one data set may have that set's sizes written into it.
            shape = self._own_shape()
            if (orientations := self._orientations(shape)) != self._orientations(None):
                best = self._best(label, domain, orientations)
            for fixed in self._sizes(shape, domain):
                if isinstance(best, Trial) and best.understood and not _may_be_its_size(best):
                    break
                again = self._best(label, fixed, orientations)
                if isinstance(again, Trial) and _improves(again, best, known=shape is not None):
                    was_slip = isinstance(best, Trial) and best.names(*_OUT_OF_ORDER)
                    doubting = again.leaving_out if was_slip else again.assuming
                    best = again if shape else doubting(fixed.doubt)
        if isinstance(best, Crash):
            undefined = re.findall(r"name '(\w+)' is not", best.message)
            elsewhere = any(set(undefined) & written for written in self.flow.writes)
            return Unanswered(label, best, best.kind in FATAL and not elsewhere)
        if not best.reading.shows_pca:
            return Unanswered(label, None, False)
        is_table = self._forms()[0] == "frame" and not (shape or self.reader.settings.samples_in)
        best = against(_doubted(best), "a table usually has them as rows" if is_table else None)
        if changed := self._change_before_inlet():
            reason = f"the code changes its data first ({changed}), so its PCA is of other data"
            best = best.leaving_out(Doubt(reason, "reading.call"))
        with_new_rows = self._with_new_rows(best)
        return Finding(label, (_minding_the_rest(best, with_new_rows), *with_new_rows), best)

    def _best(self, label: str, size: Size, orientations: list[bool]) -> Trial | Crash:
        outcomes: list[Trial | Crash] = []
        for script in self._scripts:
            context = self.reader.context(label, "\n".join(s.text for s in script.statements))
            prepared = self.inlets[0].prepared or self.reader.settings.input_centered
            requests: list[Request] = ["count" if script.takes_k else "own"]
            for form in self._forms():
                call = Call(
                    script.statements[0].cell.module,
                    f"run = script({'Xc' if prepared else 'X'}, k)",
                    form=form,
                    domain=self.reader.domain,
                    script=script,
                    given=(Output("centered", "Xc"),) if prepared else (),
                )
                outcome = settle(
                    partial(self._attempt, context=context),
                    size.of(call),
                    orientations=orientations,
                    requests=requests,
                )
                outcomes.append(outcome)
                if isinstance(outcome, Trial) or outcome.kind in FATAL:
                    break
            # Putting k in is kept only when the script follows it.
            if isinstance(outcome, Trial) and outcome.answers_all and not outcome.ignores_k:
                return outcome
        return next((each for each in reversed(outcomes) if isinstance(each, Trial)), outcomes[0])

    def _with_new_rows(self, trial: Trial) -> list[Reading]:
        """The script again, with new rows for the other data that it projects."""
        main, script = trial.reading, script_of(trial.reading.call)
        assert script
        if not trial.passes or main.call.given:
            return []
        script = self._cut(with_k=script.takes_k, new_rows=True)
        if not any("__new__" in statement.facts.uses for statement in script.statements):
            return []
        call = replace(main.call, setup="run = script(X, k, Y)", script=script)
        label = f"{main.label}, on new rows"
        outcome = self._attempt(call, self.reader.context(label, ""))
        if isinstance(outcome, Crash) or not outcome.reading.output("new_scores"):
            return []
        unsigned = outcome.judging(*(o for o in outcome.reading.outputs if o.role != "scores"))
        outcome = unsigned if unsigned.passes and not outcome.passes else outcome
        doubt = Doubt(
            "the code fails on new rows, but refpca had to guess where those go in", "reading.call"
        )
        return [replace(outcome.reading, chain=True, unjudged=(), ledger=Ledger(assumed=(doubt,)))]

    def _attempt(self, call: Call, context: Context) -> Trial | Crash:
        script = script_of(call)
        assert script
        outcome = self.reader.attempt(call, [Root("run", False, working=script.working)], context)
        if isinstance(outcome, Trial):
            reply = outcome.behaviour.replies[outcome.behaviour.probes.first]
            projected = outcome.reading.projects
            # A product that ran after what feeds it had crashed ran on a stale value.
            ran = (fed for i, fed in script.products.items() if not _first_crash(reply, [i]))
            needed = set(script.essential).union(*ran, () if projected else script.products)
            crash = _first_crash(reply, needed)
            if crash and not (projected and outcome.passes):
                return crash.during(call)
        return outcome

    @cached_property
    def _scripts(self) -> list[Script]:
        with_k = self._cut(with_k=True)
        return [with_k, self._cut(with_k=False)] if with_k.takes_k else [with_k]

    @property
    def _cut(self) -> Callable[..., Script]:
        return partial(cut_script, self.flow, self.site, self.inlets)

    def _forms(self) -> list[str]:
        inlet = self.inlets[0]
        if inlet.column:
            return ["array"]
        if self.flow.is_frame(inlet.reader, inlet.expression):
            return ["frame", "array"]
        if any(self.flow.work(i).calls & {"mat", "matrix", "asmatrix"} for i in self._upstream):
            return ["matrix", "array"]
        return ["array", "lists"]

    def _change_before_inlet(self) -> Place | None:
        """A script may rescale what it loads, but a function's argument is the data already."""
        statements = self.flow.statements
        passed = self.flow.fed_by(i for i, s in enumerate(statements) if "__data__" in s.facts.uses)
        skipped = (statements[i] for i in sorted(self._upstream & passed))
        return next((s.place for s in skipped if alters(getattr(s.node, "value", None))), None)

    @cached_property
    def _upstream(self) -> set[int]:
        """The statements that load and select the script's own data."""
        inlet = self.inlets[0]
        return self.flow.feeding(inlet.reader, facts_of(inlet.expression).uses)

    def _orientations(self, shape: tuple[int, int] | None) -> list[bool]:
        if self.reader.settings.samples_in:
            return [self.reader.settings.samples_in == "columns"]
        if self.inlets[0].column:
            return [False]
        # A few long columns, or a few long rows, leave no doubt which are the features.
        if shape and 2 * min(shape) <= max(shape) <= MAX_ROWS and min(shape) <= 16:
            return [shape[0] < shape[1]]
        return [False, True]

    def _own_shape(self) -> tuple[int, int] | None:
        """That of the script's own data, if it can be loaded. A function's body has none."""
        script = cut_script(self.flow, self.site, self.inlets[:1], own_data=True)
        if any("__data__" in statement.facts.uses for statement in script.statements):
            return None
        call = Call(script.statements[0].cell.module, "run = script(X, k)", script=script)
        probe = suite(self.reader.seed, Domain()).probes.first
        values = self.reader.subject.run(call, probe, ["run.own_shape"]).values
        sizes = [size for each in values for a in each.arrays.values() for size in a.real.ravel()]
        if not sizes or not all(2 <= size < 2**40 for size in sizes):
            return None
        return int(sizes[0]), int([*sizes, len(self.inlets)][1])

    def _sizes(self, shape: tuple[int, int] | None, known: Size) -> list[Size]:
        if shape and min(shape) <= MAX_NARROW and max(shape) > min(shape) + 1:
            d, n = sorted(shape)
            return [Size(d=d), *([Size(n, d)] if n <= MAX_ROWS else [])]
        nodes = [statement.node for statement in self._scripts[-1].statements]
        written = sizes_written_in(nodes, self.reader.source.program)
        if width := known.d or self.reader.domain.d:
            return [Size(size.n, width) for size in written if size.n and not size.d]
        return written


def _improves(fixed: Trial, general: Trial | Crash, *, known: bool) -> bool:
    """Whether to grade on a fixed size. A slip that has a name on other sizes is a real one,
    unless the size explains it."""
    if not (fixed.reading.shows_pca and fixed.answers_all):
        return False
    if isinstance(general, Crash) or not general.answers_all or not general.reading.shows_pca:
        return known or fixed.understood
    if general.understood and not general.names("wrong-divisor"):
        return fixed.passes and fixed.reading.fixed_width == general.reading.fixed_width
    return fixed.understood and not (general.understood and fixed.names("wrong-divisor"))


def _may_be_its_size(trial: Trial) -> bool:
    """A divisor may be written out, and so may the place of `eigh`'s last eigenvector."""
    script = script_of(trial.reading.call)
    rises = script and any("eigh" in statement.facts.calls for statement in script.statements)
    picks_others = trial.reading.fixed_width and trial.names(*_OUT_OF_ORDER)
    return trial.names("wrong-divisor") or bool(rises and picks_others)


def _first_crash(reply: Reply, among: Container[int]) -> Crash | None:
    return next((crash for i, crash in enumerate(reply.crashes) if crash and i in among), None)


def _doubted(trial: Trial) -> Trial:
    """A script may be for fewer features, and may keep the solver's order if it picks none."""
    reading = trial.reading
    projection = reading.output("scores") or reading.output("reconstruction")
    if projection and not trial.passes:
        rows = Rows(trial.interpretation.values[projection.expression])
        if negligible((linear := np.nan_to_num(rows.linear(rows.case)))[-1], linear):
            trial = trial.assuming(Size().doubt)  # it ignores the last feature
    in_solver_order = trial.names("ascending", *["unsorted"] * (not reading.output("scores")))
    if in_solver_order and all(output.full for output in reading.outputs):
        reason = "the code finds all the eigenvectors, but does not sort them or keep the first k"
        return trial.unordered().leaving_out(Doubt(reason, "reading.outputs"))
    return trial


def _minding_the_rest(trial: Trial, with_new_rows: list[Reading]) -> Reading:
    """A projection that was not run is listed, and it keeps a fit alone from being `correct`."""
    reading, script = trial.reading, script_of(trial.reading.call)
    assert script
    crashes = trial.behaviour.replies[trial.behaviour.probes.first].crashes
    failed = [s for s, crash in zip(script.statements, crashes, strict=False) if crash]
    places = [statement.place for statement in failed if statement.facts.multiplies]
    found = " ".join(trial.interpretation.values)
    empty = (i for i in script.products if not any(f"run.{n}" in found for n in script.captures[i]))
    places += [script.statements[i].place for i in empty]
    places += [] if with_new_rows else script.dropped
    if places and not reading.projects:
        reason = f"the line that projects the data ({places[0]}) does not run on the test data"
        return reading.noting(Ledger(left_out=(Doubt(reason, "reading.outputs"),)))
    return reading.noting(Ledger(listed=tuple(f"{place} was not run" for place in places)))
