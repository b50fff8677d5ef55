"""The process of an instructor's own solution, which runs in its folder, beside its data."""

import inspect
from collections.abc import Sequence
from contextlib import suppress

from refpca.worker.orphan import end_with_parent
from refpca.worker.serve import serve, take_connection
from refpca.worker.session import Reply, Session
from refpca.worker.untouched import leaving_files_alone


class SolutionSession(Session):
    # It may read its pictures with matplotlib.
    plots = True

    def enter(self, *, folder: str) -> Reply:
        self._leave = leaving_files_alone(folder)
        return {}

    def call_by_names(self, *, functions: Sequence[tuple[str, str, str]]) -> Reply:
        """Call each that nothing has called, if other calls had parameters of the same names."""
        recorder = self._recorder
        for module, owner, name in functions:
            if all(call["function"] != f"{owner}.{name}".lstrip(".") for call in recorder.calls):
                with suppress(Exception):
                    home = recorder.objects[owner] if owner else self._modules.by_name[module]
                    parameters = inspect.signature(getattr(home, name)).parameters.values()
                    needed = [recorder.values[p.name] for p in parameters if p.default is p.empty]
                    getattr(home, name)(*needed)
        return {}

    def leave(self) -> Reply:
        self._leave()
        return {}


def main() -> None:
    end_with_parent()
    serve(take_connection(), SolutionSession())
