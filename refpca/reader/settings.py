"""What an assignment can fix about a reading, so that it need not be discovered."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from refpca.spec.laws.answer import Role


@dataclass(frozen=True)
class ReadingSettings:
    """None leaves a matter to be found out.

    Attributes:
        entry: The function or class to grade.
        call: Statements that call it on `X` and `k`.
        outputs: An expression for each output, after `call`.
        steps: Results that are required of a step, so that helper functions are graded too.
    """

    entry: str | None = None
    call: str | None = None
    outputs: Mapping[Role, str] = field(default_factory=dict)
    samples_in: Literal["rows", "columns"] | None = None
    features: int | None = None
    input_centered: bool | None = None
    whitened: bool | None = None
    steps: tuple[str, ...] = ()
