"""Ways to write a recorded call as code that runs on any test case."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice, product
from math import prod

from refpca.engine.reading import Request, variables_in
from refpca.engine.wide import MAX_FEATURES
from refpca.grading.course.course import CourseCall, Name
from refpca.grading.course.keys import MAX_SAMPLES, SCALINGS
from refpca.grading.solution.chain import Chain
from refpca.grading.solution.spelling import Spelling, beside, is_data, spellings
from refpca.reader.recording import Argument, RecordedCall
from refpca.spec.cases.classroom import Domain

_MOST_SPELLINGS = 24
# A count up to this is left as it is on cases that are made wide enough for it.
_SMALL_COUNT = 10


@dataclass(frozen=True)
class Varied:
    """The argument that k replaces: its source, such as "0.95", and what kind of request it is."""

    literal: str | None = None
    request: Request = "own"


def sizes_to_try(chain: Chain) -> list[Domain]:
    """Any size, and failing that the size of the solution's own data."""
    shape = chain.data.shape if chain.data else (0, 0)
    n, d = shape[0], prod(shape[1:])
    n, d = n * (4 <= n <= MAX_SAMPLES), d * (2 <= d <= MAX_FEATURES)
    return list(
        dict.fromkeys(Domain(rows or None, width or None) for rows in (0, n) for width in (0, d))
    )


def guesses(chain: Chain, size: Domain) -> Iterator[CourseCall]:
    """The likeliest first. They have no results yet."""
    arguments = [a.row_of or a for n in chain.numbers for a in chain.calls[n].arguments]
    standardized = any(
        {f"standardized {way}", f"centered {way}"} <= each.traits
        for each in arguments
        for way in ("columns", "rows")
    )
    for guess in _with_arguments(chain):
        names = variables_in(guess.code)
        scalings = list(SCALINGS.values())
        if "Xc" in names:  # it gets its data as the solution's own code handed it over
            scalings = [
                each for each in scalings if each.scaling == ("sd" if standardized else "none")
            ]
        elif not names & {"X", "table", "true_scale"}:
            scalings = scalings[:1]
        if "true_scale" in names:  # unscaled, it is all ones, and forgetting it would not show
            scalings = [each for each in scalings if each.scaling != "none"]
        domain = Domain(size.n, size.d or guess.domain.d)
        yield from (replace(guess, scaling=each, domain=domain) for each in scalings)


def _with_arguments(chain: Chain) -> Iterator[CourseCall]:
    slots: dict[str, list[Spelling]] = {}
    lists = (s.value for s in chain.settings if isinstance(s.value, (list, tuple)))
    chosen = next(([*map(repr, each)] for each in lists if each and isinstance(each[0], str)), [])
    for number in chain.numbers:
        for argument in chain.calls[number].arguments:
            if not (argument.literal or argument.object or chain.is_own(number, argument)):
                slots[argument.digest] = spellings(argument, chain.data_before(number), chosen)
    for choice in islice(product(*slots.values()), _MOST_SPELLINGS):
        for varied in _variations(chain):
            if guess := _written(chain, dict(zip(slots, choice, strict=True)), varied):
                yield guess


def _variations(chain: Chain) -> Iterator[Varied]:
    width = max(chain.data.shape) if chain.data else _SMALL_COUNT
    numbers = {s.literal: s.value for s in chain.settings if type(s.value) in (int, float)}
    for literal, value in numbers.items():
        if type(value) is int and 1 <= value <= width:
            yield Varied(literal, "count")
    for literal, value in numbers.items():
        requests: tuple[Request, ...] = (
            ("fraction", "each") if value > 0.3 else ("each", "fraction")
        )
        if 0 < value < 1:
            yield from (Varied(literal, request) for request in requests)
        elif 30 < value < 100:
            yield Varied(literal, "percent")
    yield Varied()


