"""The demo's front page, and the templates that all of its pages share."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pbem.demo.progress import INDEX, GameResult
from pbem.resources import TEMPLATES


@cache
def _environment() -> Environment:
    return Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(template: str, **variables: object) -> str:
    return _environment().get_template(f"demo/{template}.html.j2").render(variables)


def write_front_page(folder: Path, outcomes: Sequence[GameResult], *, imap: bool) -> Path:
    page = folder / INDEX
    page.write_text(render("front", outcomes=outcomes, imap=imap), "utf-8")
    return page
