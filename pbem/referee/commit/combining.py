"""Joins what a transaction has for one person into one mail."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pbem.games.contract import EVERYONE, MASTER
from pbem.referee.attachments import room_for_files
from pbem.referee.facts import mails
from pbem.referee.facts.receipt import Receipt
from pbem.referee.match import Match
from pbem.referee.outgoing import OutgoingMail
from pbem.store import contents

# The order of a mail's sections.
_ORDER = (
    Receipt,
    mails.Invitation,
    mails.MasterWelcome,
    mails.DailySummary,
    mails.Update,
    mails.Preview,
    mails.Digest,
    mails.Relay,
    mails.Meanwhile,
)


@dataclass(frozen=True)
class Envelope:
    """One mail, made of sections."""

    # Its recipient, its thread, and what a plain reply to it means.
    head: OutgoingMail
    sections: Sequence[OutgoingMail]
    # The section that gives it its subject, and the one that says what to do by when.
    title: OutgoingMail
    todo: OutgoingMail


def envelopes_of(match: Match) -> list[Envelope]:
    """The transaction's mails, in the order in which their first sections were sent."""
    groups: list[list[OutgoingMail]] = []
    # The referee's own mails come first, so that texts and old news find one to join.
    for each in sorted(match.unsaved.mail, key=_joins_last):
        group = next((group for group in reversed(groups) if _joins(match, each, group)), None)
        if group is None:
            groups.append([each])
        else:
            group.append(each)
    places = {id(each): place for place, each in enumerate(match.unsaved.mail)}
    groups.sort(key=lambda group: min(places[id(each)] for each in group))
    return [_envelope(group) for group in groups]


def _joins_last(outgoing: OutgoingMail) -> bool:
    return isinstance(outgoing.mail, mails.Relay | mails.Meanwhile)


def _joins(match: Match, new: OutgoingMail, group: Sequence[OutgoingMail]) -> bool:
    first, reader_of = group[0], match.referee.reader_of
    if reader_of(new.seat) != reader_of(first.seat):
        return False
    match new.mail:
        case mails.Meanwhile(events=events):
            public = all(event.to is EVERYONE for event in events)
            return first.takes_news or (bool(first.author) and public)
        case mails.Relay(text=text):
            # Beside the news that its author's mail caused, an anonymous text would name him.
            safe = not text.anonymous or isinstance(first.mail, mails.DailySummary)
            return first.takes_news and safe and _files_fit(match, [*group, new])
    if not (new.takes_news and first.takes_news):
        return False
    # A mail answers one mail, and a yes must mean one thing.
    return not any(
        (new.parents is not None and each.parents is not None)
        or (new.question and each.question and new.question != each.question)
        for each in group
    )


def _files_fit(match: Match, sections: Sequence[OutgoingMail]) -> bool:
    stored = [part.stored for section in sections for part in section.parts]
    return sum(contents.size(match.session, each) for each in stored) <= room_for_files(match)


def _envelope(group: Sequence[OutgoingMail]) -> Envelope:
    if not group[0].takes_news:
        return Envelope(group[0], group, group[0], group[0])
    sections = sorted(_as_sections(group), key=_place)
    own = [each for each in sections if each.takes_news]
    answer = next((each for each in own if each.parents is not None), own[0])
    news = [each for each in own if not isinstance(each.mail, Receipt)]
    urgent = isinstance(answer.mail, Receipt) and answer.mail.needs_attention
    title = answer if urgent or not news else news[0]
    head = replace(
        answer,
        # A master who plays can give his commands from his player's seat, but not the reverse.
        seat=next((each.seat for each in sections if each.seat != MASTER), MASTER),
        question=next((each.question for each in own if each.question), None),
        essential=any(each.essential for each in own),
    )
    # A game's own news always says what to do.
    updates = [each for each in news if isinstance(each.mail, mails.Update)]
    todo = (updates or news or own)[0]
    return Envelope(head, sections, title, todo)


def _place(section: OutgoingMail) -> tuple[bool, int]:
    """Sections go by their kind, and a player's news before that of his work as the master."""
    kind = _ORDER.index(type(section.mail))
    return section.as_master or _joins_last(section), kind


def _as_sections(group: Sequence[OutgoingMail]) -> Iterator[OutgoingMail]:
    """Change in each mail what no longer holds once it is part of one of the referee's."""
    has_update = any(isinstance(each.mail, mails.Update) for each in group)
    for each in group:
        match each.mail:
            case mails.Relay(talk=talk) as relay:
                yield replace(each, mail=replace(relay, talk=replace(talk, enclosed=True)))
            case Receipt() as receipt if has_update and not each.listing:
                # His orders have just been carried out, and an empty list would hide that news.
                yield replace(each, mail=replace(receipt, shows_plan=False))
            case _:
                yield each
