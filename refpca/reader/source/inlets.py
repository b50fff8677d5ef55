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
    generated = any(
        _LOADER.search(name) for name in (statement.facts.calls if work.iterates else work.calls)
    )
    return ((generated and not statement.facts.loops) or (generated and not work.iterates)) or any(
        map(_is_numbers, walk(statement.node))
    )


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
            fresh = list(_raw_expressions(flow, index, data)) if summarizes or not found else []
            if (
                not (fresh or found or reads & derived)
                and loads(flow, index)
                and written
                and index != site
            ):
                name = min(written, key=lambda each: statement.text.find(each))
                fresh = [
                    Inlet(ast.Name(name, ast.Load()), index + 1, prepared=flow.work(index).centers)
                ]
            for inlet in fresh:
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
    depth = [len(flow.feeding(inlet.reader, facts_of(inlet.expression).uses)) for inlet in matrices]
    first = matrices[0]
    upstream = {
        n
        for i in flow.feeding(first.reader, facts_of(first.expression).uses)
        for n in flow.writes[i]
    }
    options = [
        (d, i)
        for i, (d, inlet) in enumerate(zip(depth, matrices, strict=True))
        if inlet is first or inlet.text in upstream
    ]
    return [matrices[min(options)[1]]]


def _summarizes(flow: Flow, index: int) -> bool:
    work, statement = flow.work(index), flow.statements[index]
    nodes = list(walk(statement.node))
    # An image's colours are averaged over its third axis, before it is data at all.
    colours = any(
        isinstance(n, ast.keyword) and n.arg == "axis" and ast.unparse(n.value) in ("2", "-1")
        for n in nodes
    )
    if (work.calls & _CLEANING and not work.centers) or colours:
        return False
    named = any(re.search("mean|avg|sum|total|cov", name.lower()) for name in flow.writes[index])
    adds_up = not work.calls & {"split", "strip"} and any(
        isinstance(n, ast.AugAssign)
        and isinstance(n.op, ast.Add)
        and isinstance(n.value, (ast.Name, ast.Subscript, ast.BinOp))
        for n in nodes
    )
    by_hand = statement.facts.loops and (named or adds_up)
    return work.summarizes or work.ready_made or by_hand or any(map(_is_self_product, nodes))


def _is_self_product(node: ast.AST) -> bool:
    match node:
        case (
            ast.BinOp(left, ast.MatMult() | ast.Mult(), right)
            | ast.Call(_, [left, right])
            | ast.Call(ast.Attribute(left, "dot"), [right])
        ):
            while isinstance(left, ast.BinOp):  # as in `1 / n * X.T @ X`
                left = left.right
            (one, turned), (other, again) = (_untransposed(side) for side in (left, right))
            return one == other and turned != again
    return False


def _untransposed(node: ast.expr) -> tuple[str, int]:
    return re.subn(r"\.T$|\.transpose\(\)$|^\w+\.transpose\((.*)\)$", r"\1", ast.unparse(node))


def _raw_expressions(flow: Flow, index: int, data: set[str]) -> Iterator[Inlet]:
    statement = flow.statements[index]
    loop_variables = {
        n
        for node in walk(statement.node)
        if isinstance(node, (ast.For, ast.comprehension))
        for n in facts_of(node.target).binds
    }
    pending: list[ast.AST] = [statement.node]
    while pending:
        node = pending.pop()
        if _asks_size(node):
            continue
        if isinstance(node, ast.expr) and _selects_from(
            node, data - loop_variables, loop_variables
        ):
            # What is assigned back in place is the array itself.
            stored = isinstance(statement.node, ast.Assign) and ast.unparse(
                statement.node.targets[0]
            ) == ast.unparse(node)
            whole = (
                ast.Name(root_name(node), ast.Load())
                if stored and not flow.is_frame(index, node)
                else node
            )
            centered = isinstance(node, ast.Call) and flow.graph.work_of(node).centers
            yield (
                Inlet(node, index, prepared=True)
                if centered
                else _traced(flow, Inlet(whole, index))
            )
        elif isinstance(node, ast.Assign):
            pending.append(node.value)
        elif not isinstance(node, ast.Name):
            pending += reversed(
                [
                    child
                    for child in ast.iter_child_nodes(node)
                    if child is not getattr(node, "slice", None)
                ]
            )
    # The submission's own functions may read the data as a global.
    for name in sorted((flow.reads(index) - statement.facts.uses) & data):
        yield _traced(flow, Inlet(ast.Name(name, ast.Load()), index))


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
            return (
                bool(re.search("read_|load|genfromtxt", last_name(callee)))
                and not facts_of(node).uses & data
            )
    return (
        _is_numbers(node)
        and isinstance(node, ast.List)
        and isinstance(node.elts[0], (ast.List, ast.Tuple))
    )


def _traced(flow: Flow, inlet: Inlet) -> Inlet:
    """Tell one column from a matrix, and trade a numbered column for the matrix that it is of."""
    index, expression = inlet.reader, inlet.expression
    while True:
        match expression:
            case ast.Name(name) if found := flow.value_of(index, name):
                index, expression = found
            case ast.Attribute(inner, "values" | "T") | ast.Call(
                ast.Attribute(inner, "to_numpy" | "tolist" | "astype")
            ):
                expression = inner
            case ast.Call(callee, [inner, *_]) if last_name(callee) in ("array", "asarray", "list"):
                expression = inner
            case ast.Subscript(
                ast.Name() as matrix, ast.Tuple([ast.Slice(None, None), ast.Constant(int())])
            ):
                return Inlet(matrix, index)
            case ast.Subscript(_, ast.Constant(key)):
                return Inlet(
                    inlet.expression,
                    inlet.reader,
                    column=flow.is_frame(index, expression) and key != "data",
                )
            case ast.List(items) | ast.Tuple(items):
                flat = (
                    bool(items)
                    and _is_numbers(expression)
                    and not isinstance(items[0], (ast.List, ast.Tuple))
                )
                return Inlet(inlet.expression, inlet.reader, column=flat)
            case _:
                return inlet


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
        starred or hasattr(builtins, name) or name.startswith("__")
    )
    written = next(flow.sources(index, name), None) is not None
    bound = written or program.origin_of(name) or name in program.defined
    local = any(
        (isinstance(node, ast.arg) and node.arg == name)
        or (isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store))
        for node in walk(flow.statements[index].node)
    )
    return (
        bool(may_be_data)
        and not (bound or local)
        and name not in ("np", "pd", "xrange", "raw_input")
    )


def _is_numbers(node: ast.AST) -> bool:
    """Whether it is a list of at least three numbers, or of rows of numbers."""

    def numeric(item: ast.AST) -> bool:
        item = item.operand if isinstance(item, ast.UnaryOp) else item
        return isinstance(item, ast.Constant) and isinstance(item.value, (int, float))

    if not isinstance(node, (ast.List, ast.Tuple)) or len(node.elts) < 2:
        return False
    if all(
        isinstance(row, (ast.List, ast.Tuple)) and any(map(numeric, row.elts)) for row in node.elts
    ):
        return True
    return len(node.elts) > 3 and all(map(numeric, node.elts))
