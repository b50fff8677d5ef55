"""A use as Python source: the lines that run the library, which a bug report repeats."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from refpca.checking.libraries.adapter import Adapter
from refpca.checking.libraries.target import scaling_of
from refpca.checking.outputs import DENSITY
from refpca.checking.sequences.calls import with_k, without_k
from refpca.checking.sequences.use import FEATURE_OF, FITS, Step, Use, is_batch
from refpca.engine.reading import Call, Output, Reading, Request, renamed
from refpca.spec.cases.case import Case
from refpca.spec.laws.answer import Role
from refpca.worker.forms import FORMS, SPARSE

#: Set by the lines of a use to whether the inverse has changed the scores that it was handed.
SCORES_CHANGED = "scores_changed"
# Other data for earlier fits. The second has another shape too.
_EARLIER = ("{0}[:, ::-1] * 2 + 1", "np.vstack([{0}, {0}[:1] * 3])[:, [0, *range({0}.shape[1])]]")


def reading_of(adapter: Adapter, use: Use, case: Case, without: Sequence[Role] = ()) -> Reading:
    """The use's lines, and the outputs to read after them, except those in `without`."""
    outputs = {r: text for r, text in _outputs(adapter, use).items() if r not in without}
    lines = [*_twin(adapter, use), *_with_nan(adapter, use), *_calls(adapter, use, case)]
    if use.nan:  # The outputs are taken at once, while X is still the spoiled copy.
        lines += [f"{role}_ = {text}" for role, text in outputs.items()]
        outputs = {role: f"{role}_" for role in outputs}
    count, share = use.count(adapter, case), use.k if isinstance(use.k, float) else None
    request: Request = "fraction" if share else "count" if count else "own"
    return Reading(
        adapter.name,
        Call("", "\n".join(lines), request, use.form, fixed_k=count, fixed_share=share),
        tuple(
            Output(role, text, "roots", "1")
            if role == "singular_values"
            else Output(role, text, divisor=adapter.divisor)
            for role, text in outputs.items()
        ),
        scaling_of(adapter),
    )


def _outputs(adapter: Adapter, use: Use) -> dict[Role, str]:
    outputs = dict(adapter.outputs)
    if use.steps[use.last_fit] == "fit_transform" and "batches-after-fit" not in use.traits:
        outputs["fit_scores"] = "fit_scores"
    if use.twin:
        outputs[_twin_role(adapter)] = "twin"
    if use.whiten:
        outputs = _unwhitened(outputs)
    skipped = adapter.outputs.keys() - set(use.roles(adapter))
    return {
        r: t for r, t in outputs.items() if r not in skipped and (not use.only or r in use.only)
    }


def _unwhitened(outputs: dict[Role, str]) -> dict[Role, str]:
    """The scores as `whitened`, and times their standard deviations in their usual roles."""
    scaled: tuple[Role, ...] = ("scores", "new_scores", "fit_scores", "twin_scores")
    found = {role: text for role, text in outputs.items() if role not in scaled}
    if "scores" in outputs:
        found["whitened"] = outputs["scores"]
    if variances := outputs.get("variances"):
        width = f"len({outputs['components']})" if "components" in outputs else "k"
        deviations = f"np.sqrt(np.abs(np.asarray({variances})[:{width}]))"
        found |= {r: f"np.asarray({outputs[r]}) * {deviations}" for r in scaled if r in outputs}
    return found


def _twin_role(adapter: Adapter) -> Role:
    return "twin_components" if "components" in adapter.outputs else "twin_scores"


def _twin(adapter: Adapter, use: Use) -> Iterator[str]:
    if use.twin:
        yield "X_again = X.copy()"
        yield from _statements(adapter, Use(k=use.k, whiten=use.whiten), [["X"]])
        yield f"twin = np.array({adapter.outputs.get('components') or adapter.outputs['scores']})"
        yield "X = X_again"


def _with_nan(adapter: Adapter, use: Use) -> Iterator[str]:
    if use.nan and adapter.missing == "drop-rows":
        yield "X = np.insert(X, 1, X[0] * 3, axis=0)\nX[1, -1] = np.nan"
    elif use.nan:
        yield "X = X.copy()\nX[1, -1] = np.nan"


