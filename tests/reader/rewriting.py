"""Make new programs from labelled ones: rename their own names, or plant a slip."""

import ast
import builtins
import json
import keyword
import re

from tests.support import ROOT

FOLDER = ROOT / "tests/submissions"
EVERYDAY = """
    Y size target scatter data result value values matrix table total temp out item items count
    number level rate score weights index order label step length width left right first last
    base model image signal points rows cols amount part top low high key name path error noise
    mask group batch state work block grid line point shift source dest answer thing stuff box
    left_over spare copy_of current previous other extra final start stop limit depth height
""".split()  # noqa: SIM905


def labelled_scripts():
    """The name, source and label of each one-file submission that is Python 3."""
    for group in ("survey", "varied", "tricky"):
        labels = json.loads((FOLDER / group / "expected.json").read_text(encoding="utf-8"))
        for name, label in labels.items():
            path = FOLDER / group / name
            if path.is_file():
                source = _code_of(path)
                try:
                    ast.parse(source)
                except SyntaxError:
                    continue
                yield name, source, label


def _code_of(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".py":
        return text
    cells = (cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code")
    return "\n".join("".join(cell["source"]) for cell in cells)


def renamed(source, rng, *, everyday):
    """With new names for its functions, classes, parameters and variables. Comments stay, and so
    do attributes and methods, which are how an object is used."""
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    members = [m for node in nodes if isinstance(node, ast.ClassDef) for m in node.body]
    defined = [n for n in nodes if isinstance(n, (ast.FunctionDef, ast.ClassDef))]
    own_calls = {node.name for node in defined}
    own = {n.name for n in defined if n not in members}
    own |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    own |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own -= {"self", "cls", "_", *dir(builtins)}
    own -= {n.asname or n.name for n in nodes if isinstance(n, ast.alias)}
    own -= {name for n in nodes if isinstance(n, (ast.Global, ast.Nonlocal)) for name in n.names}
    own -= {m.name for m in members if isinstance(m, ast.FunctionDef)}
    fields = (m for m in members if isinstance(m, (ast.Assign, ast.AnnAssign)))
    own -= {n.id for field in fields for n in ast.walk(field) if isinstance(n, ast.Name)}
    kept = {n.id for n in nodes if isinstance(n, ast.Name)} - own
    words = [w for w in EVERYDAY if w not in kept and not keyword.iskeyword(w)] * everyday
    rng.shuffle(words)
    words += [f"v{number}" for number in rng.sample(range(100, 999), len(own))]
    new = dict(zip(sorted(own), words, strict=False))

    lines = source.encode().split(b"\n")
    places = [(n.lineno, n.col_offset, n.id) for n in nodes if isinstance(n, ast.Name)]
    places += [(n.lineno, n.col_offset, n.arg) for n in nodes if isinstance(n, ast.arg)]
    for node in defined:
        found = re.search(rb"(def|class)\s+", lines[node.lineno - 1])
        places += [(node.lineno, found.end(), node.name)] * (node not in members)
    for call in (n for n in nodes if isinstance(n, ast.Call)):
        if getattr(call.func, "id", getattr(call.func, "attr", "")) in own_calls | own:
            places += [(word.lineno, word.col_offset, word.arg) for word in call.keywords]
    for line, column, name in sorted(set(places), key=lambda place: place[:2], reverse=True):
        text = lines[line - 1]
        if name in new and text[column:].startswith(name.encode()):
            rest = text[column + len(name.encode()) :]
            lines[line - 1] = text[:column] + new[name].encode() + rest
    return b"\n".join(lines).decode()


#: None of these is a convention, as a sign or a divisor of n would be.
SLIPS = ["({}) * 1.5", "({}) + 0.5", "({}) ** 2 + ({})"]


def with_slip(source, rng):
    """With a slip in one value that it assigns or returns, or None if it has no such value."""
    tree = ast.parse(source)
    slots = []
    for node in ast.walk(tree):
        if isinstance(node, (ast.Assign, ast.Return)) and node.value:
            items = getattr(node.value, "elts", None) or getattr(node.value, "values", None)
            slots += items if isinstance(node.value, (ast.Tuple, ast.Dict)) else [node.value]
    slots = [slot for slot in slots if not isinstance(slot, (ast.Constant, ast.List))]
    # Other numbers typed in as the data are no slip.
    slots = [slot for slot in slots if "[[" not in ast.unparse(slot)[:20]]
    if not slots:
        return None
    slot, slip = rng.choice(slots), rng.choice(SLIPS)

    class Plant(ast.NodeTransformer):
        def visit(self, node):
            if node is slot:
                return ast.parse(slip.replace("{}", ast.unparse(node)), mode="eval").body
            return self.generic_visit(node)

    return ast.unparse(Plant().visit(tree))
