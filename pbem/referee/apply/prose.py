"""Takes the stories, battle reports and messages in a seat's mail, and relays or holds them."""

from collections.abc import Sequence
from datetime import timedelta

from pbem.games.contract import MASTER, Order, Refusal
from pbem.games.moves import CreditStory
from pbem.orders.commands import Message, Prose, Story
from pbem.orders.master import Announce
from pbem.orders.reading import Understood, Unread
from pbem.referee import later_photos, relays, talk
from pbem.referee.command_kinds import carries_prose
from pbem.referee.facts.receipt import Result, accepted, refused
from pbem.referee.facts.refusals import NobodyThere, NothingToTell, TooManyRelays
from pbem.referee.facts.remarks import TextHeld, TextRelayed
from pbem.referee.match import Match
from pbem.referee.stored.relayed_text import RelayedText
from pbem.referee.stored.reply_context import WasItAnOrder, WasItAStory
from pbem.referee.stored.topic import TextKind
from pbem.referee.submission import Submission

_LONGEST_TITLE = 120


def relay_prose(
    match: Match, mail: Submission, items: Sequence[Understood], unread: Sequence[Unread]
) -> Result:
    """Relay each text in a mail. Its files go with its story, or else with its first text."""
    carriers = sorted(filter(carries_prose, items), key=lambda i: not isinstance(i.command, Story))
    claims = any(isinstance(i.command, Order) and i.command.claims_story for i in items)
    attachments = mail.attachments if carriers else ()
    # A report goes out even while its author is asked about the line above it.
    carriers += [
        Understood(command=line.readings[0], rows=line.rows, typed=line.typed, prose=line.prose)
        for line in unread
        if line.prose
    ]
    result = Result()
    for item in carriers:
        text = _text_of(match, mail, item)
        has_content = attachments or any(line.text.strip() for line in text.lines)
        if text.kind == "report" and not has_content:
            continue
        if refusal := _check(match, mail, text) if has_content else NothingToTell():
            result += refused(item, refusal)
            continue
        if text.kind == "story" or (text.kind == "report" and claims):
            result += credit_story(match, text)
        remark, asked = relay_or_hold(match, relays.store(match, text, attachments))
        attachments = ()
        # A report's line is an order, which already has its outcome.
        told = Result(remarks=(remark,)) if text.kind == "report" else accepted(item, remark)
        result += told + asked
    return result


def ask_if_story(match: Match, mail: Submission, prose: Prose) -> Result:
    """Store unmarked prose with the mail's files, and ask its author whether it is a story.

    Pictures that answer his battle report join it instead.
    """
    report = later_photos.likely_report(match, mail)
    if report and later_photos.answers(mail, report):
        text = later_photos.as_addition(_text(match, mail, "report", prose), report)
        if not _check(match, mail, text):
            remark, asked = relay_or_hold(match, relays.store(match, text, mail.attachments))
            return Result(remarks=(remark,)) + asked
    number = relays.store(match, _text(match, mail, "story", prose), mail.attachments)
    return Result(questions=(WasItAStory(tale=number),))


def credit_story(match: Match, text: RelayedText) -> Result:
    """Tell the game that a player has written a story."""
    if text.author not in match.referee.players or match.stage.over:
        return Result()
    match.seat(text.author).mark_active()
    events = match.play(CreditStory(seat=text.author), at=text.at)
    if isinstance(events, Refusal):
        return Result()
    return Result(events=tuple(event for event in events if event.seen_by(text.author)))


def relay_or_hold(match: Match, number: int) -> tuple[TextRelayed | TextHeld, Result]:
    """Relay a stored text, or hold it if some of its lines read as commands.

    Returns the remark that tells its author which, and a result with any question for him.
    """
    _, text = relays.load(match, number)
    if not text.suspects:
        return TextRelayed(relays.release(match, number, keep_suspects=True)), Result()
    until = match.now + relays.HOLD
    match.referee.hold_text(number, until)
    lines = tuple(text.lines[index].text for index in text.suspects)
    return TextHeld(until, text), Result(questions=(WasItAnOrder(tale=number, lines=lines),))


def _check(match: Match, mail: Submission, text: RelayedText) -> Refusal | None:
    known = text.to in (None, MASTER, *match.referee.players)
    if not known and not text.to_hidden:
        return NobodyThere()
    limit = match.server.limits.relays_per_day
    if match.seat(mail.seat).spend("relay", mail.arrived, timedelta(days=1)) > limit:
        return TooManyRelays(limit=limit)
    return None


def _text_of(match: Match, mail: Submission, item: Understood) -> RelayedText:
    match item.command:
        case Story(title=title):
            title = relays.without_keys(title)[:_LONGEST_TITLE]
            return _text(match, mail, "story", item.prose, title=title)
        # A plain reply is a message that the referee made up, so it comes from no row.
        case Message() if not item.rows and (thread := mail.reply_context.thread):
            if mail.to_table and thread.topic:
                masked = mail.seat in thread.topic.masked
                return _text(match, mail, "message", item.prose, anonymous=masked)
            fields = {"to": thread.seat, "anonymous": thread.masked, "to_hidden": thread.hidden}
            return _text(match, mail, "message", item.prose, **fields)
        case Message(to=to, anonymous=anonymous):
            return _text(match, mail, "message", item.prose, to=to, anonymous=anonymous)
        case Announce():
            return _text(match, mail, "message", item.prose)
        case _:
            source = mail.letter.message_id if mail.letter else ""
            return _text(match, mail, "report", item.prose, source=source)


def _text(
    match: Match, mail: Submission, kind: TextKind, prose: Prose, **fields: object
) -> RelayedText:
    text = RelayedText.model_validate(
        {
            "kind": kind,
            "author": mail.seat,
            "lines": relays.rich_lines(prose, mail.lines, mail.attachments),
            "suspects": [index for index, line in enumerate(prose) if line.suspect],
            "at": mail.arrived,
            "turn": match.stage.turn,
            **fields,
        }
    )
    return talk.with_topic(text, mail.reply_context.thread)
