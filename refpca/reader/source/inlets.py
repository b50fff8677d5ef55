"""Where the data comes into a script: once loaded and selected, before its first statistic."""

import ast
import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass

from refpca.reader.source.facts import facts_of, last_name, root_name, walk
from refpca.reader.source.flow import Flow

_LOADER = re.compile(
    r"read|load|fetch|make_|genfromtxt|fromfile|^open$|urlopen|upload|listdir|glob|"
    r"^(rand|randn|randint|random|normal|uniform|multivariate_normal|standard_normal|gauss)$"
)
_SELECTING_METHODS = {
    "drop", "dropna", "astype", "to_numpy", "as_matrix", "select_dtypes", "reshape", "copy",
    "filter", "head",
}  # fmt: skip
_CLEANING = {
    "fillna", "groupby", "replace", "SimpleImputer", "Imputer", "nan_to_num", "isnull", "isna",
    "pivot_table",
}  # fmt: skip
_SIZES = {"shape", "size", "ndim", "columns", "index", "dtype", "feature_names", "target_names"}


@dataclass(frozen=True)
class Inlet:
    """An expression that holds the data, or one column of it, and the statement that reads it.

    `prepared` says that the statement behind it both loads and centers, out of reach.
    """

    expression: ast.expr
    reader: int
    column: bool = False
    prepared: bool = False

    @property
    def text(self) -> str:
        return ast.unparse(self.expression)


def loads(flow: Flow, index: int) -> bool:
    """Whether a statement brings in data: from a file, a generator, or numbers typed in."""
    statement = flow.statements[index]
    if statement.is_definition:
        return False
    work = flow.work(index)
    calls = statement.facts.calls if work.iterates else work.calls
    # An iteration draws its own starting vector.
    is_solver = statement.facts.loops and work.iterates
    generated = not is_solver and any(map(_LOADER.search, calls))
    return generated or any(map(_is_numbers, walk(statement.node)))


def find_inlets(flow: Flow, site: int) -> list[Inlet]:
    """The raw data that the decomposition at `site` depends on."""
    data, derived = {"__data__"}, set[str]()
    found: dict[str, Inlet] = {}
    for index in sorted(flow.feeding(site) | {site}):
        statement = flow.statements[index]
        if statement.is_definition:
            continue
        written, reads = flow.writes[index], flow.reads(index)
        # A name that nothing assigns came from a cell or a file that is not here.
        data |= {name for name in _read_as_data(statement.node) if _is_missing(flow, index, name)}
        summarizes = index == site or _summarizes(flow, index)
        if summarizes or reads & derived:
            for inlet in _raw_expressions(flow, index, data) if summarizes or not found else ():
                found.setdefault(inlet.text, inlet)
            data, derived = data - written, derived | written
        elif loads(flow, index) or _read_as_data(statement.node) & data:
            data, derived = data | written, derived - written
        elif all(flow.overwrites(index, name) for name in written):
            data, derived = data - written, derived - written
    return _independent(flow, list(found.values()))


def _independent(flow: Flow, inlets: list[Inlet]) -> list[Inlet]:
    """One matrix, the one that the others are made from, or else the separate columns."""
    matrices = [inlet for inlet in inlets if not inlet.column]
    if not matrices:
        return inlets if len(inlets) > 1 else []
    behind = {each: flow.feeding(each.reader, facts_of(each.expression).uses) for each in matrices}
    first = matrices[0]
    upstream = {name for index in behind[first] for name in flow.writes[index]}
    options = [inlet for inlet in matrices if inlet is first or inlet.text in upstream]
    return [min(options, key=lambda inlet: len(behind[inlet]))]


def _summarizes(flow: Flow, index: int) -> bool:
    work, statement = flow.work(index), flow.statements[index]
    nodes = list(walk(statement.node))
    if work.calls & _CLEANING and not work.centers:
        return False
    named = any(re.search("mean|avg|sum|total|cov", name.lower()) for name in flow.writes[index])
    adds_up = not work.calls & {"split", "strip"} and any(
        isinstance(n, ast.AugAssign)
        and isinstance(n.op, ast.Add)
        and isinstance(n.value, (ast.Name, ast.Subscript, ast.BinOp))
        for n in nodes
    )
    by_hand = statement.facts.loops and (named or adds_up)
    squares = any(_is_self_product(flow, index, node) for node in nodes)
    return work.summarizes or work.ready_made or by_hand or squares


def _is_self_product(flow: Flow, index: int, node: ast.AST) -> bool:
    """`X.T @ X`, or `XT @ X` after `XT = X.T`."""
    match node:
        case (
            ast.BinOp(left, ast.MatMult() | ast.Mult(), right)
            | ast.Call(_, [left, right])
            | ast.Call(ast.Attribute(left, "dot"), [right])
        ):
            while isinstance(left, ast.BinOp):  # as in `1 / n * X.T @ X`
                left = left.right
            lefts, rights = (_spellings(flow, index, side) for side in (left, right))
            return any((text, not turned) in rights for text, turned in lefts)
    return False


def _spellings(flow: Flow, index: int, node: ast.expr) -> set[tuple[str, int]]:
    """The expression, and a name's value, each without its transposition and whether it had one."""
    assigned = flow.value_of(index, node.id) if isinstance(node, ast.Name) else None
    transposition = r"\.T$|\.transpose\(\)$|^\w+\.transpose\((.*)\)$"
    expressions = [node, assigned[1]] if assigned else [node]
    return {re.subn(transposition, r"\1", ast.unparse(each)) for each in expressions}


