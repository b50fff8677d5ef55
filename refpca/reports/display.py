"""Terminal output as a string, and as a fragment of HTML for a notebook."""

import io
from collections.abc import Callable

from rich.console import Console

from refpca.reports.terminal import WIDTH

# A notebook drops a fragment's style sheet, and has its own colours and font for the text.
_FRAGMENT = (
    '<pre style="white-space: pre-wrap; line-height: 1.35; font-family: monospace">{code}</pre>'
)


def displayed(show: Callable[[Console], None], as_html: bool) -> str:
    console = Console(file=io.StringIO(), width=WIDTH, record=True, force_jupyter=False)
    show(console)
    if as_html:
        return console.export_html(inline_styles=True, code_format=_FRAGMENT)
    return console.export_text().rstrip("\n")