def _calls(adapter: Adapter, use: Use, case: Case) -> Iterator[str]:
    """The other data that it needs, in its form, and then the calls."""
    form, runs = FORMS[use.form], _runs(use.steps)
    has_batches = any(map(is_batch, runs[-1]))
    rows = "X.toarray()" if use.form in SPARSE else "np.asarray(X)" if form.imports else "X"
    in_form = "{}" if use.form == "array" else form.source
    if form.imports and (has_batches or runs[:-1]):
        yield form.imports
    names = ["earlier", "earliest"][: len(runs) - 1]
    for name, recipe in zip(names, _EARLIER, strict=False):
        yield f"{name} = {recipe.format(rows)}"
        if use.form != "array":
            yield f"{name} = {in_form.format(name)}"
    data = [[names[min(back, 2) - 1]] for back in range(len(runs) - 1, 0, -1)]
    if has_batches:
        cuts = _cuts(runs[-1], len(case.X), use.count(adapter, case) or 1)
        yield f"batches = np.split({rows}, {cuts})"
        if use.form != "array":
            yield f"batches = [{in_form.format('batch')} for batch in batches]"
        data.append([f"batches[{i}]" for i in range(len(cuts) + 1)])
    else:
        data.append(["X"])
    yield from _statements(adapter, use, data)


def _statements(adapter: Adapter, use: Use, data: Sequence[Sequence[str]]) -> Iterator[str]:
    """`data` names what each run of steps is fitted to, piece by piece."""

    def given(source: str) -> str:
        if use.k == "default":
            return without_k(source)
        return with_k(source, "mle") if use.k == "mle" else source

    if not (methods := adapter.methods) or use == Use():
        features = [FEATURE_OF[t] for t in use.traits & FEATURE_OF.keys() - set(adapter.accepts)]
        yield given(adapter.features[features[0]] if features else adapter.fit)
        return
    yield given(methods["new_whitened" if use.whiten else "new"])
    for run, pieces in zip(_runs(use.steps), data, strict=True):
        is_last, left = pieces is data[-1], list(pieces)
        seen = pieces[0]
        for step in run:
            if step in FITS or is_batch(step):
                # The case's rows are each given once, but an earlier fit's may come again.
                if left or not is_last:
                    yield renamed(methods[step.split()[0]], X=left.pop(0) if left else seen)
            else:
                yield from _passive_step(adapter, step, seen, "Y" if is_last else seen)


def _passive_step(adapter: Adapter, step: Step, seen: str, new: str) -> Iterator[str]:
    """A step that should leave the model as it is."""
    outputs = adapter.outputs
    if step == "transform":
        yield renamed(outputs["new_scores"], X=seen, Y=new)
    elif step == "inverse":
        yield f"T = np.array({renamed(outputs['scores'], X=seen)})\nT_before = T.copy()"
        yield adapter.methods["inverse"]
        yield f"{SCORES_CHANGED} = not np.array_equal(T, T_before, equal_nan=True)"
    elif step == "read":
        fitted = [
            t for r, t in outputs.items() if r not in DENSITY[1:] and t == renamed(t, X="", Y="")
        ]
        yield ", ".join(fitted) or "pass"
    else:
        yield adapter.methods[step]


def _runs(steps: Sequence[Step]) -> list[list[Step]]:
    """The steps from each fit to the next."""
    runs: list[list[Step]] = []
    for step in steps:
        if step in FITS or not runs:
            runs.append([])
        runs[-1].append(step)
    return runs


def _cuts(run: Sequence[Step], n: int, k: int) -> list[int]:
    """Where to split n rows into batches. The first has enough rows for k components, and those of
    no fixed size share what is left. With too few rows, batches after the first are dropped."""
    least = min(k + 1, n - 1)
    fixed = {"partial_fit few": least, "partial_fit 2": 2, "partial_fit 1": 1}
    first, *later = (fixed.get(step, 0) for step in run if step in FITS or is_batch(step))
    while least + sum(size or 1 for size in later) > n:
        later.pop(0)
    sizes = [first if first == least and 0 in later else 0, *later]
    share = (n - sum(sizes)) // sizes.count(0)
    if not sizes[0] and share < least:
        sizes[0] = least
        share = (n - sum(sizes)) // sizes.count(0)
    return list(accumulate(size or share for size in sizes[:-1]))
