"""Turns a labelled mail into what the network is told of it, and the answers to give."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from pbem.games.contract import Command
from pbem.orders.learned.choices import RARE_ORDER, FieldChoice, SiteChoices
from pbem.orders.learned.fields import ABSENT, UNKNOWN, fields_of, tag_of
from pbem.orders.learned.schema import LearnedSchema
from pbem.orders.learned.site_features import SiteDescription, SiteFeatures
from pbem.orders.learned.sites import Site
from pbem.orders.learned.word_features import word_features
from training.labelled import LabelledMail
from training.placing import Affinities, placed_by_the_grammar
from training.schema import same, schema_in

# How many sites are tried for a command that the grammar did not find.
_MOST_PLACES = 4


class Place(NamedTuple):
    """A site where a command may be."""

    site: int
    # How well its words go with the command, as log odds.
    affinity: float
    # For each field, its choice and which of the options are right.
    answers: Sequence[tuple[FieldChoice, Sequence[bool]]]


class MeantCommand(NamedTuple):
    tag: str
    places: Sequence[Place]


class Example(NamedTuple):
    words: Sequence[Sequence[str]]
    sites: Sequence[SiteDescription]
    # Those that its writer may give.
    tags: Sequence[str]
    meant: Sequence[MeantCommand]
    tuned: bool


def examples_of(mails: Sequence[LabelledMail]) -> tuple[LearnedSchema, list[Example]]:
    """The mails are all of one language."""
    schema, affinities = schema_in(mails), Affinities(mails)
    return schema, [_example(mail, schema, affinities) for mail in mails if mail.sites.all]


def _example(mail: LabelledMail, schema: LearnedSchema, affinities: Affinities) -> Example:
    sites, known = mail.sites, schema.commands.get(mail.sites.role, ())
    features = {site: SiteFeatures(sites, site) for site in sites.all}
    choices = cache(lambda site: SiteChoices(features[site]))

    def answers(site: Site, command: Command) -> Iterator[tuple[FieldChoice, list[bool]]]:
        tag, meant = tag_of(command), fields_of(command)
        chosen: dict[str, Any] = {}
        for field in schema.fields[f"{sites.game} {tag}"] if tag in known else ():
            choice, labelled = choices(site).of(tag, field, chosen), meant.get(field.path, ABSENT)
            value = next((o.value for o in choice.options if same(o.value, labelled)), UNKNOWN)
            yield choice, [each.value == value for each in choice.options]
            chosen |= {} if value == ABSENT else {field.path: value}

    def meant(command: Command, among: Sequence[Site]) -> MeantCommand:
        fits = {site: affinities.of(mail, site, command) for site in among}
        best = sorted(fits, key=lambda site: -fits[site])[:_MOST_PLACES]
        places = [Place(sites.all.index(s), fits[s], list(answers(s, command))) for s in best]
        return MeantCommand(tag_of(command) if tag_of(command) in known else RARE_ORDER, places)

    placed, lost = placed_by_the_grammar(mail)
    free = [site for site in sites.all if site not in placed]
    commands = [meant(each, [site]) for site, each in placed.items()]
    commands += [meant(each, free) for each in lost if free]
    described = [each.description for each in features.values()]
    return Example(word_features(sites), described, known, commands, mail.tuned)
