"""The message catalogue: a language's sentences, in one gettext .po file for each area."""

from collections.abc import Sequence
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path

import polib
from markupsafe import Markup

from pbem.resources import read_text


class Catalogue:
    """The messages in some folders. A message's id starts with its file's name: `battles.won`."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._areas: dict[str, GNUTranslations] = {}

    def say(self, key: str, /, count: int | None = None, **values: object) -> Markup:
        """Fill in a message, in the plural form for `count`. Values that are text are escaped."""
        area = self._area(key.partition(".")[0])
        text = area.gettext(key) if count is None else area.ngettext(key, key, count)
        if text == key:
            raise LookupError(f"the catalogue has no message {key}")
        return Markup(text).format(count=count, **values)

    def _area(self, name: str) -> GNUTranslations:
        # A file is compiled when it is first needed, so there are no .mo files to build or ship.
        if name not in self._areas:
            paths = (folder / f"{name}.po" for folder in self._folders)
            path = next((each for each in paths if each.exists()), None)
            if path is None:
                raise LookupError(f"the catalogue has no file {name}.po")
            compiled = polib.pofile(read_text(path), encoding="utf-8").to_binary()
            self._areas[name] = GNUTranslations(BytesIO(compiled))
        return self._areas[name]
