import os

# Tiny matrices gain nothing from threads, and parallel test processes would fight over them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from hypothesis import HealthCheck, settings

_unhurried = settings(
    deadline=None, suppress_health_check=[HealthCheck.too_slow], report_multiple_bugs=False
)
settings.register_profile("quick", _unhurried, max_examples=40, derandomize=True)
settings.register_profile("long", _unhurried, max_examples=2000, derandomize=False)
settings.load_profile("quick")
