"""All that the bots type, from the shared `demo` templates and those of their game."""

from collections.abc import Callable

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pbem.games.contract import Command
from pbem.resources import DEFAULT_LOCALE, templates_in


class Phrasebook:
    def __init__(self, game: str, locale: str = DEFAULT_LOCALE) -> None:
        folder = templates_in(locale)
        environment = Environment(
            loader=FileSystemLoader(folder),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        files = [path for each in ("", game) for path in (folder / each).glob("demo/*.txt.j2")]
        self._macros: dict[str, Callable[..., str]] = {}
        for path in files:
            template = environment.get_template(path.relative_to(folder).as_posix())
            self._macros |= vars(template.module)

    def say(self, macro: str, *arguments: object) -> str:
        return self._macros[macro](*arguments).strip()

    def loosely(self, command: Command) -> list[str]:
        """Return ways to write a command in everyday words: the lines of the macro of its tag."""
        known = command.kind in self._macros
        return self.say(command.kind, command).splitlines() if known else []
