"""Which value is the components."""

from dataclasses import replace

import numpy as np

from refpca.engine.convert import right_value
from refpca.engine.decide import Doubt
from refpca.engine.reading import Output
from refpca.reader import prose
from refpca.reader.meaning.shown import Draft
from refpca.reader.meaning.spectra import DIVISORS
from refpca.reader.meaning.vectors import Vectors, in_some_order, parallel
from refpca.spec.laws.tolerance import resembles


def read_components(draft: Draft) -> None:
    scores = draft.shown.scores
    wide = scores is not None and scores.value.shape != "n"
    options = [each for each in draft.shown.vectors if not (wide and each.value.shape == "d")]
    options = [each for each in options if _is_a_claim(draft, each)]
    if not options:
        _read_misshapen(draft)
        return
    best = min(options, key=lambda each: _doubt(draft, each))
    # A working matrix may be wider than the scores, and is then cut to them.
    full = best.full or (not best.value.deliberate and _compared_with_scores(draft, best) > 0)
    output = Output("components", best.value.path, transposed=best.transposed, full=full)
    output = replace(output, any_signs=draft.shown.behaviour.call.script is not None)
    if not best.is_unit:
        output = _as_loadings(draft, best, output) or output
        if output.kind == "loadings" and not _says_loadings(draft, best):
            reason = f"{output.expression} holds loadings, and nothing says that it is meant to"
            draft.left_out.append(Doubt(reason, "reading.outputs"))
        if _are_pictures(best):
            reason = f"the components in {output.expression} are scaled to a range, as for pictures"
            draft.assumed.append(Doubt(reason, "reading.outputs"))
        elif output.kind == "plain" and best.value.says("loading|cargas"):
            reason = f"{output.expression} may be loadings in a scaling that refpca does not know"
            draft.assumed.append(Doubt(reason, "reading.outputs"))
    draft.outputs["components"] = output


def _are_pictures(vectors: Vectors) -> bool:
    ends = np.array([(each.min(), each.max()) for each in map(vectors.on, vectors.value.arrays)])
    return len(ends) > 1 and bool(np.ptp(ends[0])) and resembles(ends, ends[[0] * len(ends)])


def sorts_in_vain(draft: Draft) -> bool:
    """Whether a script sorts all the eigenvectors, and then projects on others."""
    unused = (v for v in draft.shown.vectors if v.full and v.value.delivered)
    in_script = draft.shown.behaviour.call.script and draft.shown.scores
    return bool(in_script) and any(_are_eigenvectors(draft, v, ordered=True) for v in unused)


def _is_a_claim(draft: Draft, vectors: Vectors) -> bool:
    """Whether to hold the subject to these, or to take them for something else that it keeps."""
    shown, value = draft.shown, vectors.value
    named = value.meaning == "components"
    if value.path == draft.context.settings.outputs.get("components"):
        return True
    if value.says("importan|influen") and not named:  # the sizes of their entries
        return False
    if not (shown.scores or shown.reconstruction):
        plausible = vectors.is_unit or _are_eigenvectors(draft, vectors)
        return value.deliberate or plausible or value.says("vec|^ components $")
    if vectors.full and any(
        _are_eigenvectors(draft, each) for each in shown.vectors if each.value is value
    ):
        # The eigensolver's raw output says nothing about which components were then picked.
        picked = shown.reconstruction or (shown.scores and not shown.scores.full)
        if picked and not _are_eigenvectors(draft, vectors, ordered=True):
            return False
        return _made_the_scores(draft, vectors)
    if not value.deliberate and _compared_with_scores(draft, vectors) < 0:
        return False
    if not vectors.is_unit and (value.says("loading|cargas") or not named):
        return _made_the_scores(draft, vectors) and (
            value.deliberate or _as_loadings(draft, vectors, None) is not None
        )
    return _made_the_scores(draft, vectors) or value.deliberate or (named and not vectors.full)


