"""What kind of work a piece of code does, counting the submission's own functions that it calls."""

import ast
from dataclasses import dataclass
from functools import cached_property

from refpca.reader.source.facts import DECOMPOSITIONS, Facts, Function, facts_of
from refpca.reader.source.program import Program

_MEANS = {"mean", "average", "nanmean"}
_SCALERS = {"StandardScaler", "zscore", "scale"}
_STATISTICS = _MEANS | _SCALERS | {"std", "cov", "corr", "corrcoef", "sum"}
_READY_MADE = {
    "PCA", "IncrementalPCA", "TruncatedSVD", "PrincipalComponentAnalysis", "PCACompute",
    "pca_lowrank",
}  # fmt: skip
_HAVE_A_PCA = ("sklearn", "statsmodels", "mlxtend", "cv2", "torch")


@dataclass(frozen=True, eq=False)
class Work:
    """The facts of some code and of all that it reaches. `calls` has only library functions."""

    functions: frozenset[ast.AST]
    facts: tuple[Facts, ...]
    calls: frozenset[str]
    ready_made: bool

    @cached_property
    def uses(self) -> frozenset[str]:
        return frozenset().union(*(facts.uses for facts in self.facts))

    @cached_property
    def attributes(self) -> frozenset[str]:
        return frozenset().union(*(facts.attributes for facts in self.facts))

    @property
    def decomposes(self) -> bool:
        return bool(self.calls & DECOMPOSITIONS)

    @property
    def multiplies(self) -> bool:
        return any(facts.multiplies for facts in self.facts)

    @property
    def iterates(self) -> bool:
        """Whether it may be finding eigenvectors by hand."""
        normalizes = self.calls & {"norm", "sqrt", "qr", "atan2", "arctan", "arctan2", "hypot"}
        roots = any(facts.takes_roots for facts in self.facts)
        return bool(normalizes or roots) and any(facts.loops for facts in self.facts)

    @property
    def centers(self) -> bool:
        subtracts = any(facts.subtracts for facts in self.facts)
        return bool(self.calls & _SCALERS or (self.calls & _MEANS and subtracts))

    @property
    def summarizes(self) -> bool:
        return self.decomposes or bool(self.calls & _STATISTICS)


class CallGraph:
    """Calls are matched by name alone: `self.fit()` and `model.fit()` both reach each own `fit`."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._facts: dict[ast.AST, Facts] = {}
        self._work: dict[ast.AST, Work] = {}
        self._functions: dict[str, list[Function]] = {}
        self._methods: dict[str, list[Function]] = {}
        self._owners: dict[ast.AST, ast.ClassDef] = {}
        for statement in program.definitions:
            if isinstance(node := statement.node, Function):
                self._functions.setdefault(node.name, []).append(node)
                self._facts[node] = statement.facts
            elif isinstance(node, ast.ClassDef):
                for method in (each for each in node.body if isinstance(each, Function)):
                    self._owners[method] = node
                    if method.name == "__init__":
                        self._functions.setdefault(node.name, []).append(method)
                    else:
                        self._methods.setdefault(method.name, []).append(method)

    def work_of(self, node: ast.AST, facts: Facts | None = None) -> Work:
        if node not in self._work:
            if facts is not None:
                self._facts[node] = facts
            reached = [node]
            for current in reached:
                reached += [callee for callee in self._callees(current) if callee not in reached]
            all_facts = tuple(self._facts_of(each) for each in reached)
            called = {name for each in all_facts for name in each.calls}
            origins = {self.program.origin_of(name) for each in all_facts for name in each.uses}
            imported = {self.program.origin_of(name).rpartition(".")[2] for name in called}
            attributes = {name for each in all_facts for name in each.attributes}
            # Its own `eig` may call `np.linalg.eig`.
            library = (called | imported) - self._functions.keys()
            library |= called & DECOMPOSITIONS & attributes
            # A function may import it for itself.
            is_packaged = any(origin.startswith(_HAVE_A_PCA) for origin in origins) or any(
                isinstance(n, ast.ImportFrom)
                for f in reached
                for n in getattr(f, "body", ())
                if isinstance(f, Function)
            )
            ready_made = is_packaged and bool((library | imported | attributes) & _READY_MADE)
            callees = frozenset(reached[1:])
            self._work[node] = Work(callees, all_facts, frozenset(library), ready_made)
        return self._work[node]

    def own(self, name: str) -> list[tuple[Function, bool]]:
        """The functions and methods that a call of this name may reach, and which take `self`."""
        found = (*self._functions.get(name, ()), *self._methods.get(name, ()))
        return [(each, [a.arg for a in each.args.args[:1]] == ["self"]) for each in found]

    def _facts_of(self, node: ast.AST) -> Facts:
        if node not in self._facts:
            self._facts[node] = facts_of(node)
        return self._facts[node]

    def _callees(self, node: ast.AST) -> list[Function]:
        facts, owner = self._facts_of(node), self._owners.get(node)
        names = facts.uses | (facts.calls if len(self.program.modules) > 1 else set())
        callees = [function for name in sorted(names) for function in self._functions.get(name, ())]
        for name in sorted(facts.attributes):
            methods = self._methods.get(name, [])
            callees += [m for m in methods if self._owners[m] is owner] or (
                methods if name in facts.calls else []
            )
        return callees
