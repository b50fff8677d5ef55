"""Cut a runnable PCA out of top-level code: one decomposition, what feeds it, and what follows."""

import ast
import builtins
import copy
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from refpca.engine.reading import Call
from refpca.engine.records import Place
from refpca.reader.source.facts import facts_of, root_name, walk
from refpca.reader.source.flow import Flow, shown_expressions
from refpca.reader.source.inlets import Inlet, loads
from refpca.reader.source.older import as_written
from refpca.reader.source.program import Program, Statement
from refpca.reader.source.quiet import at

_ARITHMETIC = (
    "numpy", "scipy", "pandas", "math", "operator", "copy", "functools", "itertools",
    "sklearn.preprocessing",
)  # fmt: skip
#: A copy of the test data, in a script's source.
AS_ARRAY, AS_FRAME = "__import__('numpy').array(__data__)", "__frame__(__data__)"


@dataclass(frozen=True, eq=False)
class Script:
    """Statements that run on `__data__`, and for each one the variables to keep afterwards.

    Attributes:
        needs: The imported names that it uses.
        essential: The statements without which there is no decomposition.
        products: Those after it that multiply its results with the data, with what feeds each.
        inlets: The expressions that were replaced by the data, and where they are read.
        working: The kept variables that its later statements build on.
        dropped: The products of its results with other data, which it leaves out.
    """

    statements: tuple[Statement, ...]
    captures: tuple[dict[str, str], ...]
    needs: frozenset[str]
    essential: tuple[int, ...]
    products: dict[int, set[int]]
    inlets: tuple[str, ...]
    place: Place
    takes_k: bool
    working: frozenset[str]
    dropped: tuple[Place, ...]

    @cached_property
    def chunks(self) -> list[tuple[bytes, dict[str, str]]]:
        return [(s.code, kept) for s, kept in zip(self.statements, self.captures, strict=True)]

    def as_source(self, expression: str, data: str) -> tuple[str, str]:
        """Plain statements that compute an expression of kept variables, and that expression."""
        wanted = set(re.findall(r"\brun\.(\w+)", expression))
        needed = [i for i, kept in enumerate(self.captures) if wanted & kept.keys()]
        statements = self.statements[: max(needed, default=len(self.statements)) + 1]
        if needed:
            names = {
                self.captures[i][key] for i in needed for key in wanted & self.captures[i].keys()
            }
            statements = _leading_to(names, statements)
        source = "\n".join(as_written(s.node) for s in statements if not s.is_definition)
        for ours, plain in {
            "__data__": "data_in",
            "__k__": "k",
            "__new__": "Y",
            "__frame__": "pd.DataFrame",
            "__import__('numpy')": "np",
        }.items():
            source = source.replace(ours, plain)
        lines = [line for line in f"data_in = {data}\n{source}".split("\n") if line != "k = k"]
        if lines[1].endswith(" = data_in") and source.count("data_in") == 1:
            lines[:2] = (
                [] if lines[1] == f"{data} = data_in" else [lines[1].replace("data_in", data)]
            )
        return "\n".join(lines), re.sub(r"\brun\.(\w+?)(__\d+)?\b", r"\1", expression)


def script_of(call: Call) -> Script | None:
    return call.script if isinstance(call.script, Script) else None


def _leading_to(names: set[str], statements: Sequence[Statement]) -> tuple[Statement, ...]:
    """Without those that only set labels and the like, which our data does not have."""
    wanted = names.union(*(s.facts.uses for s in statements if s.is_definition))
    kept = []
    for statement in reversed(statements):
        facts = statement.facts
        if not facts.binds or wanted & (facts.binds | facts.changes):
            kept.append(statement)
            wanted |= facts.uses
    return tuple(reversed(kept))


