"""Turn a recorded call into one for the assignment, by trying ways to write it on the solution."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from math import prod

from refpca.engine.quantities import GIVEN, LIKE_SOLUTION, Quantity
from refpca.engine.reading import variables_in
from refpca.engine.wide import MAX_FEATURES
from refpca.grading.course.course import NEW, CourseCall, is_of_rows
from refpca.grading.course.keys import MAX_SAMPLES, SCALINGS
from refpca.grading.course.replay import Replay, replay_as_given
from refpca.grading.course.work import Work
from refpca.grading.rules import Rules
from refpca.grading.solution import recognize
from refpca.grading.solution.chain import Chain
from refpca.grading.solution.recognize import Probed
from refpca.reader.source.program import Statement
from refpca.spec.cases.classroom import FURTHER, MAY_REFUSE, Domain

_MOST_LOOKALIKES = 40
_PAIRS = ("components", "variances")
_OTHER_SEED = "import random\nrandom.seed(1)\nnp.random.seed(1)\n"


@dataclass(frozen=True)
class Settler:
    """`shown` are the attributes that the solution's own code reads from outside their class, and
    `declared` those that the starter sets up. The rest are the solution's own business."""

    solution: Work
    shown: Collection[str]
    declared: Collection[str]
    #: The functions whose eigenpairs other code sorts.
    sorted_later: Collection[str]

    def settled(self, chain: Chain) -> CourseCall | None:
        """None if the solution cannot be called so on other data."""
        own, earlier = self._results(chain)
        for size in _sizes(chain):
            if best := self._best_guess(chain, size, [*own, *earlier]):
                break
        else:
            return None
        called, seen = best
        if called.fixed_k and "wrong-k" in self._mistakes_in(called):  # the probes agreed by chance
            unsized = {r: each for r, each in called.results.items() if not each.follows_k}
            called = replace(called, results=unsized, fixed_k=None)
        known = called.results
        after = {
            r: known[r] for r in earlier if r in known and known[r].role in ("components", "scores")
        }
        called = replace(called, results={r: known[r] for r in own if r in known}, after=after)
        if (called.fixed_k or 0) > 3 and not called.domain.d:
            called = replace(called, domain=replace(called.domain, d=6))
        claimed = [r for r in own if r in seen.values and r not in known and self._is_delivered(r)]
        called = self._with_unknown(called, seen, claimed)
        called = replace(called, results={r: called.results[r] for r in own if r in called.results})
        return self._skipping_its_failures(self._with_new_rows(called, chain))

    def replayed(self, called: CourseCall) -> Replay:
        return replay_as_given(self.solution, called, Rules(), self.solution)

    def _mistakes_in(self, called: CourseCall) -> set[str]:
        """Those that explain all of its failures, if any do."""
        examination = self.replayed(called).examination
        if not (examination and examination.failed and examination.explained):
            return set()
        return {each.id for each in examination.diagnosis.mistakes}

    def _results(self, chain: Chain) -> tuple[list[str], list[str]]:
        """The expressions for what the last call gives, and for what the earlier ones gave."""
        found: dict[str, int] = {}
        for number in chain.numbers:
            call, names = chain.calls[number], chain.result_names(number)
            names = [names[0] + each for each in call.inside] or names
            public = [each for each in chain.stored_by(number) if each in self.declared]
            public += [each for each in call.changed if each in self.shown and each not in public]
            names += [f"{chain.owner_name(call.owner)}.{each}" for each in public if call.owner]
            found |= dict.fromkeys(names, number)
        own = [result for result, number in found.items() if number == chain.target]
        return own, [result for result in found if result not in own]

    def _is_delivered(self, result: str) -> bool:
        return "." not in result or result.rpartition(".")[2] in self.shown

    def _probed(
        self, called: CourseCall, results: Sequence[str], before: str = ""
    ) -> Probed | None:
        statement = self.solution.definition(called.function)
        if not isinstance(statement, Statement):
            return None
        reading = called.reading(statement.cell.module, before + self.solution.course.imports)
        return recognize.probed(self.solution.subject, called, reading.call, results)

    def _best_guess(
        self, chain: Chain, size: Domain, results: Sequence[str]
    ) -> tuple[CourseCall, Probed] | None:
        """The first guess under which the most results are recognized. A guess that varies the
        number of components is preferred, since a fixed number may keep all of them by chance."""
        values = (each.value for each in chain.settings if isinstance(each.value, (list, tuple)))
        lists = [
            tuple(each) for each in values if each and all(type(n) is int and n >= 0 for n in each)
        ]
        best: tuple[CourseCall, Probed] | None = None
        for guess in _with_scalings(chain, size):
            if not (seen := self._probed(guess, results)):
                continue
            called = recognize.recognized(guess, seen, lists)
            is_sized = seen.follows_k or any(each.follows_k for each in called.results.values())
            if "k" in variables_in(called.code) and not is_sized:
                continue  # that setting is no count, or it does not show here
            if best is None or _merit(called, seen) > _merit(*best):
                best = called, seen
            if len(best[0].results) == len(seen.values):
                break
        return best

    def _with_unknown(self, called: CourseCall, seen: Probed, unknown: Sequence[str]) -> CourseCall:
        """Add the results that were not recognized. If a known mistake explains one, it gets the
        meaning that it should have, and the solution fails. The rest are compared with its own."""
        called = self._with_mistakes(called, seen, unknown)
        left = [result for result in unknown if result not in called.results]
        raw = replace(called, results=dict.fromkeys(left, Quantity(LIKE_SOLUTION)))
        first, again = (
            self._probed(raw, left, before) if left else None for before in ("", _OTHER_SEED)
        )
        kept = [
            r
            for r in left
            if first and r in first.values and recognize.is_comparable(first, again, r)
        ]
        return replace(
            called, results={**called.results, **dict.fromkeys(kept, Quantity(LIKE_SOLUTION))}
        )

    def _with_mistakes(
        self, called: CourseCall, seen: Probed, unknown: Sequence[str]
    ) -> CourseCall:
        """With the meanings that explain the most results by the fewest mistakes."""
        choices = ([*recognize.lookalikes(called, seen, result), None] for result in unknown)
        knows_n = not variables_in(called.code) & GIVEN.keys() - {"Xc"}
        explained: list[tuple[CourseCall, set[str]]] = []
        for choice in islice(product(*choices), _MOST_LOOKALIKES):
            meant = {result: each for result, each in zip(unknown, choice, strict=True) if each}
            tried = replace(called, results={**called.results, **meant})
            judged = meant and meant.keys() <= tried.judged_by_laws().keys()
            mistakes = self._mistakes_in(tried) if judged else set()
            # Any multiple of the variances looks like a wrong divisor, and without n it is none.
            if mistakes and (knows_n or mistakes != {"wrong-divisor"}):
                explained.append((tried, mistakes))
        if not explained:
            return called
        best, mistakes = max(explained, key=_plausibility)
        is_raw = all(each.full for each in best.results.values() if each.role in _PAIRS)
        if is_raw and mistakes <= {"unsorted", "ascending"} and best.function in self.sorted_later:
            raw = {r: replace(q, unordered=q.role in _PAIRS) for r, q in best.results.items()}
            return replace(best, results=raw)
        return best

    def _with_new_rows(self, called: CourseCall, chain: Chain) -> CourseCall:
        """A step that projects must also project rows that were not in the training data."""
        last, results = called.code.rpartition("\n")[2], called.results
        rows = [r for r, quantity in results.items() if r.isidentifier() and is_of_rows(quantity)]
        is_fitted = len(chain.numbers) > 1 or any(
            "components" in n for n in variables_in(last) & GIVEN.keys()
        )
        if not (rows and is_fitted and variables_in(last) & {"X", "Xc"}):
            return called
        twice = replace(called, new_rows=True)
        seen = self._probed(twice, [NEW + result for result in rows])
        if seen and all(
            NEW + r in seen.values
            and recognize.is_quantity(
                twice, seen, NEW + r, results[r], twice.fixed_k, new_rows=True
            )
            for r in rows
        ):
            return twice
        # A method that fits again is meant to, but one that only transforms is making a mistake.
        transforms = chain.call.owner and not chain.call.changed
        return twice if transforms and self._mistakes_in(twice) else called

    def _skipping_its_failures(self, called: CourseCall) -> CourseCall:
        """Students are spared the unusual cases on which the solution fails in no known way."""
        for _ in range(3):  # a failure stops the later cases from being tried
            examination = self.replayed(called).examination
            failed = [o.case for o in examination.outcomes if o.failures] if examination else []
            unusual = all(case.tags & {MAY_REFUSE, FURTHER} for case in failed)
            if not (examination and failed and unusual) or examination.explained:
                break
            called = replace(called, skip=(*called.skip, *(case.name for case in failed)))
        return called


