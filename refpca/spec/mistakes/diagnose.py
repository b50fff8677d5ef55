"""Name the mistakes behind failed checks, stage by stage. No name is better than a wrong one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from refpca.core.arrays import Floats
from refpca.spec.laws.truth import Truth
from refpca.spec.mistakes import stages
from refpca.spec.mistakes.catalogue import MISTAKES
from refpca.spec.mistakes.evidence import Centering, CrashState, Evidence, Observation, eigenpairs
from refpca.spec.mistakes.mistake import Mistake, Sign
from refpca.spec.mistakes.stages import Part, Stage
from refpca.spec.mistakes.textbook import Textbook

# One input can match by luck.
_ENOUGH = 2
# More are needed where the other answers do not show the mistake.
_SEVERAL = 3
_RIGHT = Centering(Textbook().center)
_WRONG_CENTERINGS = [
    (mistake, Centering(mistake.variant.center, again))
    for mistake in MISTAKES.values()
    if mistake.variant and mistake.part == "centering" and stages.DTYPE not in mistake.signs
    for again in (False, True)
]
_AFTER_FIT = (stages.PROJECTION, stages.COUNT)
_FIT_STAGES = (stages.CENTERING, stages.COVARIANCE, stages.DIRECTIONS)


@dataclass(frozen=True)
class Diagnosis:
    """`sound` and `unexplained` are the parts seen to work, and those at fault with no name."""

    mistakes: tuple[Mistake, ...] = ()
    sound: frozenset[Part] = frozenset()
    unexplained: frozenset[Part] = frozenset()
    centering: Centering = _RIGHT

    @property
    def complete(self) -> bool:
        return bool(self.mistakes) and not self.unexplained


@np.errstate(all="ignore")
def diagnose(observations: Sequence[Observation], *, enough: int = _ENOUGH) -> Diagnosis:
    """Explain one subject's answers on fair cases."""
    floats = [seen for seen in observations if seen.truth.case.X.dtype.kind == "f"]
    # Wide data has a null space, and with two features different mistakes look alike. So the
    # other cases are the evidence, where they show the fault.
    telling = [seen for seen in floats if seen.tall and len(seen.truth.mean) > 2]
    chosen = telling if any(seen.failed for seen in telling) else floats
    centering_mistake, centering = _centering_of(chosen, enough)
    evidence = [seen.under(centering) for seen in chosen]

    found = [centering_mistake] if centering_mistake else []
    sound: set[Part] = set()
    unexplained: set[Part] = set()
    for stage in stages.STAGES:
        verdict = _examine(stage, evidence, enough)
        # Scores that imply no known components may not be scores at all.
        implied = "components" in unexplained and all(
            e.part("components") is None for e in evidence
        )
        if implied and isinstance(verdict, Mistake) and stage in _AFTER_FIT:
            verdict = False
        if isinstance(verdict, Mistake):
            found.append(verdict)
        elif verdict is not None:
            (sound if verdict else unexplained).add(stage.part)
            found += [] if verdict or implied else _in_most(stage, evidence)
        if stage in _FIT_STAGES and verdict:
            sound.add("centering")

    found += _hidden_behind(found, evidence)
    if not unexplained:
        others = [seen.under(centering) for seen in observations if seen not in floats]
        unsound = [e for e in others if e.seen.failed and not _accounted_for(e, found)]
        found += _named(stages.DTYPE, unsound)
    mistakes = tuple(dict.fromkeys(found))
    faulty = unexplained | {mistake.part for mistake in mistakes}
    return Diagnosis(mistakes, frozenset(sound - faulty), frozenset(unexplained), centering)


@np.errstate(all="ignore")
def diagnose_offsets(observations: Sequence[Observation]) -> list[Mistake]:
    """Explain the answers on shifted data of a subject that is right elsewhere."""
    return _named(stages.PRECISION, [seen.under(_RIGHT) for seen in observations if seen.failed])


@np.errstate(all="ignore")
def diagnose_crashes(states: Sequence[CrashState]) -> list[Mistake]:
    return [
        mistake
        for mistake in MISTAKES.values()
        if mistake.after_crash and len(states) >= _ENOUGH and all(map(mistake.after_crash, states))
    ]


