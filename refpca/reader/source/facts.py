"""What a piece of syntax binds, uses and calls."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

Function = ast.FunctionDef | ast.AsyncFunctionDef
DECOMPOSITIONS = {
    "eig", "eigh", "eigs", "eigsh", "symeig", "svd", "svds", "randomized_svd", "schur",
}  # fmt: skip
_MUTATORS = {"append", "extend", "insert", "sort", "reverse", "update", "remove"}


class Optional(ast.Try):
    """A statement that only shows or saves something, wrapped so that its failure costs nothing."""


class Idle(ast.Try):
    """The same for work whose result a function never returns or stores. Its names are loaded."""


_OTHER_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda, Optional)


@dataclass
class Facts:
    """`calls` holds the last part of each called name: `eig` for `np.linalg.eig`."""

    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    uses: set[str] = field(default_factory=set)
    attributes: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)
    multiplies: bool = False
    subtracts: bool = False
    loops: bool = False
    takes_roots: bool = False


def walk(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, in source order, and not into what is only for show."""
    stack = [node]
    while stack:
        yield (node := stack.pop())
        if not isinstance(node, (Optional, ast.Name, ast.Constant)):
            stack += _children(node)[::-1]


def facts_of(root: ast.AST) -> Facts:
    facts = Facts()
    temporary: set[str] = set()
    counters: set[str] = set()
    for node in walk(root):
        match node:
            case ast.Name(name, ast.Load()):
                facts.uses.add(name)
            case ast.Name(name):
                facts.binds.add(name)
            case ast.Attribute(owner, attribute, context):
                facts.attributes.add(attribute)
                if last_name(owner) == "linalg":  # it may be passed on, to be called elsewhere
                    facts.calls.add(attribute)
                if isinstance(context, ast.Store):
                    facts.changes.add(root_name(node))
            case ast.Subscript(ctx=ast.Store()):
                facts.changes.add(root_name(node))
            case ast.Expr(ast.Call(ast.Attribute(owner, method))) if method in _MUTATORS:
                facts.changes.add(root_name(owner))
            case ast.Call(callee, _, keywords):
                name = last_name(callee)
                facts.calls.add(name)
                facts.multiplies |= name in ("dot", "matmul", "einsum", "inner", "outer", "mm")
                facts.subtracts |= name in ("subtract", "sub")
                in_place = name in ("fit", "pop") or any(word.arg == "inplace" for word in keywords)
                if in_place and isinstance(callee, ast.Attribute):
                    facts.changes.add(root_name(callee))
            case ast.BinOp(op=operator) | ast.AugAssign(op=operator):
                facts.multiplies |= isinstance(operator, ast.MatMult)
                facts.subtracts |= isinstance(operator, ast.Sub)
                facts.takes_roots |= (
                    isinstance(operator, ast.Pow)
                    and isinstance(node, ast.BinOp)
                    and getattr(node.right, "value", None) == 0.5
                )
                if isinstance(node, ast.AugAssign):
                    facts.uses.add(root_name(node.target))
            case ast.For() | ast.While():
                facts.loops = True
                counters |= facts_of(node.target).binds if isinstance(node, ast.For) else set()
            case ast.comprehension(target):
                temporary |= {name.id for name in ast.walk(target) if isinstance(name, ast.Name)}
            case ast.arg(name):
                temporary.add(name)
            case ast.alias(name, alias):
                facts.binds.add(alias or name.partition(".")[0])
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                facts.binds.add(name)
    if isinstance(root, (Function, ast.ClassDef)):
        shared = {
            name for node in walk(root) if isinstance(node, ast.Global) for name in node.names
        }
        if isinstance(root, Function):
            facts.uses -= (facts.binds | temporary) - shared
            defaults = filter(None, (*root.args.defaults, *root.args.kw_defaults))
            facts.uses = facts.uses.union(*(facts_of(each).uses for each in defaults))
        else:
            members = [
                facts_of(member).uses for member in (*root.body, *root.bases, *root.decorator_list)
            ]
            facts.uses = set().union(*members)
        facts.binds, facts.changes = {root.name}, set()
    else:
        assigned = getattr(root, "targets", ())
        facts.uses -= temporary | counters
        facts.binds -= temporary.difference(*(facts_of(each).binds for each in assigned))
    return facts


def last_name(node: ast.AST) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(_, name):
            return name
        case ast.Call(ast.Name("__lenient__"), [callee]):
            return last_name(callee)
    return ""


def root_name(node: ast.AST) -> str:
    """The variable that an expression such as `a.b[0].c()` starts from."""
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call, ast.Starred)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def paired(target: ast.expr, value: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    """Each target with its own value, as in `a, b = 1, 2`."""
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        return list(zip(target.elts, value.elts, strict=False))
    return [(target, value)]


def own_nodes(function: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a function's body, but not of the functions defined inside it."""
    stack = _children(function)[::-1]
    while stack:
        if not isinstance(node := stack.pop(), _OTHER_SCOPES):
            yield node
            stack += _children(node)[::-1]


def _children(node: ast.AST) -> list[ast.AST]:
    """As `ast.iter_child_nodes`, in half the time: reading a submission is mostly walking it."""
    found: list[ast.AST] = []
    for name in node._fields:
        value = getattr(node, name, None)
        if type(value) is list:
            found += [item for item in value if isinstance(item, ast.AST)]
        elif isinstance(value, ast.AST) and name != "ctx":
            found.append(value)
    return found


def returned(function: ast.AST) -> list[ast.expr]:
    return [
        node.value for node in own_nodes(function) if isinstance(node, ast.Return) and node.value
    ]
