"""Which values are the scores and the reconstruction, and by which conventions."""

import re
from dataclasses import replace

import numpy as np

from refpca.engine.convert import right_value, variance_factor
from refpca.engine.decide import Doubt
from refpca.engine.reading import Output, variables_in
from refpca.reader import prose
from refpca.reader.meaning.finishing import finishing_of
from refpca.reader.meaning.rows import Rows
from refpca.reader.meaning.shown import Draft
from refpca.reader.meaning.spectra import DIVISORS
from refpca.reader.meaning.vectors import in_some_order
from refpca.spec.cases.case import Case
from refpca.spec.laws.tolerance import negligible, resembles


def prefer_right_scores(draft: Draft) -> None:
    """A script may project its data in a wrong way too, for contrast. That cannot pass either."""
    shown, taken = draft.shown, draft.shown.scores
    if not (taken and shown.behaviour.call.script) or _are_right(draft, taken):
        return
    rivals = (
        rows for rows in shown.projections if rows.value.delivered and rows.value.shape != "n"
    )
    if right := next((rows for rows in rivals if _are_right(draft, rows)), None):
        shown.scores = right
        reason = f"{right.value.path} holds the right scores, but {taken.value.path} does not"
        draft.left_out.append(Doubt(reason, "reading.outputs"))


def _are_right(draft: Draft, rows: Rows) -> bool:
    def is_right(case: Case) -> bool:
        got = rows.on(case)
        right = draft.right_scores(case, got.shape[1])
        return resembles(np.abs(got), np.abs(right), rows.value.step)

    return all(map(is_right, draft.shown.cases_of(rows.value)))


def read_scores(draft: Draft) -> None:
    rows = draft.shown.scores
    if rows is None:
        return
    output: Output | None = rows.output("scores")
    if rows.is_whitened and draft.context.settings.whitened is not False:
        output = _whitened(draft, rows)
    elif change := finishing_of(draft, rows):
        reason = f"the scores in {rows.value.path} are right but for {change}, which may be meant"
        for entries in (draft.assumed, draft.left_out):  # padding past k would pass unseen
            entries.append(Doubt(reason, "reading.outputs"))
    if output is None:
        return
    draft.outputs["scores"] = output
    for other in draft.free:
        if "m" in other.shape and other.shape.replace("m", "n") == rows.value.shape:
            draft.outputs.setdefault(
                "new_scores", replace(output, role="new_scores", expression=other.path)
            )


def read_reconstruction(draft: Draft) -> None:
    rows = draft.shown.reconstruction
    if rows is None:
        return
    output, value, call = rows.output("reconstruction"), rows.value, draft.shown.behaviour.call
    if _is_residual(draft, rows):
        return
    # A working value may be from another k than the scores are, or be something else.
    fits = value.meaning == "reconstruction" and _has_width_of_scores(draft, rows)
    if draft.outputs and not (value.deliberate or fits):
        return
    # Code that never had the mean cannot add it back, and a working value need not.
    given = {each.role for each in call.given}
    had_mean = "X" in variables_in(call.setup + value.path) or "mean" in given
    said_centered = value.says("cent|std|scaled|norm")
    may_lack_mean = said_centered or not (had_mean and value.deliberate)
    if may_lack_mean and negligible(rows.on(rows.case).mean(axis=0), value.first):
        output = replace(output, kind="centered")
        if had_mean and not (said_centered or _mean_is_added_later(draft, rows)):
            reason = (
                f"{value.path} lacks the mean, which is wrong if it is meant to rebuild the data"
            )
            draft.left_out.append(Doubt(reason, "reading.outputs"))
    elif _is_standardized(draft, rows) and not value.path.startswith("fitted."):
        output = replace(output, kind="centered")
        if not re.search("z.?score|standardi[sz]ed (units|space)", draft.context.docstring):
            reason = f"{value.path} rebuilds the standardized data, and not the original data"
            draft.left_out.append(Doubt(reason, "reading.outputs"))
    draft.outputs["reconstruction"] = output


def _mean_is_added_later(draft: Draft, rows: Rows) -> bool:
    alike = (Rows(each) for each in draft.shown.values if each.shape in ("nd", "dn"))
    means = (each.on(rows.case).mean(axis=0) for each in alike if each.case is rows.case)
    return any(resembles(mean, rows.case.X.mean(axis=0)) for mean in means)


def _is_standardized(draft: Draft, rows: Rows) -> bool:
    """Whether it is in the units of the standardized data, and so blind to the data's own."""
    probes, value = draft.shown.behaviour.probes, rows.value
    is_centered = negligible(rows.on(rows.case).mean(axis=0), value.first)
    return is_centered and value.same_on(probes.first, probes.stretched)


def _whitened(draft: Draft, rows: Rows) -> Output | None:
    value, n, plain = rows.value, len(rows.case.X), rows.output("scores")
    squares = np.sum(rows.on(rows.case)[:, 0] ** 2)
    divisor = min(DIVISORS, key=lambda each: abs(squares * variance_factor(each, n) - (n - 1)))
    whitened = replace(plain, kind="whitened", divisor=divisor)
    if draft.context.settings.whitened or prose.mentions_whitening(draft.context.text):
        return whitened
    is_u = value.says("^ u |left") or not value.deliberate
    if is_u and "components" in draft.outputs and value.meaning != "scores":
        return None  # the SVD's U, kept beside the components
    every = replace(whitened, divisor="1", transposed=True, full=True)
    left_vectors = right_value(every, draft.standardization, draft.truth(rows.case), 0)
    if not in_some_order(rows.on(rows.case).T, left_vectors, value.step):
        return plain
    reason = f"the scores in {value.path} are whitened, and nothing says that they are meant to be"
    draft.left_out.append(Doubt(reason, "reading.whitened"))
    return whitened


def _is_residual(draft: Draft, rows: Rows) -> bool:
    """Whether it is what the kept components leave over: nothing of it lies along them."""
    scores = draft.shown.scores
    if scores is None or rows.case not in scores.value.arrays:
        return False
    T, R = scores.on(rows.case), rows.on(rows.case)
    return negligible(T.T @ (R - R.mean(axis=0)), np.abs(T).T @ np.abs(R))


def _has_width_of_scores(draft: Draft, rows: Rows) -> bool:
    if all(output.full for output in draft.outputs.values()):
        return True
    for case, width in zip(draft.shown.cases, draft.widths, strict=False):
        if case in rows.value.arrays:
            spread = np.linalg.svd(np.nan_to_num(rows.linear(case)), compute_uv=False)
            if sum(not negligible(each[None], spread) for each in spread) != width:
                return False
    return True
