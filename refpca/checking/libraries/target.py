"""A subject, ready to check."""

from dataclasses import dataclass, replace
from functools import partial

from refpca.checking.libraries.adapter import Adapter
from refpca.checking.libraries.subject import LibrarySubject
from refpca.engine.decide import Doubt
from refpca.engine.reading import Call
from refpca.engine.replies import Crash, Reply
from refpca.spec.cases.named import named_cases


@dataclass(frozen=True)
class Target:
    """`declared` is False where the conventions were found out. With an `obstacle` nothing can be
    checked, and with a `doubt` a pass is for review."""

    adapter: Adapter
    subject: LibrarySubject
    declared: bool = True
    obstacle: Crash | Doubt | None = None
    doubt: Doubt | None = None
    unjudged: tuple[str, ...] = ()

    def probe(self, code: str, share: float | None = None) -> Reply:
        """Run the code, and then every output, on an easy case."""
        call = Call("", code, "fraction" if share else "count", fixed_share=share)
        return self.subject.run(call, named_cases()["plain"], list(self.adapter.outputs.values()))

    def with_what_it_offers(self) -> "Target":
        """Without the outputs that a probe shows it not to have, nor fractions if it takes none."""
        adapter = self.adapter
        found = zip(adapter.outputs.items(), self.probe(adapter.fit).values, strict=False)
        outputs = {role: text for (role, text), value in found if not _is_absent(text, value.crash)}
        target = replace(self, adapter=replace(adapter, outputs=outputs or adapter.outputs))
        if "fraction" not in adapter.features:
            return target
        replies = map(partial(target.probe, adapter.features["fraction"]), (0.3, 0.95))
        if len({sum(a.size for v in r.values for a in v.arrays.values()) for r in replies}) > 1:
            return target
        features = {name: code for name, code in adapter.features.items() if name != "fraction"}
        return replace(
            target,
            adapter=replace(target.adapter, features=features),
            unjudged=("a fraction for k, which it does not seem to take",),
        )


def _is_absent(expression: str, crash: Crash | None) -> bool:
    """An output that is there and fails, if only on a misspelt attribute, is a fault to report."""
    if crash is None:
        return False
    missing = crash.message.partition("has no attribute")[2] or crash.message
    name = missing.partition("'")[2].partition("'")[0]
    is_own = f"model.{name}" == expression or f"[{name!r}]" in expression
    is_unset = crash.message == "it is None" and "(" not in expression
    is_missing = crash.kind in ("AttributeError", "KeyError") and is_own
    return is_missing or is_unset or crash.kind == "NotImplementedError"
