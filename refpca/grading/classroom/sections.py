"""What the sections of assignment.toml share."""

import warnings
from typing import Annotated, TypeAlias

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

MAX_POINTS = 10**6


def _python(mode: str, name: str) -> AfterValidator:
    def check(source: str) -> str:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                compile(source, "<reading>", mode)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise ValueError(f"{source!r} is not {name}") from None
        return source

    return AfterValidator(check)


Statements: TypeAlias = Annotated[str, _python("exec", "Python")]
Expression: TypeAlias = Annotated[str, _python("eval", "a Python expression")]
Weight: TypeAlias = Annotated[float, Field(ge=0, le=MAX_POINTS)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)
