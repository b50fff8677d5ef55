"""A state machine over the calls that a user can make, driven by Hypothesis.

Its state is a `Use`: the options, and the calls so far. Each step adds one call, and the model is
checked after every step. The calls are made afresh for each check, so a check cannot change the
model, and a failing use is already a script.

It draws from all that any library may offer, so one seed gives every library the same sequences,
less what that library lacks.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from random import Random

import hypothesis
from hypothesis import strategies as st

from refpca.checking.libraries.adapter import Adapter
from refpca.checking.sequences.use import FITS, Request, Step, Use
from refpca.spec.cases.case import Case
from refpca.worker.forms import SPARSE

_SEQUENCES, _STEPS = 18, 5
_BYTES_FOR_A_SEQUENCE = 256
# A value that is listed several times is drawn that much more often.
_REQUESTS: tuple[Request, ...] = (None, None, None, "default", "default", "all", 1, 0.6, 0.9)
_FIRST_FITS = st.builds(
    Use,
    steps=st.tuples(st.sampled_from([*FITS, "partial_fit"])),
    k=st.sampled_from(_REQUESTS),
    whiten=st.sampled_from([False, False, False, True, True]),
    form=st.sampled_from(
        [*["array"] * 7, "frame", "labelled-frame", "fortran", "read-only", *SPARSE[:4]]
    ),
    dtype=st.sampled_from([None, None, None, "float32", "int32"]),
    new_rows=st.sampled_from([None, None, 1, 2]),
)
_CALLS: tuple[tuple[Step, ...], ...] = (
    FITS,
    ("partial_fit", "partial_fit 2", "partial_fit 1"),
    ("transform",),
    ("inverse",),
    ("read",),
    ("save",),
)


def walk(adapter: Adapter, case: Case, check: Callable[[Use], object]) -> None:
    """Run the machine. `check` notes a failure and goes on, so that no fault hides another."""
    for use in _states(case.name):
        check(_possible_part(use, adapter, case))


@cache
def _states(seed: str) -> list[Use]:
    """The state after each step of each sequence."""
    states: list[Use] = []

    @hypothesis.settings(database=None, deadline=None, verbosity=hypothesis.Verbosity.quiet)
    @hypothesis.given(st.data())
    def sequence(data: st.DataObject) -> None:
        states.append(use := data.draw(_FIRST_FITS))
        for _ in range(_STEPS - 1):
            step = data.draw(st.sampled_from(_CALLS).flatmap(st.sampled_from))
            states.append(use := replace(use, steps=(*use.steps, step)))

    # Hypothesis's own generator, which also runs its RuleBasedStateMachine, mixes in numbers from
    # the source of imported modules. An edit to the user's code would then change the sequences.
    random = Random(seed)
    for _ in range(_SEQUENCES):
        sequence.hypothesis.fuzz_one_input(random.randbytes(_BYTES_FOR_A_SEQUENCE))  # type: ignore[attr-defined]
    return states


def _possible_part(use: Use, adapter: Adapter, case: Case) -> Use:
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
