"""Read the script around one decomposition: its orientation, its sizes and its k."""

import ast
import re
from dataclasses import dataclass, replace
from functools import partial

from refpca.engine.decide import Doubt
from refpca.engine.reading import Call, Output, Request
from refpca.engine.replies import Crash, Reply
from refpca.reader import names
from refpca.reader.behaviour import Root
from refpca.reader.finding import Finding, Unanswered
from refpca.reader.meaning.interpret import interpret
from refpca.reader.meaning.shown import Context
from refpca.reader.search import FATAL, MAX_FEATURES, OVER_A_LIMIT, Reader, settle
from refpca.reader.sizes import sizes_written_in
from refpca.reader.source.facts import facts_of, walk
from refpca.reader.source.flow import Flow
from refpca.reader.source.inlets import Inlet
from refpca.reader.source.script import Script, cut_script, script_of
from refpca.reader.trial import Trial
from refpca.spec.cases.classroom import Domain, suite

_MAX_DOMAINS, _MAX_ROWS = 8, 5000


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
        domain = Domain(d=len(self.inlets)) if self.inlets[0].column else self.reader.domain
        best = self._best(label, domain, self._orientations(None))
        shape, own_crash = None, None
        settled = isinstance(best, Trial) and best.passes and not best.reading.call.columns
        if not settled and not (isinstance(best, Crash) and best.kind in OVER_A_LIMIT):
            # Code for one data set may have that set's sizes written into it.
            shape, own_crash = self._own_data()
            if (orientations := self._orientations(shape)) != self._orientations(None):
                best = self._best(label, domain, orientations)
            for fixed in self._domains(shape, domain):
                if isinstance(best, Trial) and best.understood and not best.names("wrong-divisor"):
                    break
                again = self._best(label, fixed, orientations)
                if (
                    isinstance(again, Trial)
                    and again.reading.shows_pca
                    and _improves(again, best, known=shape is not None)
                ):
                    best = again
        if isinstance(best, Crash):
            same = own_crash is not None and (own_crash.code, own_crash.line) == (
                best.code,
                best.line,
            )
            return Unanswered(label, best, same or best.kind in FATAL)
        if not best.reading.shows_pca:
            return Unanswered(label, None, False)
        best = _minding_the_rest(_doubted(self._with_other_projections(best)))
        return Finding(label, (best.reading,), best)

    def _best(self, label: str, domain: Domain, orientations: list[bool]) -> Trial | Crash:
        outcomes: list[Trial | Crash] = []
        for script in self._scripts():
            context = self.reader.context(label, "\n".join(s.text for s in script.statements))
            prepared = self.inlets[0].prepared or self.reader.settings.input_centered
            requests: list[Request] = ["count" if script.takes_k else "own"]
            for form in self._forms():
                call = Call(
                    script.statements[0].cell.module,
                    f"run = script({'Xc' if prepared else 'X'}, k)",
                    form=form,
                    domain=domain,
                    script=script,
                    given=(Output("centered", "Xc"),) if prepared else (),
                )
                outcome = settle(
                    partial(self._attempt, context=context),
                    call,
                    orientations=orientations,
                    requests=requests,
                )
                outcomes.append(outcome)
                if isinstance(outcome, Trial) or outcome.kind in FATAL:
                    break
            # Putting k in is kept only when the script follows it.
            if (
                isinstance(outcome, Trial)
                and outcome.answers_all
                and not (script.takes_k and _ignores_k(outcome))
            ):
                return outcome
        return next((each for each in reversed(outcomes) if isinstance(each, Trial)), outcomes[0])

    def _with_other_projections(self, trial: Trial) -> Trial:
        """A script may project twice, and a right way does not excuse a known mistake."""
        chosen, script = trial.reading.output("scores"), script_of(trial.reading.call)
        assert script
        if chosen is None or not trial.passes:
            return trial
        products = {f"run.{name}" for index in script.products for name in script.captures[index]}
        for path in trial.interpretation.values:
            if path != chosen.expression and products.intersection(
                re.findall(r"run\.\w+", path)[:1]
            ):
                context = replace(self.reader.context(trial.reading.label, ""), scores=path)
                other = Trial(interpret(trial.behaviour, context), trial.behaviour)
                if other.understood and other.names(
                    "rows-for-columns", "sort-permutes-rows", "uncentered-projection"
                ):
                    if chosen.expression.startswith("run.shown_"):
                        return other
                    reason = (
                        f"it projects twice, rightly in {chosen.expression} and wrongly in {path}"
                    )
                    return trial.leaving_out(Doubt(reason, "reading.outputs"))
        return trial

    def _attempt(self, call: Call, context: Context) -> Trial | Crash:
        script = script_of(call)
        assert script
        outcome = self.reader.attempt(call, [Root("run", False)], context)
        if isinstance(outcome, Trial):
            reply = outcome.behaviour.replies[outcome.behaviour.probes.first]
            projected = outcome.reading.projects
            crash = _first_crash(reply, script.essential + (() if projected else script.products))
            if crash and not (projected and outcome.passes):
                return crash.during(call)
        return outcome

    def _scripts(self) -> list[Script]:
        program = self.reader.source.program
        bounds = {
            n
            for s in self.flow.statements
            for node in walk(s.node)
            if isinstance(node, ast.Slice)
            for n in facts_of(node).uses
        }

        def is_count(name: str) -> bool:
            return names.parameter_meaning(name) == "count" or (
                names.may_be_count(name)
                and name in bounds
                and not names.says_features(name)
                and name not in ("n", "m", "N")
            )

        with_k = cut_script(program, self.flow, self.site, self.inlets, is_count=is_count)
        return (
            [with_k, cut_script(program, self.flow, self.site, self.inlets, is_count=None)]
            if with_k.takes_k
            else [with_k]
        )

    def _forms(self) -> list[str]:
        inlet = self.inlets[0]
        if inlet.column:
            return ["array"]
        upstream = self.flow.feeding(inlet.reader, facts_of(inlet.expression).uses)
        if self.flow.is_frame(inlet.reader, inlet.expression):
            return ["frame", "array"]
        if any(self.flow.work(i).calls & {"mat", "matrix", "asmatrix"} for i in upstream):
            return ["matrix", "array"]
        return ["array", "lists"]

    def _orientations(self, shape: tuple[int, int] | None) -> list[bool]:
        if self.reader.settings.samples_in:
            return [self.reader.settings.samples_in == "columns"]
        inlet = self.inlets[0]
        upstream = self.flow.feeding(inlet.reader, facts_of(inlet.expression).uses)
        turned = any(self.flow.work(i).attributes & {"T", "transpose"} for i in upstream)
        if inlet.column or (self._forms()[0] == "frame" and not turned):
            return [False]
        # A few long columns, or a few long rows, leave no doubt which are the features.
        if shape and 2 * min(shape) <= max(shape) <= _MAX_ROWS and min(shape) <= 16:
            return [shape[0] < shape[1]]
        return [False, True]

    def _own_data(self) -> tuple[tuple[int, int] | None, Crash | None]:
        """The shape of the script's own data, and the first fault when it runs on that."""
        script = cut_script(
            self.reader.source.program,
            self.flow,
            self.site,
            self.inlets[:1],
            is_count=None,
            own_data=True,
        )
        call = Call(script.statements[0].cell.module, "run = script(X, k)", script=script)
        reply = self.reader.subject.run(
            call, suite(self.reader.seed, Domain()).probes.first, ["run.own_shape"]
        )
        sizes = [
            array.real.tolist()
            for value in reply.values
            for array in value.arrays.values()
            if array.ndim == 1
        ]
        if not sizes or not all(2 <= size < 2**40 for size in sizes[0]):
            return None, None
        crash = _first_crash(reply, script.essential + script.products)
        both = [*sizes[0], len(self.inlets)]
        return ((int(both[0]), int(both[1])) if len(both) > 1 else None), crash

    def _domains(self, shape: tuple[int, int] | None, domain: Domain) -> list[Domain]:
        if shape and min(shape) <= MAX_FEATURES and max(shape) > min(shape) + 1:
            d, n = sorted(shape)
            return [Domain(d=d), *([Domain(n, d)] if n <= _MAX_ROWS else [])]
        nodes: list[ast.AST] = [s.node for s in self._scripts()[-1].statements]
        sizes = (
            [domain.d]
            if domain.d
            else [size for size in sizes_written_in(nodes) if size <= MAX_FEATURES][:3]
        )
        numbers = [n.value for root in nodes for n in walk(root) if isinstance(n, ast.Constant)]
        counts = {
            int(n) for n in numbers if isinstance(n, (int, float)) and 9 <= n <= _MAX_ROWS
        } - {100}
        rows = [n + extra for n in sorted(counts)[-2:] for extra in (0, 1)]
        return [
            Domain(n, d)
            for n in (None, *rows)
            for d in (domain.d, *sizes)
            if (n, d) != (None, domain.d) and _is_tall(n, d)
        ][:_MAX_DOMAINS]


