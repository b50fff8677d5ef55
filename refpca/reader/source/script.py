"""Cut a runnable PCA out of top-level code: one decomposition, what feeds it, and what follows."""

import ast
import builtins
import copy
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from refpca.engine.reading import Call
from refpca.engine.records import Place
from refpca.reader import names
from refpca.reader.source.facts import facts_of, last_name, root_name, walk
from refpca.reader.source.flow import Flow, drawn_expressions, shown_expressions
from refpca.reader.source.inlets import Inlet, loads
from refpca.reader.source.older import as_written
from refpca.reader.source.program import Statement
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
        working: The kept variables that its later statements build on, and that it does not print.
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
            kept = {name for i in needed for key, name in self.captures[i].items() if key in wanted}
            statements = _leading_to(kept, statements)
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


def _leading_to(kept_names: set[str], statements: Sequence[Statement]) -> tuple[Statement, ...]:
    """Without those that only set labels and the like, which our data does not have."""
    wanted = kept_names.union(*(s.facts.uses for s in statements if s.is_definition))
    kept = []
    for statement in reversed(statements):
        facts = statement.facts
        if not facts.binds or wanted & (facts.binds | facts.changes):
            kept.append(statement)
            wanted |= facts.uses
    return tuple(reversed(kept))


def cut_script(
    flow: Flow,
    site: int,
    inlets: Sequence[Inlet],
    *,
    with_k: bool = False,
    own_data: bool = False,
    new_rows: bool = False,
) -> Script:
    """The script around the decomposition at `site`, with the test data put in. `with_k` and
    `new_rows` put those in too. With `own_data` nothing is, and `own_shape` is that data's."""
    program = flow.graph.program
    anchor = flow.statements[site]
    rewritten, new_site = _with_data(flow, site, inlets, own_data=own_data)
    if with_k:
        rewritten = [_with_k(statement, rewritten) for statement in rewritten]
    if new_rows:
        decomposition = rewritten[new_site]
        rewritten = _with_new_rows(Flow(rewritten, flow.graph), new_site)
        new_site = rewritten.index(decomposition)
    flow = Flow(rewritten, flow.graph)
    marks = {"__data__", "own_shape"}
    fed = {i for i, s in enumerate(rewritten) if marks & (s.facts.uses | s.facts.binds)}
    essential = flow.feeding(new_site) | {new_site}
    following = _following(flow, new_site, essential)
    chosen = essential | set(following) | flow.feeding_any(following)
    if own_data:
        chosen |= fed | flow.feeding_any(fed)
    # Definitions that come after their first use go first.
    first_read = {name: i for i in sorted(chosen, reverse=True) for name in flow.reads(i)}
    late = {i for i in chosen if any(first_read.get(name, i) < i for name in flow.writes[i])}
    late = {i for i in late if rewritten[i].is_definition}
    order = sorted(chosen, key=lambda i: (i not in late, i))

    kept = {new_site, *following, *(fed if own_data else ())}
    last = {name: i for i in sorted(kept) for name in flow.writes[i]}
    written = [(i, _in_source_order(flow, i) if i in kept else []) for i in order]
    captures = [{n if last[n] == i else f"{n}__{i}": n for n in each} for i, each in written]
    uses = {name for i in chosen for name in flow.reads(i) | rewritten[i].facts.attributes}
    elsewhere = program.defined if len(program.modules) > 1 else set()
    # These read the data by some way other than through the decomposition.
    direct = flow.uses_fed_by(fed) - flow.uses_fed_by([new_site])
    with_data = [i for i in following if any((i, name) in direct for name in flow.reads(i))]
    with_data = [i for i in with_data if flow.work(i).multiplies]
    read = {(next(flow.sources(i, name), None), name) for i in chosen for name in flow.reads(i)}
    printed = ((i, e) for i, s in enumerate(rewritten) for e in shown_expressions(s.node))
    read -= {(next(flow.sources(i, n), None), n) for i, e in printed for n in facts_of(e).uses}
    position = {index: place for place, index in enumerate(order)}
    return Script(
        tuple(rewritten[i] for i in order),
        tuple(captures),
        frozenset(name for name in uses if program.origin_of(name) or name in elsewhere),
        tuple(position[i] for i in sorted(essential)),
        {position[i]: {position[j] for j in flow.feeding(i)} for i in with_data},
        tuple(inlet.text for inlet in inlets),
        anchor.place,
        any("__k__" in rewritten[i].facts.uses for i in chosen),
        frozenset(key for i in order for key, n in captures[position[i]].items() if (i, n) in read),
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
            spellings = [inlet.expression]
            match flow.value_of(inlet.reader, name):
                case (_, ast.Attribute() | ast.Subscript() as origin) if root_name(origin) != name:
                    spellings.append(origin)
            for i in range(after + 1, len(statements)):
                statements[i] = _respelled(statements[i], spellings, name)
        inserted.setdefault(after + 1, []).append(anchor.replaced_by(at(anchor.node, source)))
    merged = [new for i, old in enumerate(statements) for new in (*inserted.get(i, ()), old)]
    return merged, site + sum(len(new) for i, new in inserted.items() if i <= site)


def _stand_in_upstream(flow: Flow, statements: list[Statement], inlet: Inlet, name: str) -> None:
    """Let the tables that the data was cut from be the data too, for code that asks their size."""
    upstream = flow.feeding(inlet.reader, facts_of(inlet.expression).uses)
    loaded = {i for i in upstream if loads(flow, i)}
    tables = loaded | flow.fed_by(loaded)
    for i in sorted(upstream):
        match statements[i].node:
            case ast.Assign([ast.Name(table)], value) if table != name and i in tables:
                later = (s for s in flow.statements[i + 1 :] if table in s.facts.uses)
                fields = (n for s in later for n in walk(s.node) if root_name(n) == table)
                is_bundle = any(getattr(n, "attr", "") in ("data", "target") for n in fields)
                if not (is_bundle or {"shape", "len"} & set(map(last_name, walk(value)))):
                    line = f"{table} = {AS_FRAME if flow.is_frame(i, value) else AS_ARRAY}"
                    statements[i] = statements[i].replaced_by(at(statements[i].node, line))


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


def _with_k(statement: Statement, block: list[Statement]) -> Statement:
    match statement.node:
        case ast.Assign([ast.Name(name)], value) if names.parameter_meaning(name) == "count":
            typed = {"input", "raw_input", "argv", "args"} & set(map(last_name, walk(value)))
            fixed = isinstance(value, ast.Constant) and type(value.value) is int and value.value > 0
            loops = (each for each in block if isinstance(each.node, (ast.For, ast.While)))
            if (typed or fixed) and not any(name in each.facts.binds for each in loops):
                return statement.replaced_by(at(statement.node, f"{name} = __k__"))
    return statement


def _keeping_results(statement: Statement, index: int) -> Statement:
    """Give a name to a product or a share that is only shown, or is stored as a table's column."""
    drawn = [each for each in drawn_expressions(statement.node) if facts_of(each).multiplies]
    if drawn:
        return statement.assigning(f"plotted_{index}", ast.Tuple(drawn, ast.Load()))
    name, values = f"shown_{index}", shown_expressions(statement.node)
    match statement.node:
        case ast.Assign([ast.Subscript(_, ast.Constant(str(key)))], stored):
            name, values = re.sub(r"\W|^(?=\d)", "_", key) + "_column", [stored]
    products = (value for value in values if facts_of(value).multiplies)
    shares = (value for value in values if "sum" in facts_of(value).calls and _divides(value))
    result = next(chain(products, shares), None)
    return statement.assigning(name, result) if result else statement


def _divides(value: ast.expr) -> bool:
    return any(isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div) for node in walk(value))


def _following(flow: Flow, site: int, essential: set[int]) -> list[int]:
    """The statements that go on from the decomposition, short of other analyses of its results."""
    following: list[int] = []
    program, live = flow.graph.program, set(flow.writes[site])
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
        foreign = any(o and not o.startswith((*_ARITHMETIC, *program.modules)) for o in origins)
        if flow.reads(index) & live and not (foreign or work.decomposes or index in elsewhere):
            following.append(index)
            live |= written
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
            computes = work.summarizes or work.multiplies or reader.facts.subtracts
            if reader.is_definition or not computes:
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
    spelt = [n.id for n in walk(flow.statements[index].node) if isinstance(n, ast.Name)]
    written = flow.writes[index] - _items_of(flow.statements[index].node) - {"_"}
    return [name for name in dict.fromkeys([*spelt, *sorted(written)]) if name in written]


def _items_of(node: ast.stmt) -> set[str]:
    """The names that a loop gives to each item in turn. What they hold afterwards is no result."""
    if not isinstance(node, ast.For):
        return set()
    counters = facts_of(node.target).binds
    picks = [facts_of(n) for n in node.body if isinstance(getattr(n, "value", 0), ast.Subscript)]
    return counters.union(*(facts.binds for facts in picks if facts.uses & counters))