def _merit(called: CourseCall, seen: Probed) -> tuple[int, ...]:
    return seen.follows_k, len(called.results)


def _plausibility(explained: tuple[CourseCall, set[str]]) -> tuple[int, ...]:
    """A square matrix that is read the wrong way round always looks like rows for columns."""
    called, mistakes = explained
    return len(called.results), "rows-for-columns" not in mistakes, -len(mistakes)


def _sizes(chain: Chain) -> list[Domain]:
    """Any size, and failing that the size of the solution's own data."""
    shape = chain.data.shape if chain.data else (0, 0)
    n, d = shape[0], prod(shape[1:])
    n, d = n * (4 <= n <= MAX_SAMPLES), d * (2 <= d <= MAX_FEATURES)
    return list(
        dict.fromkeys(Domain(rows or None, width or None) for rows in (0, n) for width in (0, d))
    )


def _with_scalings(chain: Chain, size: Domain) -> Iterator[CourseCall]:
    traits = {
        t for n in chain.numbers for a in chain.calls[n].arguments for t in (a.row_of or a).traits
    }
    standardized = any(
        {f"standardized {way}", f"centered {way}"} <= traits for way in ("columns", "rows")
    )
    for guess in chain.guesses():
        names = variables_in(guess.code)
        scalings = list(SCALINGS.values())
        if "Xc" in names:  # it gets its data as the solution's own code handed it over
            scalings = [
                each for each in scalings if each.scaling == ("sd" if standardized else "none")
            ]
        elif not names & {"X", "table", "true_scale"}:
            scalings = scalings[:1]
        if "true_scale" in names:  # unscaled, it is all ones, and forgetting it would not show
            scalings = [each for each in scalings if each.scaling != "none"]
        domain = Domain(size.n, size.d or guess.domain.d)
        yield from (replace(guess, scaling=each, domain=domain) for each in scalings)
