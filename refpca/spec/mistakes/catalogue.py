"""Every mistake that refpca can name. The ids are public."""

from refpca.spec.mistakes import centering, directions, outputs
from refpca.spec.mistakes.mistake import Mistake

MISTAKES: dict[str, Mistake] = {
    mistake.id: mistake
    for module in (centering, directions, outputs)
    for mistake in vars(module).values()
    if isinstance(mistake, Mistake)
}
