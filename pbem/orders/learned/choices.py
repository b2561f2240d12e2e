"""The three choices made at a site: whether it gives an order, which, and with what values."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pbem.orders.learned.fields import ABSENT, UNKNOWN
from pbem.orders.learned.site_features import SiteFeatures
from pbem.orders.learned.value_features import ValueFeatures
from pbem.orders.learned.weights import CommandField, WeighedOption, Weights

_MOST_MENTIONS = 12
_POSITION = re.compile(r"\d+")


class SiteChoices:
    def __init__(self, features: SiteFeatures, weights: Weights) -> None:
        self._features, self._values, self._weights = features, ValueFeatures(features), weights

    def whether(self) -> list[WeighedOption]:
        return [
            WeighedOption(False, ()),
            WeighedOption(True, [("order", self._features.in_context)]),
        ]

    def which(self) -> list[WeighedOption]:
        """None comes first, for words that only seemed to give an order."""
        features = self._features
        agrees = [("agrees", ["", features.site.status, features.read_as])]
        return [WeighedOption(None, [("no order", features.in_context)])] + [
            WeighedOption(tag, [(tag, features.own), *(agrees if tag == features.read_as else ())])
            for tag in self._weights.commands[features.sites.role]
        ]

    def values(
        self, tag: str, field: CommandField, chosen: Mapping[str, Any]
    ) -> list[WeighedOption]:
        """What may fill a field, after those that are `chosen`. A value may come several times."""
        features, table = self._features, f"{tag}.{field.path}"
        options = [*self._constants(table, field, chosen), *self._mentioned(table, field, chosen)]
        if tag != features.read_as:
            return options
        read = features.site.fields.get(field.path, ABSENT)
        if all(option.value != read for option in options):
            options.append(WeighedOption(read, [(table, ["only read"]), ("value", ["only read"])]))
        given = "absent" if read == ABSENT else "given"
        agrees = [f"read {given} {each}" for each in ("", features.site.status, *features.doubts)]
        favour = [(table, agrees), ("value", agrees)]
        return [o._replace(parts=[*o.parts, *favour]) if o.value == read else o for o in options]

    def _constants(
        self, table: str, field: CommandField, chosen: Mapping[str, Any]
    ) -> Iterator[WeighedOption]:
        so_far = [f"has {path}" for path in chosen]
        so_far += [f"{path}={value}" for path, value in chosen.items() if str(value).islower()]
        features = self._features.window + so_far
        yield from (
            WeighedOption(each, [(f"{table}={each}", features)]) for each in field.constants
        )
        yield WeighedOption(UNKNOWN, [(f"{table}={UNKNOWN}", [""])])

    def _mentioned(
        self, table: str, field: CommandField, chosen: Mapping[str, Any]
    ) -> Iterator[WeighedOption]:
        """Each is weighed for this field, for all of the same name, and as any value."""
        values, name = self._values, _POSITION.sub("", field.path)
        mentions = [each for each in values.mentions if each.kind in field.kinds][:_MOST_MENTIONS]
        # A name is in a list only once.
        listed = [
            v for k, v in chosen.items() if isinstance(v, str) and _POSITION.sub("", k) == name
        ]
        for mention in (each for each in mentions if each.value not in listed):
            place = [*values.place(mention), *values.among(mention, mentions, chosen.values())]
            whole = place + values.words(mention)
            parts = [(table, whole), (f".{field.path}", whole), ("value", place)]
            yield WeighedOption(mention.value, parts)
