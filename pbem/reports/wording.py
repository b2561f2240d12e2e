"""Finds the Jinja macro that words each fact and each part of a mail."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

from jinja2 import (
    ChoiceLoader,
    Environment,
    FileSystemBytecodeCache,
    FileSystemLoader,
    PrefixLoader,
    StrictUndefined,
)
from markupsafe import Markup

from pbem.games.contract import EVERYONE
from pbem.games.values import Named
from pbem.orders.terms import terms_of
from pbem.reports.catalogue import Catalogue
from pbem.reports.emblems import emblems_of
from pbem.reports.map_labels import fit
from pbem.resources import LAYOUTS, read_text

Macro = Callable[..., Markup]

_MACRO = re.compile(r"{%-? *macro +([A-Za-z]\w*)")
_SHARED_FILES = ("*.html.j2", "mails/*.html.j2", "remarks/*.html.j2")
# Their facts are the same in every game, so the shared templates word them.
_SHARED_PACKAGES = ("pbem.referee", "pbem.orders")


def _index(roots: Iterable[Path], patterns: Iterable[str]) -> dict[str, str]:
    """Map each macro to its file, so that a mail compiles only the files that it needs."""
    return {
        name: path.relative_to(root).as_posix()
        for root in roots
        for pattern in patterns
        for path in sorted(root.glob(pattern))
        for name in _MACRO.findall(read_text(path))
    }


def _macro_name(fact: object) -> str:
    return fact.tag if isinstance(fact, Named) else type(fact).__name__


def _of_kind(facts: Iterable[Named], *kinds: str) -> list[Named]:
    """Keep the facts with these tags. Jinja's `selectattr` is several times slower."""
    return [each for each in facts if each.kind in kinds]


def _except_kind(facts: Iterable[Named], *kinds: str) -> list[Named]:
    return [each for each in facts if each.kind not in kinds]


def _bytecode_cache() -> FileSystemBytecodeCache | None:
    try:
        return FileSystemBytecodeCache(pattern="pbem-%s.cache")
    except (OSError, RuntimeError):
        return None  # With no private temporary folder, commands just start more slowly.


class Wording:
    """The shared templates and those of one game, in the language whose folder is given.

    `outline` is the game's package in `pbem.reports`, whose functions decide what its mails say.
    """

    def __init__(self, game: str, language: Path, rules: Path, outline: object = None) -> None:
        self.game = game
        self.folder = LAYOUTS / game
        self._roots = (LAYOUTS, language)
        self._macros: dict[tuple[bool, str], Macro] = {}
        rule_files = FileSystemLoader([rules / language.name, rules])
        self.environment = Environment(
            loader=ChoiceLoader(
                [PrefixLoader({"rules": rule_files}), FileSystemLoader(self._roots)]
            ),
            autoescape=True,
            extensions=["jinja2.ext.do"],
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            bytecode_cache=_bytecode_cache(),
        )
        catalogue = Catalogue([language / game, language])
        self.environment.globals |= {
            "_": catalogue.say,
            "locale": language.name,
            "outline": outline,
        }
        self.environment.filters |= {
            "plural": lambda number, one, many: f"{number} {one if number == 1 else many}",
            "signed": lambda number: f"{number:+d}",
            "term": terms_of(game, language.name).translated,
            "fit": fit,
            "emblems": emblems_of,
            "of_kind": _of_kind,
            "except_kind": _except_kind,
            "public": lambda events: [each for each in events if each.to is EVERYONE],
            "private": lambda events: [each for each in events if each.to is not EVERYONE],
            "listing": lambda items, *word: self.shared("listing")(list(items), *word),
        }

    @cached_property
    def shared_files(self) -> dict[str, str]:
        return _index(self._roots, _SHARED_FILES)

    @cached_property
    def own_files(self) -> dict[str, str]:
        return _index(self._roots, [f"{self.game}/*.html.j2"])

    @cached_property
    def quotes(self) -> str:
        return str(self.shared("quotes")())

    def shared(self, name: str) -> Macro:
        return self._macro(True, name)

    def own(self, name: str) -> Macro:
        return self._macro(False, name)

    def of(self, fact: object, suffix: str = "") -> Macro:
        """Return the macro that words a fact: the one named by its tag, plus `suffix`."""
        return self._macro(self._is_shared(fact), _macro_name(fact) + suffix)

    def _is_shared(self, fact: object) -> bool:
        package = type(fact).__module__
        return package.startswith(_SHARED_PACKAGES) and self.game not in package.split(".")

    def render(self, template: str, **variables: object) -> Markup:
        return Markup(self.environment.get_template(template).render(variables))

    def _macro(self, shared: bool, name: str) -> Macro:
        if (shared, name) not in self._macros:
            files = self.shared_files if shared else self.own_files
            if name not in files:
                raise LookupError(f"no template of {self.game} has a macro named {name}")
            module = self.environment.get_template(files[name]).module
            self._macros[shared, name] = getattr(module, name)
        return self._macros[shared, name]