def cut_script(
    program: Program,
    flow: Flow,
    site: int,
    inlets: Sequence[Inlet],
    *,
    is_count: Callable[[str], bool] | None,
    own_data: bool = False,
    new_rows: bool = False,
) -> Script:
    """The script around the decomposition at `site`. With `is_count`, k is put in too. With
    `own_data` nothing is put in, and `own_shape` holds the shape of the script's data. With
    `new_rows`, other data that it projects is replaced too."""
    anchor = flow.statements[site]
    rewritten, new_site = _with_data(flow, site, inlets, own_data=own_data)
    if is_count:
        rewritten = [_with_k(statement, rewritten, is_count) for statement in rewritten]
    if new_rows:
        decomposition = rewritten[new_site]
        rewritten = _with_new_rows(Flow(rewritten, flow.graph), new_site)
        new_site = rewritten.index(decomposition)
    flow = Flow(rewritten, flow.graph)
    fed = {
        i
        for i, statement in enumerate(rewritten)
        if statement.facts.uses & {"__data__", "__own__"} or "own_shape" in statement.facts.binds
    }

    essential = flow.feeding(new_site) | {new_site}
    following = _following(program, flow, new_site, essential)
    chosen = essential | set(following) | flow.feeding_any(following)
    if own_data:
        chosen |= fed | flow.feeding_any(fed)
    # Definitions that come after their first use go first.
    first_read = {name: i for i in sorted(chosen, reverse=True) for name in flow.reads(i)}
    late = {
        i
        for i in chosen
        if rewritten[i].is_definition and any(first_read.get(n, i) < i for n in flow.writes[i])
    }
    order = sorted(chosen, key=lambda i: (i not in late, i))

    kept = {new_site, *following, *(fed if own_data else ())}
    last = {name: i for i in sorted(kept) for name in flow.writes[i]}
    captures = [
        {name if last[name] == i else f"{name}__{i}": name for name in _in_source_order(flow, i)}
        if i in kept
        else {}
        for i in order
    ]
    uses = set().union(
        *(flow.reads(i) | rewritten[i].facts.attributes & program.defined for i in chosen)
    )
    # These read the data by some way other than through the decomposition.
    direct = flow.uses_fed_by(fed) - flow.uses_fed_by([new_site])
    with_data = [
        i
        for i in following
        if flow.work(i).multiplies and any((i, name) in direct for name in flow.reads(i))
    ]
    read = {(next(flow.sources(i, name), None), name) for i in chosen for name in flow.reads(i)}
    position = {index: place for place, index in enumerate(order)}
    return Script(
        tuple(rewritten[i] for i in order),
        tuple(captures),
        frozenset(
            name
            for name in uses
            if program.origin_of(name) or (name in program.defined and len(program.modules) > 1)
        ),
        tuple(position[i] for i in sorted(essential)),
        {position[i]: {position[j] for j in flow.feeding(i)} for i in with_data},
        tuple(inlet.text for inlet in inlets),
        anchor.place,
        any("__k__" in rewritten[i].facts.uses for i in chosen),
        frozenset(
            key
            for i, kept in zip(order, captures, strict=True)
            for key, name in kept.items()
            if (i, name) in read
        ),
        tuple(rewritten[i].place for i in _products_after(flow, new_site) if i not in chosen),
    )


def _with_data(
    flow: Flow, site: int, inlets: Sequence[Inlet], *, own_data: bool
) -> tuple[list[Statement], int]:
    """The block with the data put in, and the site's new index."""
    statements = [_keeping_results(s, i) if i > site else s for i, s in enumerate(flow.statements)]
    inserted: dict[int, list[Statement]] = {}
    for number, inlet in enumerate(inlets):
        root = root_name(inlet.expression)
        after = max((i for i in flow.sources(inlet.reader, root) if i < inlet.reader), default=-1)
        anchor = statements[min(inlet.reader, site)]
        name = inlet.text if isinstance(inlet.expression, ast.Name) else f"__inlet{number}__"
        if own_data:
            source = f"own_shape = __import__('numpy').shape({inlet.text})"
        else:
            source = f"{name} = {AS_ARRAY}[:, {number}]" if inlet.column else f"{name} = __data__"
            _stand_in_upstream(flow, statements, inlet, name)
            # The data may be spelt out again, as `iris.data` is after `X = iris.data`.
            origin = flow.value_of(inlet.reader, name)
            spellings = [
                inlet.expression,
                *(
                    [origin[1]]
                    if origin
                    and isinstance(origin[1], (ast.Attribute, ast.Subscript))
                    and root_name(origin[1]) != name
                    else []
                ),
            ]
            for i in range(after + 1, len(statements)):
                statements[i] = _respelled(statements[i], spellings, name)
        inserted.setdefault(after + 1, []).append(anchor.replaced_by(at(anchor.node, source)))
    merged = [
        new for i, statement in enumerate(statements) for new in (*inserted.get(i, ()), statement)
    ]
    return merged, site + sum(len(new) for i, new in inserted.items() if i <= site)


