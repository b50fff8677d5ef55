"""Random notebooks: the source that is rebuilt from an object gives what the object gives."""

import json
import linecache
import random
import re
import sys
from types import ModuleType

import pytest

from refpca import InputError
from refpca.grading.live import Live

START = """
import functools, math, collections, dataclasses, typing, os.path
import numpy as np
import helpers
a, b = 2, 3
def f(x): return x + 1
def g(x): return x * 2
def deco(fn): return fn
class C:
    n = 1
    def run(self, x): return x + self.n
"""
HELPERS = """
from math import floor as abs
a = 100
def f(x): return x - a
def g(x, b=a): return f(x) * 3 + abs(b / 7)
"""
# F and V are a function's and a variable's name, N a number, and E an expression in x.
EXPRESSIONS = [
    "x + a", "x * b - N", "abs(x - N)", "helpers.g(x)", "helpers.a + x", "math.floor(x / 2) + V",
    "sum(a * x for a in range(b % 4))", "sum([a for a in [a, b]]) + x", "(lambda b: a + b)(x)",
    "int(np.sum([x, V]))", "len(f'{V}é') + x + V", "len('''\n        ''') + x", "(x +\n V)",
    "len(os.path.join('a', 'b')) + x", "[(a := x), a][1] + b",
]  # fmt: skip
CELLS = [
    "V = N",
    "V = np.int64(N)",
    "def F(x):\n    return E",
    "F = lambda x: E",
    "F, unused = (lambda x: x + V), (lambda x: x - N)",
    "def F(x, a=V, *, b=a + N):\n    return E",
    "def F(x, seen=[]):\n    seen.append(x)\n    return len(seen) + E",
    "def F(x: 'Later', y: C = None) -> int:\n    a = N\n    return E",
    "def F(x):\n    global V\n    V = V + 1\n    return E",
    "def F(x):\n    try:\n        1 / 0\n    except Exception as V:\n        pass\n    return x",
    "def F(x):\n    def inner(a):\n        return E\n    return inner(N)",
    "def make(a):\n    def F(x):\n        return E\n    return F\nF = make(N)",
    "def make(b):\n    def F(x):\n        nonlocal b\n        b += 1\n        return E\n"
    "    return F\nF = make(N)",
    "def make(old):\n    return lambda x: old(x) + V\nF = make(F)",
    "def F(x, old=F):\n    return old(x) + E",
    "def F(x):\n    return F(x - 1) + 1 if 0 < x < 9 else E",
    "from helpers import F",
    "helpers.a = N",
    "def deco(fn):\n    def wrapper(*args):\n        return fn(*args) + N\n    return wrapper",
    "def deco(f):\n    @functools.wraps(f)\n    def g(x):\n        return f(x) * V\n    return g",
    "@deco\ndef F(x):\n    return E",
    "@deco\n@deco\ndef F(x):\n    return E",
    "@deco\n@np.errstate(all='ignore')\ndef F(x):\n    return E",
    "@functools.lru_cache(maxsize=0)\ndef F(x):\n    return E",
    "F = deco(F)",
    "def F(x):\n    return x + F.extra\nF.extra = N",
    "table = {'one': [f, N], 'two': (np.arange(3), float('inf'))}\n"
    "def F(x, table=table):\n    return table['one'][0](x) + table['two'][0][2]",
    "def g(x):\n    return f(x) + f(E)",
    "class C:\n    n = V\n    def run(self, x, b=b):\n        return self.n + E",
    "class C(C):\n    def run(self, x):\n        return super().run(x) + E",
    "class C:\n    n = N\n    @staticmethod\n    def step(x):\n        return E\n    @property\n"
    "    def a(self):\n        return a\n    def run(self, x):\n"
    "        return self.step(x) + self.a",
    "@dataclasses.dataclass\nclass C:\n    n: int = dataclasses.field(default=V)\n    m: int = b\n"
    "    def run(self, x):\n        return self.n + self.m + E",
    "def make(a):\n    class C:\n        n = a\n        def run(self, x):\n"
    "            return self.n + E\n    return C\nC = make(N)",
    "C.n = N",
    "class C:\n    n = 0\n    @deco\n    def run(self, x, b=V):\n        return E",
    "class C:\n    n = 0\n    def other(self, x):\n        return E\n    run = other",
    "class C:\n    class Inner:\n        n = V\n    n = 0\n    def run(self, x):\n"
    "        return self.Inner.n + E",
    "F = functools.partial(max, N)",
    "def add(y, x):\n    return y + E\nF = functools.partial(add, N)",
    "@dataclasses.dataclass\nclass S:\n    n: int = 0\nsettings = S(N)\n"
    "def F(x):\n    return settings.n + x",
    "def step(V):\n    def F(x):\n        return E\n    return F\nf, g = step(N), step(1)",
    "def run(self, x):\n    return E\nC.run = run",
    "C.run = deco(C.run)",
    "@dataclasses.dataclass\nclass R:\n    value: int\n    more: int = V\n"
    "def F(x):\n    return R(x).value + R(x).more",
    "P = collections.namedtuple('P', 'u v', defaults=[V])\ndef F(x):\n    return sum(P(x))",
    "class T(typing.NamedTuple):\n    u: int\n    v: int = N\ndef F(x):\n    return sum(T(x))",
]  # fmt: skip
SUBJECTS = [
    "subject = F",
    "@deco\ndef subject(x):\n    return g(x) + E",
    "def subject(x):\n    return f(x), g(x), C().run(x), E",
    "class subject(C):\n    def run(self, x):\n        return super().run(x), g(x), E",
]