def _is_tall(rows: int | None, features: int | None) -> bool:
    """Whether probes of this size have rows to spare. With no fixed width they have 6 features."""
    return rows is None or rows > (features or 6) + 1


def _improves(fixed: Trial, general: Trial | Crash, *, known: bool) -> bool:
    """Whether to grade on a fixed size. A slip that has a name on other sizes is a real one,
    unless it is a divisor that was written out as a number."""
    if isinstance(general, Crash) or not general.answers_all or not general.reading.shows_pca:
        return fixed.answers_all and (known or fixed.understood)
    if general.understood:
        lost = set(general.diagnosis.mistakes) - set(
            () if fixed.passes else fixed.diagnosis.mistakes
        )
        return (
            fixed.understood
            and fixed.reading.call.domain.n is not None
            and {m.id for m in lost} == {"wrong-divisor"}
        )
    return fixed.understood


def _ignores_k(trial: Trial) -> bool:
    offsets = {
        (seen.answer.width or 0) - asked
        for seen in trial.observations
        if isinstance(asked := seen.answer.asked, int)
    }
    return len(offsets) > 1 or bool(offsets - {-1, 0, 1})


def _first_crash(reply: Reply, among: tuple[int, ...]) -> Crash | None:
    return next((crash for i, crash in enumerate(reply.crashes) if crash and i in among), None)