@np.errstate(all="ignore")
def shows(mistake: Mistake, seen: Observation, diagnosis: Diagnosis) -> bool:
    """Whether this one answer fails, and in the mistake's way."""
    e = seen.under(diagnosis.centering)
    if not seen.failed:
        return False
    if any(stage.sound(e) is False and _fits(sign, e) for stage, sign in mistake.signs.items()):
        return True
    if mistake.hidden and mistake.hidden(e):
        return True
    if (mistake, diagnosis.centering) in _WRONG_CENTERINGS:
        return not _accounted_for(seen.under(_RIGHT), diagnosis.mistakes, _FIT_STAGES)
    return False


def possible_spectra(truth: Truth) -> list[Floats]:
    """The variances of the case, and those that each wrong centering would give."""
    centerings = [_RIGHT, *(centering for _, centering in _WRONG_CENTERINGS)]
    return [eigenpairs(truth, centering)[0] for centering in centerings]


def _centering_of(
    observations: Sequence[Observation], enough: int
) -> tuple[Mistake | None, Centering]:
    """The first centering that explains the fitted parts. The right one is tried first."""
    options = [(None, _RIGHT), *_WRONG_CENTERINGS] if len(observations) >= enough else []
    for mistake, centering in options:
        evidence = [seen.under(centering) for seen in observations]
        if all(_examine(stage, evidence, enough) is not False for stage in _FIT_STAGES):
            return mistake, centering
    # A second slip may spoil some of the answers, and leave enough of them to tell by.
    for mistake, centering in options:
        sound = sum(bool(stages.DIRECTIONS.sound(seen.under(centering))) for seen in observations)
        if sound >= max(enough, _ENOUGH) and (mistake is None or 2 * sound > len(observations)):
            return mistake, centering
    return None, _RIGHT


def _examine(stage: Stage, evidence: Sequence[Evidence], enough: int) -> Mistake | bool | None:
    """The stage's mistake, or else whether it is sound, or None when it does not show."""
    verdicts = [stage.sound(e) for e in evidence]
    unsound = [
        e for e, sound in zip(evidence, verdicts, strict=True) if sound is False and e.seen.failed
    ]
    if not unsound:
        return True if any(verdict is not None for verdict in verdicts) else None
    return next(iter(_named(stage, unsound, enough)), False)


def _named(stage: Stage, unsound: Sequence[Evidence], enough: int = _ENOUGH) -> list[Mistake]:
    if unsound and (stage.direct or len(unsound) >= enough):
        for mistake in MISTAKES.values():
            if stage in mistake.signs and all(_fits(mistake.signs[stage], e) for e in unsound):
                return [mistake]
    return []


def _in_most(stage: Stage, evidence: Sequence[Evidence]) -> list[Mistake]:
    """The mistake that reproduces most wrong answers, where a second slip spoils the rest."""
    unsound = [e for e in evidence if e.seen.failed and stage.sound(e) is False]
    for mistake in (each for each in MISTAKES.values() if stage in each.signs):
        fitting = sum(_fits(mistake.signs[stage], e) for e in unsound)
        if fitting >= _SEVERAL and 2 * fitting > len(unsound):
            return [mistake]
    return []


def _hidden_behind(found: Sequence[Mistake], evidence: Sequence[Evidence]) -> list[Mistake]:
    for mistake in MISTAKES.values():
        if mistake.hidden and any(each.part == mistake.part for each in found):
            shown = [mistake.hidden(e) for e in evidence if e.well_shaped]
            if False not in shown and shown.count(True) >= _SEVERAL:
                return [mistake]
    return []


def _fits(sign: Sign, e: Evidence) -> bool:
    """A mistake that would have crashed on this input is not the one that gave an answer."""
    try:
        return sign(e)
    except np.linalg.LinAlgError:
        return False


def _accounted_for(
    e: Evidence, mistakes: Sequence[Mistake], among: Sequence[Stage] = stages.STAGES
) -> bool:
    return all(
        stage.sound(e) is not False
        or any(stage in mistake.signs and _fits(mistake.signs[stage], e) for mistake in mistakes)
        for stage in among
    )
