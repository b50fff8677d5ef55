"""Make random starts repeat, whichever generator the subject uses."""

import os
import random
import sys
import time
from typing import Any

import numpy as np

_FIXED_DATE = 1.7e9
#: Stands in for the system's entropy.
_entropy = random.Random(0)
_started = [time.monotonic()]


def reseed() -> None:
    """Before each load and each call, so that neither depends on what ran before."""
    _entropy.seed(1)
    _started[0] = time.monotonic()
    random.seed(0)
    np.random.seed(0)
    # Every numpy generator that is given no seed takes one from here.
    vars(np.random.bit_generator)["randbits"] = _entropy.getrandbits
    if seed_torch := getattr(sys.modules.get("torch"), "manual_seed", None):
        seed_torch(0)


def replace_system_entropy() -> None:
    """For a submission only: a library under test may need names that are truly unique."""
    seed = random.Random.seed

    def repeatable_seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, _entropy.getrandbits(128) if a is None else a, version)

    random.Random.seed = repeatable_seed  # type: ignore[method-assign]
    vars(random)["seed"] = vars(random)["_inst"].seed
    vars(os)["urandom"] = vars(random)["_urandom"] = _entropy.randbytes
    # `seed(int(time.time()))` is a common way to ask for no seed.
    vars(time)["time"] = lambda: _FIXED_DATE + time.monotonic() - _started[0]
