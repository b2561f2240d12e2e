"""What may fill each field of a command at a site."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pbem.orders.learned.fields import ABSENT, UNKNOWN
from pbem.orders.learned.schema import CommandField
from pbem.orders.learned.site_features import SiteFeatures
from pbem.orders.learned.value_features import ValueFeatures
from pbem.orders.learned.word_features import VERDICT

# What a site may give, besides a command that was learned.
NO_ORDER, RARE_ORDER = "(no order)", "(a rare order)"
_MOST_MENTIONS = 12
_POSITION = re.compile(r"\d+")


class FieldOption(NamedTuple):
    value: Any
    features: Sequence[str]
    # Those that give it.
    words: range = range(0)


class FieldChoice(NamedTuple):
    features: Sequence[str]
    # A value may come several times.
    options: Sequence[FieldOption]


class SiteChoices:
    def __init__(self, features: SiteFeatures) -> None:
        self._features, self._values = features, ValueFeatures(features)

    def of(self, tag: str, field: CommandField, chosen: Mapping[str, Any]) -> FieldChoice:
        """The choice for one field, after those that are `chosen`."""
        site, name = self._features.site, f"{tag}.{field.path}"
        asked = [f"field {name}", f"field {_POSITION.sub('', field.path)}", f"of {tag}"]
        asked += [f"has {path}" for path in chosen]
        asked += [f"has {path}={value}" for path, value in chosen.items() if _is_constant(value)]
        options = [
            FieldOption(each, [f"{name}={each}", f"={each}"])
            for each in (*field.constants, UNKNOWN)
        ]
        options += self._mentioned(field, chosen)
        if tag != site.tag:
            return FieldChoice(asked, options)
        read = site.fields.get(field.path, ABSENT)
        if all(option.value != read for option in options):
            options.append(FieldOption(read, ["only read"]))
        given = "absent" if read == ABSENT else "given"
        grounds = "", name, f"{site.verdict} {site.ground}", *self._features.doubts
        agrees = [f"{VERDICT}read {given} {each}" for each in grounds]
        return FieldChoice(
            [*asked, f"{VERDICT}is read {given}"],
            [
                o._replace(features=[*o.features, *agrees]) if o.value == read else o
                for o in options
            ],
        )

    def _mentioned(self, field: CommandField, chosen: Mapping[str, Any]) -> Iterator[FieldOption]:
        values, name = self._values, _POSITION.sub("", field.path)
        mentions = [each for each in values.mentions if each.kind in field.kinds][:_MOST_MENTIONS]
        # A name is in a list only once.
        listed = [
            v for k, v in chosen.items() if isinstance(v, str) and _POSITION.sub("", k) == name
        ]
        for mention in (each for each in mentions if each.value not in listed):
            features = [*values.place(mention), *values.among(mention, mentions, chosen.values())]
            words = range(mention.start, mention.end)
            yield FieldOption(mention.value, [f"@{each}" for each in features], words)


def _is_constant(value: Any) -> bool:
    return isinstance(value, bool) or str(value).islower()
