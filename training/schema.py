"""Finds in the examples which commands each role gives, and what may fill their fields."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from pbem.orders.learned.fields import ABSENT, fields_of, tag_of
from pbem.orders.learned.mentions import NAME, OWN_THING
from pbem.orders.learned.schema import CommandField, LearnedSchema
from pbem.orders.learned.sites import Sites
from pbem.orders.words import fold
from training.labelled import LabelledMail

# A command, a field or a value is learned once it has been seen this often.
_FEWEST_COMMANDS, _FEWEST = 10, 3
_LARGEST_IMPLIED = 3


def same(one: Any, other: Any) -> bool:
    """A label may give a name the capitals that its writer did not."""
    return (
        fold(one) == fold(other)
        if isinstance(one, str) and isinstance(other, str)
        else one == other
    )


def schema_in(mails: Sequence[LabelledMail]) -> LearnedSchema:
    roles: dict[str, Counter[str]] = defaultdict(Counter)
    given: dict[tuple[str, str], list[tuple[Sites, dict[str, Any]]]] = defaultdict(list)
    for mail in mails:
        for command in mail.meant:
            roles[mail.sites.role][tag_of(command)] += 1
            given[mail.sites.game, tag_of(command)].append((mail.sites, fields_of(command)))
    fields = {
        f"{game} {tag}": list(_fields(uses))
        for (game, tag), uses in sorted(given.items())
        if len(uses) >= _FEWEST_COMMANDS
    }
    commands = {
        role: sorted(
            tag for tag, n in tags.items() if n >= _FEWEST and f"{role.split()[0]} {tag}" in fields
        )
        for role, tags in roles.items()
    }
    final = sorted({tag for mail in mails for tag in mail.final})
    return LearnedSchema(commands=commands, fields=fields, final=final)


def _fields(uses: Sequence[tuple[Sites, dict[str, Any]]]) -> Iterator[CommandField]:
    """The fields that one class of command is seen with, in their order."""
    places = sorted((place, path) for _, fields in uses for place, path in enumerate(fields))
    for path in list(dict.fromkeys(path for _, path in reversed(places)))[::-1]:
        seen = [(sites, fields[path]) for sites, fields in uses if path in fields]
        sources = [_sources(sites, value) for sites, value in seen]
        optional = len(seen) < len(uses)
        # An amount that an order needs is not guessed, unless people often leave it unsaid.
        guessed = optional or sources.count(set()) > len(seen) / 8
        unsaid = Counter(
            value for (_, value), kinds in zip(seen, sources, strict=True) if not kinds
        )
        values = Counter(value for _, value in seen)
        implied = [
            value
            for value, count in unsaid.items()
            if count >= max(_FEWEST, values[value] / 10 * isinstance(value, int))
            if _is_implied(value, amounts=guessed)
        ]
        if len(seen) >= _FEWEST:
            constants = [ABSENT] * optional + sorted(implied, key=str)
            yield CommandField(path, constants, sorted(_fewest_kinds(sources)))


def _sources(sites: Sites, value: Any) -> set[str]:
    """The kinds of mention that could have given a value."""
    found = {each.kind for each in sites.mentions if same(each.value, value) and value is not True}
    return found or {OWN_THING for each in sites.own_things if each == value}


def _fewest_kinds(sources: list[set[str]]) -> Iterator[str]:
    """Kinds that between them explain nearly every value. Any word may be a NAME, so it is last."""
    least = max(_FEWEST, len(sources) / 150)
    while counts := Counter(kind for each in sources for kind in sorted(each - {NAME} or each)):
        kind, count = counts.most_common(1)[0]
        if count < least:
            return
        yield kind
        sources = [each for each in sources if kind not in (each - {NAME} or each)]


def _is_implied(value: Any, *, amounts: bool) -> bool:
    """A name is never guessed."""
    if isinstance(value, str):
        return value.startswith("(") or (value.islower() and value.isidentifier())
    return value is None or isinstance(value, bool) or (amounts and 0 <= value <= _LARGEST_IMPLIED)
