"""Self-contained HTML pages: no script, and nothing fetched."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, Template

from refpca.reports import wording
from refpca.reports.text import printable


@cache
def template(package: str, name: str) -> Template:
    """One from the `templates` folder of a package, which may extend base.html."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.globals["wording"] = wording
    return environment.get_template(name)
