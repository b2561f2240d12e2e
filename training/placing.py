"""Finds where in its mail each command of a label is, which the label does not say."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import log

from pbem.games.contract import Command
from pbem.orders.learned.fields import fields_of, tag_of
from pbem.orders.learned.sites import Site, SiteVerdict
from training.labelled import LabelledMail

# What each of a command's values counts for, at a site that names it.
_NAMED = 1.5
_STEM = 5


def placed_by_the_grammar(mail: LabelledMail) -> tuple[dict[Site, Command], list[Command]]:
    """The meant commands at whose site the grammar read one like them, and the others."""
    placed: dict[Site, Command] = {}
    lost = list(mail.meant)
    sites = sorted(mail.sites.all, key=lambda site: not site.stands)
    tests: tuple[Callable[[Site, Command], bool], ...] = (
        lambda site, command: site.command == command,
        lambda site, command: bool(set(site.fields.items()) & set(fields_of(command).items())),
        lambda site, command: site.stands or site.verdict is SiteVerdict.ASKED,
    )
    for fits in tests:
        for command in list(lost):
            alike = (s for s in sites if s not in placed and s.tag == tag_of(command))
            if site := next((each for each in alike if fits(each, command)), None):
                placed[site] = command
                lost.remove(command)
    return placed, lost


class Affinities:
    """Which words go with which commands, counted over whole mails."""

    def __init__(self, mails: Sequence[LabelledMail]) -> None:
        bags = [({*map(tag_of, each.meant)}, _stems(each.sites.wording.words)) for each in mails]
        self._mails = len(mails)
        self._tags = Counter(tag for tags, _ in bags for tag in tags)
        self._stems = Counter(stem for _, stems in bags for stem in stems)
        self._together = Counter(pair for tags, stems in bags for pair in product(tags, stems))

    def of(self, mail: LabelledMail, site: Site, command: Command) -> float:
        """The log odds that a site's two most telling stems and its values give a command."""
        tag, stems = tag_of(command), _stems(mail.sites.wording.words[at] for at in site.words)
        usual = self._tags[tag] / self._mails
        # The mail itself is left out of the counts.
        shares = ((self._together[tag, s] - 1 + usual) / (self._stems[s] + 1) for s in stems)
        telling = sorted(log(max(each / usual, 1)) for each in shares)[-2:]
        named = {each.value for each in mail.sites.mentions_in(site.words)}
        return sum(telling) + _NAMED * len(named.intersection(fields_of(command).values()))


def _stems(words: Iterable[str]) -> set[str]:
    return {word[:_STEM] if word.islower() else word for word in words}