def _written(chain: Chain, spelt: Mapping[str, Spelling], varied: Varied) -> CourseCall | None:
    lines = [each.before for each in spelt.values() if each.before]
    made: set[int | None] = set()
    for number in chain.numbers:
        call = chain.calls[number]
        for each in chain.objects_of(number):
            if not (each.origin or each.object in made or call.function.endswith(".__init__")):
                lines.append(f"{chain.owner_name(each)} = {each.kind}()")
            made.add(each.object)
        lines.append(_statement(chain, number, spelt, varied))
    code = "\n".join(dict.fromkeys(lines))
    is_cut = any(name.startswith("top_") for name in variables_in(code))
    if is_cut and varied.request not in ("count", "own"):
        return None
    features = next((each.features for each in spelt.values() if each.features), None)
    domain = Domain(d=features or _width_for_counts(chain, varied))
    return CourseCall(
        chain.call.function, code, request="count" if is_cut else varied.request, domain=domain
    )


def _width_for_counts(chain: Chain, varied: Varied) -> int | None:
    """A count or a list of axes that stays as written needs data with so many features."""
    kept = [s.value for s in chain.settings if s.literal != varied.literal]
    numbers = [n for each in kept for n in (each if isinstance(each, (list, tuple)) else [each])]
    most = max((n for n in numbers if type(n) is int and n <= _SMALL_COUNT), default=0)
    is_listed = any(isinstance(each, (list, tuple)) and 1 in each for each in kept)
    return max(6, most + 2) if most > 1 or is_listed else None


def _statement(chain: Chain, number: int, spelt: Mapping[str, Spelling], varied: Varied) -> str:
    call, rows = chain.calls[number], dict[str, str]()

    def source(argument: Argument) -> str:
        if argument.literal:
            return "k" if argument.literal == varied.literal else _setting(chain, argument)
        if argument.object:
            return chain.owner_name(argument)
        if chain.is_own(number, argument):
            return chain.earlier_name(argument)
        main = _main_data(chain, call, argument)
        if main.digest != argument.digest and main.digest in spelt:
            return beside(spelt[main.digest].source, main, argument)
        spelling = spelt[argument.digest]
        if spelling.rows:
            return rows.setdefault(spelling.source, f"row_{len(rows) + 1}" if rows else "row")
        return spelling.source

    default = next((each for each in call.defaults if each.literal == varied.literal), None)
    passed = (call.passing(default, varied.literal) if default else call).arguments
    listed = ", ".join(f"{a.keyword}={source(a)}" if a.keyword else source(a) for a in passed)
    _, kind, method = Name.of(call.function)
    if call.owner and method == "__init__":
        return f"{chain.owner_name(call.owner)} = {kind}({listed})"
    called = (
        f"{chain.owner_name(call.owner)}.{method}({listed})"
        if call.owner
        else f"{call.function.rpartition(':')[2]}({listed})"
    )
    if rows:
        each = f"zip({', '.join(rows)})" if len(rows) > 1 else next(iter(rows))
        called = f"[{called} for {', '.join(rows.values())} in {each}]"
        called = f"map(np.array, zip(*{called}))" if call.items else f"np.array({called})"
    names = chain.result_names(number)
    return f"{', '.join(names)}{',' * (call.items == 1)} = {called}" if names else called


def _setting(chain: Chain, argument: Argument) -> str:
    """A number that is the data's size follows the data."""
    shape = chain.data.shape if chain.data and type(argument.value) is int else ()
    sizes = dict(zip(shape, ("len(X)", "X.shape[1]"), strict=False))
    is_size = argument.value in sizes if sizes else False
    return sizes[argument.value] if is_size and argument.value > 4 else str(argument.literal)


def _main_data(chain: Chain, call: RecordedCall, argument: Argument) -> Argument:
    """Of the call's data sets with this one's features, the longest, and then the oldest."""
    alike = [
        each
        for each in call.arguments
        if is_data(each) and not each.file and each.shape[1:] == argument.shape[1:]
    ]
    if not any(each is argument for each in alike):
        return argument
    passed = [each.digest for earlier in chain.calls for each in earlier.arguments]
    return min(alike, key=lambda each: (-each.shape[0], passed.index(each.digest)))