def _stand_in_upstream(flow: Flow, statements: list[Statement], inlet: Inlet, name: str) -> None:
    """Let the tables that the data was cut from be the data too, for code that asks their size."""
    upstream = flow.feeding(inlet.reader, facts_of(inlet.expression).uses)
    loaded = {i for i in upstream if loads(flow, i)}
    tables = loaded | flow.fed_by(loaded)
    for i in sorted(upstream):
        match statements[i].node:
            case ast.Assign([ast.Name(table)], value) if table != name and i in tables:
                uses = [
                    node
                    for s in flow.statements[i + 1 :]
                    if table in s.facts.uses
                    for node in walk(s.node)
                ]
                bundle = any(
                    isinstance(n, ast.Attribute)
                    and n.attr in ("data", "target")
                    and root_name(n) == table
                    for n in uses
                )
                sized = any(
                    (isinstance(n, ast.Attribute) and n.attr == "shape")
                    or (isinstance(n, ast.Name) and n.id == "len")
                    for n in walk(value)
                )
                if not (bundle or sized):
                    data = AS_FRAME if flow.is_frame(i, value) else AS_ARRAY
                    statements[i] = statements[i].replaced_by(
                        at(statements[i].node, f"{table} = {data}")
                    )


def _respelled(statement: Statement, spellings: list[ast.expr], name: str) -> Statement:
    targets = {
        ast.unparse(each): type(each) for each in spellings if not isinstance(each, ast.Name)
    }

    def matches(node: ast.AST) -> bool:
        return type(node) in targets.values() and ast.unparse(node) in targets

    if not targets or statement.is_definition or not any(map(matches, walk(statement.node))):
        return statement

    class Respell(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            if matches(node):
                return ast.copy_location(ast.Name(name, getattr(node, "ctx", ast.Load())), node)
            return self.generic_visit(node)

    return statement.replaced_by(Respell().visit(copy.deepcopy(statement.node)))  # type: ignore[arg-type]


def _with_k(
    statement: Statement, block: list[Statement], is_count: Callable[[str], bool]
) -> Statement:
    match statement.node:
        case ast.Assign([ast.Name(name)], value) if is_count(name):
            typed = facts_of(value).calls & {"input", "raw_input"} or {"argv", "args"} & (
                facts_of(value).attributes | facts_of(value).uses
            )
            fixed = isinstance(value, ast.Constant) and type(value.value) is int and value.value > 0
            counted = any(
                isinstance(s.node, (ast.For, ast.While)) and name in s.facts.binds for s in block
            )
            if (typed or fixed) and not counted:
                return statement.replaced_by(at(statement.node, f"{name} = __k__"))
    return statement


def _keeping_results(statement: Statement, index: int) -> Statement:
    """Give a name to a product that is only printed, or is stored as a table's column."""
    value: ast.expr | None = None
    name = f"shown_{index}"
    match statement.node:
        case ast.Assign([ast.Subscript(_, ast.Constant(str(key)))], stored):
            value, name = stored, re.sub(r"\W|^(?=\d)", "_", key) + "_column"
        case node:
            value = next((shown for shown in shown_expressions(node) if _is_product(shown)), None)
    if value is None or not _is_product(value):
        return statement
    assignment = ast.Assign([ast.Name(name, ast.Store())], value)
    return statement.replaced_by(
        ast.fix_missing_locations(ast.copy_location(assignment, statement.node))
    )


def _is_product(expression: ast.expr) -> bool:
    return facts_of(expression).multiplies


def _following(program: Program, flow: Flow, site: int, essential: set[int]) -> list[int]:
    """The statements that go on from the decomposition, short of other analyses of its results."""
    following: list[int] = []
    live = set(flow.writes[site])
    analyses = {
        i
        for i, statement in enumerate(flow.statements)
        if _loads_more(flow, i)
        or ((flow.work(i).decomposes or flow.work(i).ready_made) and not statement.is_definition)
    } - essential
    elsewhere = flow.fed_by(analyses)
    for index in range(site + 1, len(flow.statements)):
        work, written = flow.work(index), flow.writes[index]
        if flow.statements[index].is_definition or not written:
            continue
        origins = [program.origin_of(name) for name in work.uses if name not in program.defined]
        foreign = any(
            origin
            and not origin.startswith(_ARITHMETIC)
            and origin.partition(".")[0] not in program.modules
            for origin in origins
        )
        if flow.reads(index) & live and not (foreign or work.decomposes or index in elsewhere):
            following.append(index)
            live |= written
            if index in analyses:
                analyses.remove(index)
                elsewhere = flow.fed_by(analyses)
            continue
        live -= {name for name in written if flow.overwrites(index, name)}
    return following


def _products_after(flow: Flow, site: int) -> list[int]:
    """Those with the decomposition's results, or with a name that may be a misspelling of one."""
    fed, program = flow.fed_by([site]), flow.graph.program

    def is_unknown(name: str) -> bool:
        return not (hasattr(builtins, name) or program.binders_of(name) or program.binders_of("*"))

    return [
        i
        for i, statement in enumerate(flow.statements)
        if i > site and flow.work(i).multiplies and not flow.work(i).decomposes
        if i in fed or (not statement.is_definition and any(map(is_unknown, statement.facts.uses)))
    ]


def _with_new_rows(flow: Flow, site: int) -> list[Statement]:
    """The block with `__new__` put in where other raw data is first centered or projected."""
    statements, own = flow.statements, flow.feeding(site) | {site}
    fed = flow.fed_by(i for i in own if "__data__" in statements[i].facts.uses)
    loaded = {i for i, s in enumerate(statements) if loads(flow, i) or "__data__" in s.facts.uses}
    raw = (loaded | flow.fed_by(loaded)) - fed
    for product in _products_after(flow, site):
        for index in sorted((flow.feeding(product) | {product}) - own):
            work, reader = flow.work(index), statements[index]
            if reader.is_definition or not (
                work.summarizes or work.multiplies or reader.facts.subtracts
            ):
                continue
            for name in sorted(reader.facts.uses - _indices_in(reader.node)):
                source = next(flow.sources(index, name), None)
                if source in raw and "__data__" not in statements[source].facts.uses:
                    new = reader.replaced_by(at(reader.node, f"{name} = __new__"))
                    return [*statements[:index], new, *statements[index:]]
    return statements


def _indices_in(node: ast.AST) -> set[str]:
    picks = (each.slice for each in walk(node) if isinstance(each, ast.Subscript))
    return set[str]().union(*(facts_of(each).uses for each in picks))


def _loads_more(flow: Flow, index: int) -> bool:
    typed_in = not flow.work(index).calls - {"array"}
    return loads(flow, index) and not typed_in


def _in_source_order(flow: Flow, index: int) -> list[str]:
    names = [n.id for n in walk(flow.statements[index].node) if isinstance(n, ast.Name)]
    written = flow.writes[index] - _items_of(flow.statements[index].node)
    return [
        name
        for name in dict.fromkeys([*names, *sorted(written)])
        if name in written and name != "_"
    ]


def _items_of(node: ast.stmt) -> set[str]:
    """The names that a loop gives to each item in turn. What they hold afterwards is no result."""
    if not isinstance(node, ast.For):
        return set()
    counters = facts_of(node.target).binds
    looked_up = (
        each
        for each in node.body
        if isinstance(each, ast.Assign) and isinstance(each.value, ast.Subscript)
    )
    return counters.union(
        *(facts.binds for facts in map(facts_of, looked_up) if facts.uses & counters)
    )
