"""How likely each command is at one site."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from pbem.games.contract import Command
from pbem.orders.learned.choices import NO_ORDER, RARE_ORDER, SiteChoices
from pbem.orders.learned.fields import ABSENT, command_of
from pbem.orders.learned.network import Array, trained_network
from pbem.orders.learned.schema import CommandField, LearnedSchema
from pbem.orders.learned.site_features import SiteFeatures
from pbem.orders.learned.sites import Sites
from pbem.orders.learned.word_features import word_features


class LikelyCommand(NamedTuple):
    tag: str
    # That the site gives this very command.
    chance: float
    # None if the mail does not supply its values.
    command: Command | None


def opinions_on(sites: Sites, schema: LearnedSchema) -> list["Opinion"]:
    states = trained_network().read(word_features(sites))
    return [Opinion(SiteFeatures(sites, site), states, schema) for site in sites.all]


class Opinion:
    def __init__(self, features: SiteFeatures, states: Array, schema: LearnedSchema) -> None:
        self._game, self.site, self._schema = features.sites.game, features.site, schema
        self._network, self._states = trained_network(), states
        self._choices = SiteChoices(features)
        self._state = self._network.site(states, features.description)
        tags = [NO_ORDER, RARE_ORDER, *schema.commands[features.sites.role]]
        chances = self._network.chances_of_tags(self._state, tags)
        self._kinds = dict(zip(tags[2:], chances[2:], strict=True))
        # The chance that it gives any order.
        self.order = 1 - chances[0]

    @cached_property
    def as_read(self) -> LikelyCommand:
        """The grammar's reading. One of a rare shape is as likely as any order would be."""
        command, tag, given = self.site.command, self.site.tag, self.site.fields
        if tag in self._kinds and given.keys() <= {each.path for each in self._fields(tag)}:
            return self._filled(tag, given)._replace(command=command)
        # One that only the other role gives may be a misreading of this role's likeliest.
        elsewhere = tag not in self._kinds and f"{self._game} {tag}" in self._schema.fields
        return LikelyCommand(tag, self.order - elsewhere * max(self._kinds.values()), command)

    @cached_property
    def likeliest(self) -> LikelyCommand:
        return self._filled(max(self._kinds, key=self._kinds.__getitem__))

    def _fields(self, tag: str) -> Sequence[CommandField]:
        return self._schema.fields[f"{self._game} {tag}"]

    def _filled(self, tag: str, given: dict[str, Any] | None = None) -> LikelyCommand:
        """Each field in turn takes its likeliest value, or the one that is given."""
        chosen: dict[str, Any] = {}
        chance = self._kinds[tag]
        for field in self._fields(tag):
            choice = self._choices.of(tag, field, chosen)
            chances = self._network.chances_of_values(self._states, self._state, choice)
            values: dict[Any, float] = defaultdict(float)
            for option, each in zip(choice.options, chances, strict=True):
                values[option.value] += each
            likeliest = max(values, key=values.__getitem__)
            value = likeliest if given is None else given.get(field.path, ABSENT)
            chance *= values[value]
            chosen |= {} if value == ABSENT else {field.path: value}
        command = command_of(self._game, tag, chosen) if given is None else None
        return LikelyCommand(tag, chance, command)