def _doubted(trial: Trial) -> Trial:
    """Keeping every component in the solver's order is wrong only if some are then picked."""
    reading = trial.reading
    in_solver_order = trial.names("ascending") or (
        trial.names("unsorted") and not reading.output("scores")
    )
    if in_solver_order and all(output.full for output in reading.outputs):
        reason = "it finds all the eigenvectors, in the solver's order, and picks none of them"
        return trial.unordered().leaving_out(Doubt(reason, "reading.outputs"))
    # A script does not say which of its variables is its answer.
    values, scores = trial.interpretation.values, reading.output("scores")
    rivals = [path for path in reading.unjudged if values[path].meaning == "scores"]
    if scores and rivals and not (trial.passes or trial.diagnosis.mistakes):
        reason = f"{scores.expression} is not the scores, but {rivals[0]} may be"
        return trial.assuming(Doubt(reason, "reading.outputs"))
    return trial


def _minding_the_rest(trial: Trial) -> Trial:
    """A pass is for review when a projection that was not run looks wrong."""
    reading, script = trial.reading, script_of(trial.reading.call)
    assert script
    if reading.ledger.left_out:
        return trial
    if script.misspelt and not reading.projects:
        place, name = script.misspelt
        reason = f"its projection ({place}) cannot run, as nothing is called {name}"
    elif script.recenters and not reading.call.given:
        reason = (
            "it also projects other rows, and seems to center them on their own mean "
            f"({script.recenters}), which refpca could not run"
        )
    else:
        return trial
    return trial.leaving_out(Doubt(reason, "reading.outputs"))
