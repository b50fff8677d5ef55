"""Answer the judge's requests about one subject."""

import json
import re
import types
from collections.abc import Sequence
from contextlib import nullcontext
from functools import lru_cache
from math import inf
from typing import Any

import numpy as np

from refpca.worker import chance, forms, ready_made
from refpca.worker.calls import Recording
from refpca.worker.crashes import describe, own_frames
from refpca.worker.loader import Chunk, Modules, attempt
from refpca.worker.recorder import Recorder
from refpca.worker.standins import Anything
from refpca.worker.values import Found, NotNumbers, as_array, explore

Reply = dict[str, Any]


class Session:
    plots = False

    def __init__(self) -> None:
        self._modules = Modules((), python2=False)

    def load(self, *, modules: Sequence[str], chunks: Sequence[Chunk], python2: bool) -> Reply:
        chance.reseed()
        self._modules = Modules(modules, python2=python2)
        return {"crashes": self._modules.load(chunks)}

    def record(
        self,
        *,
        modules: Sequence[str],
        chunks: Sequence[Chunk],
        python2: bool,
        tolerance: float,
        absent: Sequence[str] = (),
    ) -> Reply:
        """Load, and note each call into the program from now on. The `absent` names hold a
        stand-in until a statement sets them, so that a call on missing data is still made."""
        self._modules = Modules(modules, python2=python2, plots=self.plots)
        self._recorder = Recorder(self._modules, tolerance)
        for module in self._modules.by_name.values():
            vars(module).update(dict.fromkeys(absent, Anything()))
        crashes = []
        for name, code in chunks:
            namespace = vars(self._modules.by_name[name])
            with np.errstate(all="ignore"):
                crashes.append(attempt(code, namespace))
            self._recorder.watch(namespace)
        return {"crashes": crashes}

    def recorded(self) -> Reply:
        return {"document": json.dumps(self._recorder.calls)}

    def run(
        self,
        *,
        module: str,
        setup: str,
        expressions: Sequence[str],
        inputs: dict[str, Any],
        data: dict[str, Any],
        form: str,
        script: Sequence[tuple[bytes, dict[str, str]]],
        look_inside: bool,
        watch: tuple[str, ...] | None,
        max_events: float = inf,
        widen: str = "",
    ) -> Reply:
        """Run the setup, then evaluate each expression. `data` are the inputs that take `form`.

        `widen` is source that changes the data first, and defines `narrow` for each result.
        """
        chance.reseed()
        ready_made.ran.clear()
        self._modules.typed = str(inputs.get("k", 2))
        self._modules.printed.clear()
        self._modules.skipped.clear()
        reply: Reply = {"crash": None, "values": [], "crashes": [], "changed": False}
        wide = {"np": np, **data}
        if widen:
            exec(_compiled(widen, "exec"), wide)
            data = {name: wide[name] for name in data}
        scope = self._scope(module) | inputs
        scope["script"] = lambda X, k, Y=None: self._run_script(
            module, script, {"__data__": X, "__k__": k, "__new__": Y}, reply["crashes"], look_inside
        )
        handed: list[tuple[Any, Any]] = []
        recording = Recording(watch or (), max_events)

        def evaluate(source: str, mode: str) -> Any:
            # Fresh copies each time, so that a call which changes its input spoils no other.
            for name in _names(source) & data.keys():
                scope[name] = forms.in_form(form, data[name])
                handed.append((scope[name], data[name]))
            with nullcontext() if watch is None else recording.running():
                return eval(_compiled(source, mode), scope)

        try:
            evaluate(setup, "exec")
        except BaseException as error:
            reply["crash"] = _with_variables(error) if look_inside else describe(error)
            expressions = ()
        for expression in expressions:
            try:
                value = evaluate(expression, "eval")
                found = (
                    explore(expression, value) if look_inside else [(expression, as_array(value))]
                )
                if widen:
                    found = [(path, wide["narrow"](array)) for path, array in found]
                reply["values"].append({"arrays": found, "crash": None})
            except BaseException as error:
                reply["values"].append({"arrays": [], "crash": describe(error)})
        reply["changed"] = any(_changed(*pair) for pair in handed)
        reply["skipped"] = self._modules.skipped
        reply["calls"] = sorted(recording.calls | ready_made.ran)
        reply["calls_cut_short"] = recording.events_left < 0
        return reply

    def _scope(self, module: str) -> dict[str, Any]:
        own = self._modules.by_name
        helpers = {
            "np": np,
            "list": list,
            "saved": forms.saved,
            "printed": lambda: tuple(self._modules.printed),
        }
        # A chain of steps may span the submission's files.
        others = {name: value for each in own.values() for name, value in vars(each).items()}
        return others | vars(own[module]) | helpers

    def _run_script(
        self,
        module: str,
        statements: Sequence[tuple[bytes, dict[str, str]]],
        inputs: dict[str, Any],
        crashes: list[Any],
        look_inside: bool,
    ) -> types.SimpleNamespace:
        """Run top-level code, and keep what each statement assigns under a name of its own."""
        namespace = vars(self._modules.fresh(module))
        namespace |= vars(self._modules.by_name[module]) | inputs
        namespace["__frame__"] = forms.as_table
        kept = types.SimpleNamespace()
        for code, captures in statements:
            crash = attempt(code, namespace)
            if crash and look_inside and not any(crashes):
                crash["variables"] = _arrays_among(namespace)
            crashes.append(crash)
            for name, variable in captures.items():
                if crash:
                    namespace.pop(variable, None)  # an earlier value must not pass for this result
                elif variable in namespace:
                    # A later statement sets it again, and may do so in place.
                    value = namespace[variable]
                    is_early = name != variable and isinstance(value, np.ndarray)
                    setattr(kept, name, value.copy() if is_early else value)
        return kept


def _with_variables(error: BaseException) -> Reply:
    variables = {name: v for frame, _ in own_frames(error) for name, v in frame.f_locals.items()}
    return describe(error) | {"variables": _arrays_among(variables)}


def _arrays_among(variables: dict[str, Any]) -> list[Found]:
    arrays = {name: value for name, value in variables.items() if isinstance(value, np.ndarray)}
    return explore("frame", types.SimpleNamespace(**arrays))


def _changed(handed: Any, original: Any) -> bool:
    is_alike = type(handed) is np.ndarray and handed.dtype == original.dtype
    if is_alike and handed.tobytes() == original.tobytes():
        return False
    try:
        return not np.array_equal(as_array(handed).reshape(original.shape), original, True)
    except (NotNumbers, ValueError):
        return True


@lru_cache(maxsize=256)
def _compiled(source: str, mode: str) -> types.CodeType:
    code: types.CodeType = compile(source, "<reading>", mode)
    return code


@lru_cache(maxsize=256)
def _names(source: str) -> set[str]:
    return set(re.findall(r"(?<![\w.])\w+", source))