def _raw_expressions(flow: Flow, index: int, data: set[str]) -> Iterator[Inlet]:
    statement = flow.statements[index]
    loops = (n for n in walk(statement.node) if isinstance(n, (ast.For, ast.comprehension)))
    counters = {name for loop in loops for name in facts_of(loop.target).binds}
    pending: list[ast.AST] = [statement.node]
    while pending:
        node = pending.pop()
        if _asks_size(node):
            continue
        if isinstance(node, ast.expr) and _selects_from(node, data - counters, counters):
            # What is assigned back in place is the array itself.
            targets = map(ast.unparse, getattr(statement.node, "targets", ()))
            if ast.unparse(node) in targets and not flow.is_frame(index, node):
                node = ast.Name(root_name(node), ast.Load())
            centered = isinstance(node, ast.Call) and flow.graph.work_of(node).centers
            yield Inlet(node, index, prepared=True) if centered else _traced(flow, node, index)
        elif isinstance(node, ast.Assign):
            pending.append(node.value)
        else:
            picked = getattr(node, "slice", None)
            pending += [child for child in ast.iter_child_nodes(node) if child is not picked][::-1]
    # The submission's own functions may read the data as a global.
    for name in sorted((flow.reads(index) - statement.facts.uses) & data):
        yield _traced(flow, ast.Name(name, ast.Load()), index)


def _selects_from(node: ast.expr, data: set[str], loop_variables: set[str]) -> bool:
    """Whether the expression only picks rows and columns out of raw data."""
    match node:
        case ast.Name(name):
            return name in data
        case ast.Attribute(inner, "data" | "values" | "iloc" | "loc" | "ix"):
            return _selects_from(inner, data, loop_variables)
        case ast.Subscript(inner, picked):
            single = _picks_one(picked) and last_name(inner) not in ("iloc", "loc", "ix")
            varying = facts_of(picked).uses & loop_variables
            return not (single or varying) and _selects_from(inner, data, loop_variables)
        case ast.Call(ast.Attribute(inner, method)) if method in _SELECTING_METHODS:
            return _selects_from(inner, data, loop_variables)
        case ast.Call(callee):
            return bool(re.search("read_|load|genfromtxt", last_name(callee)))
    return isinstance(node, ast.List) and _is_numbers(node) and hasattr(node.elts[0], "elts")


def _traced(flow: Flow, written: ast.expr, reader: int) -> Inlet:
    """Tell one column from a matrix, by where it came from."""
    index, origin, column = reader, written, None
    while column is None:
        match origin:
            case ast.Name(name) if found := flow.value_of(index, name):
                index, origin = found
            case ast.Attribute(inner, "values" | "T"):
                origin = inner
            case ast.Call(ast.Attribute(inner, "to_numpy" | "tolist" | "astype")):
                origin = inner
            case ast.Call(callee, [inner, *_]) if last_name(callee) in ("array", "asarray", "list"):
                origin = inner
            case ast.Subscript(_, ast.Tuple([ast.Slice(None, None), ast.Constant(int())])):
                column = True
            case ast.Subscript(_, ast.Constant(key)):
                column = flow.is_frame(index, origin) and key != "data"
            case ast.List([first, *_]) | ast.Tuple([first, *_]):
                column = _is_numbers(origin) and not hasattr(first, "elts")
            case _:
                column = False
    return Inlet(written, reader, column)


def _picks_one(picked: ast.expr) -> bool:
    parts = picked.elts if isinstance(picked, ast.Tuple) else [picked]
    return any(isinstance(part, ast.Constant) and isinstance(part.value, int) for part in parts)


def _asks_size(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(_, name) | ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return name in _SIZES or name in ("len", "zeros_like", "empty_like")
    return False


def _read_as_data(node: ast.AST) -> set[str]:
    """The names that a statement reads for more than their size."""
    if _asks_size(node):
        return set()
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    return set().union(*map(_read_as_data, ast.iter_child_nodes(node)))


def _is_missing(flow: Flow, index: int, name: str) -> bool:
    program = flow.graph.program
    starred = bool(program.binders_of("*"))
    may_be_data = re.fullmatch(r"X\w*|df\w*|data\w*", name) or not (
        starred
        or hasattr(builtins, name)
        or name.startswith("__")
        or name in ("np", "pd", "xrange")
    )
    is_local = name not in flow.statements[index].facts.uses - flow.statements[index].facts.binds
    written = next(flow.sources(index, name), None) is not None
    bound = is_local or written or program.origin_of(name) or name in program.defined
    return bool(may_be_data and not bound)


def _is_numbers(node: ast.AST) -> bool:
    """Whether it is a list of at least three numbers, or of rows of numbers."""

    def numeric(item: ast.AST) -> bool:
        item = item.operand if isinstance(item, ast.UnaryOp) else item
        return isinstance(item, ast.Constant) and isinstance(item.value, (int, float))

    if not isinstance(node, (ast.List, ast.Tuple)) or len(node.elts) < 2:
        return False
    if all(any(map(numeric, getattr(row, "elts", ()))) for row in node.elts):
        return True
    return len(node.elts) > 3 and all(map(numeric, node.elts))
