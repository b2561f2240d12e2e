"""Fits the weights: logistic regression over each choice's options, by AdaGrad.

A label says neither where each command is nor which words give a value. So each pass takes the
likeliest place by the weights so far, and counts every option with the right value as right. That
is why this is no library's classifier.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import log, sqrt
from random import Random
from typing import Any

from pbem.games.contract import Command
from pbem.orders.learned.choices import SiteChoices
from pbem.orders.learned.fields import ABSENT, UNKNOWN, fields_of, tag_of
from pbem.orders.learned.site_features import SiteFeatures
from pbem.orders.learned.weights import WeighedOption, Weights
from training.examples import LabelledMail
from training.placing import Affinities, placed_by_the_grammar
from training.schema import same, untrained

_PASSES, _PASSES_AFTER, _STEP, _DAMPING = 3, 2, 0.2, 0.5
# An error smaller than this is not corrected, and a weight smaller than this is not kept.
_NEGLIGIBLE, _SLIGHT = 0.03, 0.15
# Each table keeps this many, since an easy choice spreads its weight thinly.
_ALWAYS_KEPT = 40
# Words that give no order also train the choice of command if they seem to give one this much.
_TEMPTING = 0.05
# One feature in this many is hidden from each choice, so that none is leant on alone.
_HIDDEN = 3
# The share of mails that are learned without the grammar's verdict.
_UNAIDED = 0.35


class Learner:
    """The same mails always give the same weights."""

    def __init__(self, mails: Sequence[LabelledMail]) -> None:
        self._mails, self._weights = list(mails), untrained(mails)
        self._affinities, self._dice = Affinities(mails), Random(0)
        self._squares: dict[str, dict[str, float]] = defaultdict(dict)
        self._growing = True

    def fit(self) -> Weights:
        """The slight weights are dropped part way, so that the others can make up for them."""
        self._passes(_PASSES)
        tables = self._weights.tables
        for name, table in tables.items():
            ranked = enumerate(sorted(table.items(), key=lambda each: -abs(each[1])))
            tables[name] = dict(e for n, e in ranked if n < _ALWAYS_KEPT or abs(e[1]) >= _SLIGHT)
        self._growing = False
        self._passes(_PASSES_AFTER)
        shown = 1 - 1 / _HIDDEN
        rounded = {
            n: {f: round(w * shown, 2) for f, w in each.items()} for n, each in tables.items()
        }
        return replace(self._weights, tables=rounded)

    def _passes(self, count: int) -> None:
        for _ in range(count):
            self._dice.shuffle(self._mails)
            for mail in self._mails:
                self._learn(mail, unaided=mail.tuned or self._dice.random() < _UNAIDED)

    def _learn(self, mail: LabelledMail, *, unaided: bool) -> None:
        sites, known = mail.sites, self._weights.commands.get(mail.sites.role, ())
        choices = {
            site: SiteChoices(SiteFeatures(sites, site, unaided=unaided), self._weights)
            for site in sites.all
        }
        placed, lost = placed_by_the_grammar(mail)
        # A command too rare to learn may be anywhere, so no other site is surely without one.
        whole = all(tag_of(each) in known for each in lost)
        for command in lost if whole else ():
            fits = {
                site: self._fit(choice, command) + self._affinities.of(mail, site, command)
                for site, choice in choices.items()
                if site not in placed
            }
            placed |= {max(fits, key=fits.__getitem__): command} if fits else {}
        giving = {site.piece for site in placed}
        for site, choice in choices.items():
            if site in placed:
                self._correct(choice.whether(), True)
                if tag_of(placed[site]) in known:
                    self._learn_command(sites.game, choice, placed[site])
            elif whole and not (unaided and site.piece in giving):
                tempted = 1 - self._correct(choice.whether(), False) > _TEMPTING
                if tempted and known:
                    self._correct(choice.which(), None)

    def _learn_command(self, game: str, choice: SiteChoices, command: Command) -> None:
        tag, meant = tag_of(command), fields_of(command)
        self._correct(choice.which(), tag)
        chosen: dict[str, Any] = {}
        for field in self._weights.fields[f"{game} {tag}"]:
            options, labelled = choice.values(tag, field, chosen), meant.get(field.path, ABSENT)
            value = next((each.value for each in options if same(each.value, labelled)), UNKNOWN)
            self._correct(options, value)
            chosen |= {} if value == ABSENT else {field.path: value}

    def _fit(self, choice: SiteChoices, command: Command) -> float:
        """How well a site suits a command that the grammar did not find."""
        whether = self._weights.by_value(choice.whether())[True]
        which = self._weights.by_value(choice.which())[tag_of(command)]
        return log(whether + 1e-3) / 2 + log(which + 1e-6)

    def _correct(self, options: Sequence[WeighedOption], value: Any) -> float:
        """Move the weights towards a value, and give the chance that it had."""
        skip = self._dice.randrange(_HIDDEN)
        options = [o._replace(parts=[(t, _thinned(f, skip)) for t, f in o.parts]) for o in options]
        chances = list(zip(options, self._weights.chances(options), strict=True))
        right = sum(chance for each, chance in chances if each.value == value) or 1e-30
        errors: dict[tuple[str, str], float] = defaultdict(float)
        for option, chance in chances:
            error = (chance / right if option.value == value else 0) - chance
            for name, features in option.parts if abs(error) > _NEGLIGIBLE else ():
                for feature in features:
                    errors[name, feature] += error
        for (name, feature), error in errors.items():
            table, squares = self._weights.tables.setdefault(name, {}), self._squares[name]
            if self._growing or feature in table:
                squares[feature] = total = squares.get(feature, _DAMPING) + error * error
                table[feature] = table.get(feature, 0) + _STEP * error / sqrt(total)
        return right


def _thinned(features: Sequence[str], skip: int) -> list[str]:
    kept = list(features)
    del kept[skip::_HIDDEN]
    return kept