def filled(template, rng):
    function, variable = rng.choice("fg"), rng.choice("ab")
    text = re.sub(r"\bE\b", lambda _: rng.choice(EXPRESSIONS), template)
    words = {"F": function, "V": variable, "N": str(rng.randint(1, 50))}
    return re.sub(r"\b[FVN]\b", lambda word: words[word[0]], text)


def outcome(subject):
    def once(x):
        try:
            return subject().run(x) if isinstance(subject, type) else subject(x)
        except (TypeError, NameError, AttributeError, RecursionError) as error:
            return type(error)

    return [once(x) for x in (3, 12, 3)]


def is_rebuilt_alike(seed, tmp_path, monkeypatch):
    """False if it is refused."""
    rng = random.Random(seed)
    templates = [*rng.choices(CELLS, k=rng.randint(1, 7)), rng.choice(SUBJECTS)]
    cells = [START, *(filled(each, rng) for each in templates)]
    helpers, main = ModuleType("helpers"), ModuleType("__main__")
    helpers.__file__, main._ih = str(tmp_path / "helpers.py"), cells
    exec(compile(HELPERS, helpers.__file__, "exec"), vars(helpers))
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "helpers", helpers)
        patch.setitem(sys.modules, "__main__", main)
        for i, cell in enumerate(cells):
            file = f"<cell {i}>"
            patch.setitem(linecache.cache, file, (len(cell), None, cell.splitlines(True), file))
            exec(compile(cell, file, "exec"), vars(main))
        try:
            live = Live(main.subject, [])
        except InputError:
            return False
    (notebook,) = live.files.values()
    rebuilt, scope = (
        [each["source"] for each in json.loads(notebook)["cells"]],
        {"__name__": "__main__"},
    )
    shown = "\n".join([f"seed {seed}", *cells[1:], "# was rebuilt as", *map(str.strip, rebuilt)])
    try:
        for cell in rebuilt:
            exec(cell, scope)
    except Exception as error:
        pytest.fail(f"{error!r}, {shown}")
    assert outcome(scope[live.name]) == outcome(main.subject), shown
    return True


@pytest.mark.parametrize("count", [150, pytest.param(5000, marks=pytest.mark.long)])
def test_rebuilt_source_behaves_like_the_object_or_is_refused(count, tmp_path, monkeypatch):
    (tmp_path / "helpers.py").write_text(HELPERS)
    rebuilt = sum(is_rebuilt_alike(seed, tmp_path, monkeypatch) for seed in range(count))
    assert rebuilt >= 0.9 * count
