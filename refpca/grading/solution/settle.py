"""Turn a recorded call into one for the assignment, by trying ways to write it on the solution."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from refpca.engine.quantities import GIVEN
from refpca.engine.reading import variables_in
from refpca.grading.course.course import NEW, CourseCall, is_of_rows
from refpca.grading.course.replay import replay_as_given
from refpca.grading.course.work import Work
from refpca.grading.rules import Rules
from refpca.grading.solution import recognize
from refpca.grading.solution.chain import Chain
from refpca.grading.solution.guesses import guesses, sizes_to_try
from refpca.grading.solution.recognize import Probed
from refpca.grading.solution.unrecognized import mistakes_in, with_comparable, with_mistaken
from refpca.spec.cases.classroom import FURTHER, MAY_REFUSE, Domain


@dataclass(frozen=True)
class Settler:
    """`shown` are the attributes that the solution's own code reads from outside their class, and
    `declared` those that the starter sets up. The rest are the solution's own business."""

    solution: Work
    shown: Collection[str]
    declared: Collection[str]
    #: Those of the `declared` that the starter's code does not read either, so any layout will do.
    unread: Collection[str]
    #: The functions whose eigenpairs other code sorts.
    sorted_later: Collection[str]

    def settled(self, chain: Chain) -> CourseCall | None:
        """None if the solution cannot be called so on other data."""
        own, earlier = self._results(chain)
        for size in sizes_to_try(chain):
            if best := self._best_guess(chain, size, [*own, *earlier]):
                break
        else:
            return None
        called, seen = best
        # The probes may agree on a number of components by chance.
        if called.fixed_k and "wrong-k" in mistakes_in(self.solution, called):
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
        may_be_unsorted = called.function in self.sorted_later
        called = with_mistaken(
            self.solution, called, seen, claimed, may_be_unsorted=may_be_unsorted
        )
        called = with_comparable(self.solution, called, claimed)
        called = replace(called, results={r: called.results[r] for r in own if r in called.results})
        unread = tuple(
            result
            for result, quantity in {**called.results, **called.after}.items()
            if quantity.role == "components" and result.partition(".")[2] in self.unread
        )
        called = replace(called, any_layout=unread)
        return self._skipping_its_failures(self._with_new_rows(called, chain))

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
        for guess in guesses(chain, size):
            if not (seen := recognize.probed(self.solution, guess, results)):
                continue
            called = recognize.recognized(guess, seen, lists)
            is_sized = seen.follows_k or any(each.follows_k for each in called.results.values())
            is_counted = called.request == "count" and seen.varies_with_k
            if "k" in variables_in(called.code) and not (is_sized or is_counted):
                continue  # that setting is no count, or it does not show here
            if best is None or _merit(called, seen) > _merit(*best):
                best = called, seen
            if len(best[0].results) == len(seen.values) and not _is_pca_of_scores(best[0]):
                break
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
        seen = recognize.probed(self.solution, twice, [NEW + result for result in rows])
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
        return twice if transforms and mistakes_in(self.solution, twice) else called

    def _skipping_its_failures(self, called: CourseCall) -> CourseCall:
        """Students are spared the unusual cases on which the solution fails in no known way."""
        for _ in range(3):  # a failure stops the later cases from being tried
            examination = replay_as_given(self.solution, called, Rules(), self.solution).examination
            failed = [o.case for o in examination.outcomes if o.failures] if examination else []
            unusual = all(case.tags & {MAY_REFUSE, FURTHER} for case in failed)
            if not (examination and failed and unusual) or examination.explained:
                break
            called = replace(called, skip=(*called.skip, *(case.name for case in failed)))
        return called


def _merit(called: CourseCall, seen: Probed) -> tuple[int, ...]:
    return seen.follows_k, len(called.results), not _is_pca_of_scores(called)


def _is_pca_of_scores(called: CourseCall) -> bool:
    """Scores have the same PCA as their data, so `pca(top_scores, k)` gives right results even if
    the function is meant to get data."""
    given = variables_in(called.code) & {"X", *GIVEN}
    return bool(called.results) and given in ({"top_scores"}, {"true_scores"})
