"""An assignment's calls, as plain data, and the reading that each one makes."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from refpca.engine.quantities import GIVEN, LIKE_SOLUTION, Quantity
from refpca.engine.reading import (
    Call,
    Output,
    Reading,
    Request,
    Standardization,
    renamed,
    variables_in,
)
from refpca.engine.wide import MAX_NARROW, narrowed, widened
from refpca.spec.cases.classroom import Domain

#: Begins the variables that hold a call's results for rows that were not in the training data.
NEW = "new_"


@dataclass(frozen=True)
class CourseCall:
    """Statements whose last one calls the `function`, whose name is as in `Name`.

    Attributes:
        results: What each expression is, once the code has run.
        after: Results of earlier statements, which its own must agree with.
        request: What the variable k holds in the code.
        fixed_k: The number of components, where the code spells that out.
        new_rows: The last statement is also run on rows that were not in the training data.
        domain: The size of data that the code is written for.
        skip: Cases on which the model solution itself fails.
        any_layout: Results that may have their vectors in rows or in columns.
    """

    function: str
    code: str
    results: Mapping[str, Quantity] = field(default_factory=dict)
    after: Mapping[str, Quantity] = field(default_factory=dict)
    request: Request = "own"
    fixed_k: int | None = None
    scaling: Standardization = field(default_factory=Standardization)
    new_rows: bool = False
    domain: Domain = field(default_factory=Domain)
    skip: tuple[str, ...] = ()
    any_layout: tuple[str, ...] = ()

    @property
    def is_wide(self) -> bool:
        return (self.domain.d or 0) > MAX_NARROW

    @property
    def needs_solution(self) -> bool:
        return any(quantity.name == LIKE_SOLUTION for quantity in self.results.values())

    def calls(self, function: str) -> bool:
        """Whether its code calls that other function itself."""
        module, owner, name = Name.of(function)
        if function == self.function or module not in ("", Name.of(self.function).module):
            return False
        if not owner:
            return name in variables_in(self.code)
        return owner in variables_in(self.code) and (name == "__init__" or f".{name}(" in self.code)

    def all_results(self) -> dict[str, Quantity]:
        """The results, and those that the call gives again for the new rows."""
        projections = {
            NEW + expression: quantity
            for expression, quantity in self.results.items()
            if self.new_rows and expression.isidentifier() and is_of_rows(quantity)
        }
        return {**self.results, **projections}

    def judged_by_laws(self) -> dict[str, Output]:
        """The first result in each role. The rest are compared with their true values."""
        outputs: dict[str, Output] = {}
        for expression, quantity in (*self.all_results().items(), *self.after.items()):
            if quantity.role and not (self.is_new(expression) and quantity.role != "scores"):
                output = quantity.output(expression)
                output = replace(output, role="new_scores") if self.is_new(expression) else output
                outputs.setdefault(output.role, output)
        return {output.expression: output for output in outputs.values()}

    def is_new(self, expression: str) -> bool:
        return expression not in self.results and expression not in self.after

    def in_words(self, result: str) -> str:
        """A result as the student knows it, where the call has `result_2` or `model.axes`."""
        name, plain = Name.of(self.function).name, result.removeprefix(NEW * self.is_new(result))
        if item := re.fullmatch(r"result_(\d+)", plain):
            words = f"item {item[1]} of what {name} returns"
        elif plain == "result":
            words = f"what {name} returns"
        else:
            words = re.sub(r"^model\.", "self.", plain)
        return words + " for new rows" * self.is_new(result)

    def expression(self, result: str) -> str:
        """How a result is fetched from the subject's process."""
        quantity = self.all_results().get(result)
        is_raw = quantity is not None and quantity.name == LIKE_SOLUTION
        return narrowed(result) if self.is_wide and not is_raw else result

    def reading(self, module: str, imports: str) -> Reading:
        code = self._with_new_rows() if self.new_rows else self.code
        used = variables_in(code)
        given = tuple(output for name, output in GIVEN.items() if name in used)
        # Centering centered data in place changes only its last bits, which is no mistake.
        code = renamed(code, Xc="Xc.copy()", Yc="Yc.copy()")
        domain = self.domain
        if self.is_wide:
            code, domain = widened(code, domain.d or 0), replace(domain, d=None)
        call = Call(
            module,
            f"{imports}\n{code}".strip(),
            "count" if self.fixed_k else "own" if self._keeps_all else self.request,
            domain=domain,
            given=given,
            given_as=self.scaling,
            fixed_k=self.fixed_k,
        )
        outputs = tuple(
            replace(output, expression=self.expression(result))
            for result, output in self.judged_by_laws().items()
        )
        return Reading(self.function, call, outputs, self.scaling)

    @property
    def _keeps_all(self) -> bool:
        """Whether it takes a count and yet gives every component, as `PCA(k).fit(X)` may."""
        judged = [each for each in {**self.results, **self.after}.values() if each.role]
        has_all = any(each.full and each.role in ("components", "scores") for each in judged)
        return self.request == "count" and has_all and not any(each.follows_k for each in judged)

    def _with_new_rows(self) -> str:
        """The code, with the call on new rows first, so that the object ends up fitted to X."""
        lines, last = self.code.split("\n"), ast.parse(self.code).body[-1]
        targets = {name: NEW + name for name in self.results if name.isidentifier()}
        lines.insert(last.lineno - 1, renamed(ast.unparse(last), X="Y", Xc="Yc", **targets))
        return "\n".join(lines)


def is_of_rows(quantity: Quantity) -> bool:
    return quantity.name.endswith(("scores", "reconstruction"))


@dataclass(frozen=True)
class Course:
    """What every student is held to.

    Attributes:
        points: For each function, in proportion.
        files: Those to grade, where a submission defines a function in several.
        helpers: Functions that only the solution's other functions call, and no starter asks for.
        supplied: Other functions that the calls use, which come with the starter.
        size: That of the course's own data, which students may have written into their code.
        size_is_fixed: The handout allows that.
        solution: The model solution's files; None where they are not to be had, as at home.
    """

    calls: tuple[CourseCall, ...]
    points: Mapping[str, float]
    imports: str = ""
    files: tuple[str, ...] = ()
    helpers: tuple[str, ...] = ()
    supplied: tuple[str, ...] = ()
    size: tuple[int, int] | None = None
    size_is_fixed: bool = False
    solution: Mapping[str, bytes] | None = None


class Name(NamedTuple):
    """A function as an assignment names it: "pca", "PCA.fit", or "task1:pca" for the one in
    task1.py, where another file has one of the same name."""

    module: str
    owner: str
    name: str

    @classmethod
    def of(cls, function: str) -> "Name":
        module, _, rest = function.rpartition(":")
        owner, _, name = rest.rpartition(".")
        return cls(module, owner, name)


def defined_name(function: str) -> str:
    """What a file must define for it: the function itself, or a method's class."""
    return Name.of(function).owner or Name.of(function).name