def _doubt(draft: Draft, vectors: Vectors) -> tuple[int, ...]:
    value = vectors.value
    returned_as_such = (
        value.deliberate and not vectors.full and (vectors.is_unit or value.meaning == "components")
    )
    order = draft.shown.values.index(value)
    return (
        not (returned_as_such or _made_the_scores(draft, vectors)),
        vectors.full,
        value.shape == "d",
        not vectors.is_unit,
        not value.deliberate,
        _compared_with_scores(draft, vectors) != 0,
        value.shape in ("dd", "d") and not _are_eigenvectors(draft, vectors, ordered=True),
        not value.says("^ components $"),
        order if value.deliberate else -order,  # of working values, the latest
        vectors.full and not _are_eigenvectors(draft, vectors),
    )


def _compared_with_scores(draft: Draft, vectors: Vectors) -> int:
    """How many more vectors there are than columns of scores."""
    scores = draft.shown.scores
    if scores is None or scores.full:
        return 0
    cases = draft.shown.cases_of(vectors.value, scores.value)
    return max((len(vectors.on(c)) - scores.on(c).shape[1] for c in cases), key=abs, default=0)


def _made_the_scores(draft: Draft, vectors: Vectors) -> bool:
    """Whether the scores, or else the reconstruction, are the data times these vectors."""
    rows = draft.shown.scores or draft.shown.reconstruction
    if rows is None:
        return False
    step = max(vectors.value.step, rows.value.step)
    for case in draft.shown.cases_of(vectors.value, rows.value):
        V, linear, scale = vectors.on(case), rows.linear(case).T, draft.truth(case).scale
        if rows is draft.shown.scores:
            made = parallel(V, linear * scale, step) or parallel(V, linear, step)
        else:
            kept = V[: max(round(float(np.nan_to_num(linear.trace(), posinf=0, neginf=0))), 1)]
            made = resembles(kept.T @ kept, linear * scale / scale[:, None], 2 * step)
        if not made:
            return False
    return True


def _are_eigenvectors(draft: Draft, vectors: Vectors, *, ordered: bool = False) -> bool:
    test = parallel if ordered else in_some_order
    cases = draft.shown.cases_of(vectors.value)
    return all(test(vectors.on(c), draft.truth(c).components, vectors.value.step) for c in cases)


def _as_loadings(draft: Draft, vectors: Vectors, output: Output | None) -> Output | None:
    """The output as loadings, if it has their lengths. Those that Gram vectors have when they are
    not normalized count only if something calls them loadings."""
    case = next(iter(vectors.value.arrays))
    lengths = np.linalg.norm(vectors.on(case), axis=1)
    for divisor in (each for each in DIVISORS if each != "1" or _says_loadings(draft, vectors)):
        rows = Output("components", "", "loadings", divisor)
        right = right_value(rows, draft.standardization, draft.truth(case), len(lengths))
        if resembles(lengths, np.linalg.norm(right, axis=1), vectors.value.step):
            return replace(output or rows, kind="loadings", divisor=divisor)
    return None


def _says_loadings(draft: Draft, vectors: Vectors) -> bool:
    return vectors.value.says("loading|cargas") or prose.mentions_loadings(draft.context.text)


def _read_misshapen(draft: Draft) -> None:
    """A value that is called the components is judged as them, whatever its shape."""
    shown = draft.shown
    for value in shown.values:
        if value.meaning != "components" or not value.says("vec|components|basis|axes"):
            continue
        per_sample = Vectors(value, value.shape[:1] == "n")
        alone = shown.scores is None or shown.scores.value is value
        alone &= not prose.mentions_whitening(draft.context.text)
        if alone and value.shape in ("nk", "kn", "nd", "dn", "nn") and per_sample.is_unit:
            shown.scores = None
            turned = per_sample.transposed
            draft.outputs["components"] = Output("components", value.path, transposed=turned)
            return
