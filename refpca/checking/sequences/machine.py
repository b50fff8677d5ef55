"""A Hypothesis state machine over the calls that a user can make.

It draws from all that any library may offer, so that one seed gives every library the same
sequences, less what that library lacks. Its state is the calls so far. They are made afresh for
each look at the model, so that looking changes nothing, and a failure is a script already.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from random import Random
from unittest.mock import patch
from zlib import crc32

import hypothesis
from hypothesis import stateful
from hypothesis import strategies as st

from refpca.checking.libraries.adapter import Adapter
from refpca.checking.sequences.use import FITS, Request, Step, Use
from refpca.spec.cases.case import Case
from refpca.worker.forms import SPARSE

#: The cases that it runs on, besides the user's own.
WALKED = ("plain", "iris", "wide", "rows-50", "integers", "counts")
_SEQUENCES, _STEPS = 18, 5
_REQUESTS: tuple[Request, ...] = (None, None, None, "default", "default", "all", 1, 0.6, 0.9)
_FORMS = (*["array"] * 7, "frame", "labelled-frame", "fortran", "read-only", *SPARSE[:4])
_DTYPES = (None, None, None, "float32", "int32")
_BATCHES: tuple[Step, ...] = ("partial_fit", "partial_fit 2", "partial_fit 1")


class Calls(stateful.RuleBasedStateMachine):
    """`hold` is given the use so far after every step."""

    def __init__(self, hold: Callable[[Use], object], random: Random) -> None:
        super().__init__()
        self._hold, self._random, self._use = hold, random, Use()

    @stateful.initialize()
    def make_and_fit(self) -> None:
        # Hypothesis likes to repeat earlier runs' choices, and a few runs must cover many options.
        random = self._random
        self._use = Use(
            steps=(random.choice((*FITS, "partial_fit")),),
            k=random.choice(_REQUESTS),
            whiten=random.random() < 0.4,
            form=random.choice(_FORMS),
            dtype=random.choice(_DTYPES),
            new_rows=random.choice((None, None, 1, 2)),
        )

    @stateful.rule(step=st.sampled_from(FITS))
    def refit(self, step: Step) -> None:
        self._take(step)

    @stateful.rule(step=st.sampled_from(_BATCHES))
    def partial_fit(self, step: Step) -> None:
        self._take(step)

    @stateful.rule()
    def transform(self) -> None:
        self._take("transform")

    @stateful.rule()
    def inverse(self) -> None:
        self._take("inverse")

    @stateful.rule()
    def read_attributes(self) -> None:
        self._take("read")

    @stateful.rule()
    def save_and_load(self) -> None:
        self._take("save")

    @stateful.invariant()
    def the_model_is_that_of_the_rows_seen(self) -> None:
        self._hold(self._use)

    def _take(self, step: Step) -> None:
        self._use = replace(self._use, steps=(*self._use.steps, step))


def walk(adapter: Adapter, case: Case, hold: Callable[[Use], object]) -> None:
    """Run the machine. `hold` notes a failure and goes on, so that no fault hides another."""
    settings = hypothesis.settings(
        hypothesis.settings.get_profile("default"),  # and not the user's, or the one for CI
        max_examples=_SEQUENCES,
        stateful_step_count=_STEPS,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )

    random = Random(case.name)

    @hypothesis.seed(crc32(case.name.encode()))
    class Walk(Calls):
        def __init__(self) -> None:
            super().__init__(lambda use: hold(possible_part(use, adapter, case)), random)

    with _without_local_constants():
        stateful.run_state_machine_as_test(Walk, settings=settings)


@contextmanager
def _without_local_constants() -> Iterator[None]:
    """Hypothesis mixes in numbers from the source of whatever is imported, so that an edit to the
    user's code would change the sequences. It has no setting against that."""
    providers = sys.modules.get("hypothesis.internal.conjecture.providers")
    provider = getattr(providers, "HypothesisProvider", None)
    with ExitStack() as stack:
        if hasattr(provider, "_maybe_draw_constant"):
            stack.enter_context(patch.object(provider, "_maybe_draw_constant", _no_constant))
        yield


def _no_constant(*arguments: object, **options: object) -> None:
    return None


def possible_part(use: Use, adapter: Adapter, case: Case) -> Use:
    """A plain fit, with each step and then each option that the library and the case allow."""
    found = Use(use.steps[:1])
    if not found.is_possible(adapter, case):
        found = Use()
    for step in use.steps[1:]:
        longer = replace(found, steps=(*found.steps, step))
        found = longer if longer.is_possible(adapter, case) else found
    for name in ("whiten", "k", "form", "dtype", "new_rows"):
        richer = replace(found, **{name: getattr(use, name)})
        found = richer if richer.is_possible(adapter, case) else found
    return found
