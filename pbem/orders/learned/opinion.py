"""How likely each command is at one site."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from pbem.games.contract import Command
from pbem.orders.learned.choices import SiteChoices
from pbem.orders.learned.fields import ABSENT, command_of
from pbem.orders.learned.site_features import SiteFeatures
from pbem.orders.learned.sites import Site, Sites
from pbem.orders.learned.weights import CommandField, Weights


class LikelyCommand(NamedTuple):
    tag: str
    # That the site gives this very command.
    chance: float
    # None if the mail does not supply its values.
    command: Command | None


class Opinion:
    def __init__(self, sites: Sites, site: Site, weights: Weights) -> None:
        self._game, self.site, self._weights = sites.game, site, weights
        self._choices = SiteChoices(SiteFeatures(sites, site), weights)
        # The chance that it gives any order.
        self.order = weights.by_value(self._choices.whether())[True]

    @cached_property
    def as_read(self) -> LikelyCommand:
        """The grammar's reading. One of a rare shape is as likely as any order would be."""
        command, tag, given = self.site.command, self.site.tag, self.site.fields
        if tag in self._kinds and given.keys() <= {each.path for each in self._fields(tag)}:
            return self._filled(tag, given)._replace(command=command)
        # One that only the other role gives may be a misreading of this role's likeliest.
        elsewhere = tag not in self._kinds and f"{self._game} {tag}" in self._weights.fields
        return LikelyCommand(tag, self.order - elsewhere * max(self._kinds.values()), command)

    @cached_property
    def likeliest(self) -> LikelyCommand:
        return self._filled(max(self._kinds, key=self._kinds.__getitem__))

    @cached_property
    def _kinds(self) -> dict[str, float]:
        """Two choices tell whether it is an order at all, and each counts for half."""
        chances = self._weights.by_value(self._choices.which())
        order = (self.order + 1 - chances.pop(None)) / 2
        share = order / (sum(chances.values()) or 1)
        return {tag: share * each for tag, each in chances.items()}

    def _fields(self, tag: str) -> Sequence[CommandField]:
        return self._weights.fields[f"{self._game} {tag}"]

    def _filled(self, tag: str, given: dict[str, Any] | None = None) -> LikelyCommand:
        """Each field in turn takes its likeliest value, or the one that is given."""
        chosen: dict[str, Any] = {}
        chance = self._kinds[tag]
        for field in self._fields(tag):
            values = self._weights.by_value(self._choices.values(tag, field, chosen))
            likeliest = max(values, key=values.__getitem__)
            value = likeliest if given is None else given.get(field.path, ABSENT)
            chance *= values.get(value, 0)
            chosen |= {} if value == ABSENT else {field.path: value}
        command = command_of(self._game, tag, chosen) if given is None else None
        return LikelyCommand(tag, chance, command)
