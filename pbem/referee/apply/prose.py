"""Takes the stories, battle reports and messages in a seat's mail, and relays or holds them."""

from collections.abc import Sequence
from dataclasses import replace as copy_with
from functools import partial

from pbem.games.contract import MASTER, Order, Refusal
from pbem.games.moves import CreditStory
from pbem.games.values import replace
from pbem.orders.commands import AddPhotos, Message, Prose, Story
from pbem.orders.master import Announce
from pbem.orders.reader.story_endings import without_closing, without_farewell
from pbem.orders.reading import Understood, Unread
from pbem.referee import allowances, later_photos, relays, talk
from pbem.referee.apply.sign_offs import doubtful_lines, with_name_apart
from pbem.referee.command_kinds import AcceptedItem, carries_prose, waiting_text
from pbem.referee.facts.receipt import HeldText, ProposalEntry, Result, accepted, combined, refused
from pbem.referee.facts.refusals import (
    NobodyThere,
    NoReportToJoin,
    NothingToTell,
    SeatIsBot,
    TooManyRelays,
)
from pbem.referee.facts.remarks import FilesIgnored, TextHeld, TextRelayed
from pbem.referee.match import Match
from pbem.referee.read.mail_text import lead_ins_of
from pbem.referee.stored.relayed_text import RelayedText
from pbem.referee.stored.topic import TextKind
from pbem.referee.submission import Submission

_LONGEST_TITLE = 120


def reports_without_result(unread: Sequence[Unread]) -> list[Understood]:
    """The battle reports under results that no yes can settle. They go out meanwhile."""
    return [
        Understood(command=line.readings[0], rows=line.rows, typed=line.typed, prose=line.prose)
        for line in unread
        if not line.proposed and line.readings
        if isinstance(line.readings[0], Order) and line.readings[0].takes_prose
    ]


def carrier_of_files(
    mail: Submission, items: Sequence[Understood], offers: Sequence[ProposalEntry]
) -> Understood | None:
    """What a mail's files go with: its story, or else its first text, obeyed or proposed."""
    offered = (offer.item for offer in offers if not offer.is_inside_prose)
    texts = [item for item in (*items, *offered) if carries_prose(item) and not waiting_text(item)]
    first = min(texts, key=lambda item: not isinstance(item.command, Story), default=None)
    return first if mail.attachments else None


def relay_prose(
    match: Match, mail: Submission, items: Sequence[Understood], with_files: Understood | None
) -> Result:
    """Relay each text in a mail, and each that waited for its yes."""
    carriers = sorted(filter(carries_prose, items), key=lambda i: not isinstance(i.command, Story))
    claims = any(isinstance(i.command, Order) and i.command.claims_story for i in items)
    result = combined(
        _relay(match, mail, item, with_files=item is with_files, claimed=claims)
        for item in carriers
    )
    if mail.attachments and with_files is None:
        result += Result(remarks=(FilesIgnored([each.filename for each in mail.attachments]),))
    return result


def store_waiting_text(
    match: Match, mail: Submission, item: Understood, *, with_files: bool
) -> int | None:
    """Store the text and files of a proposed command, if it has any, and return their number."""
    if waiting_text(item) or not carries_prose(item) or not (item.prose or with_files):
        return waiting_text(item)
    return relays.store(match, _text_of(match, mail, item), mail.attachments if with_files else ())


def _relay(
    match: Match, mail: Submission, item: Understood, *, with_files: bool, claimed: bool
) -> Result:
    waited = waiting_text(item)
    if isinstance(item, AcceptedItem) and item.readdressed and waited:
        relays.readdress(match, waited, _addressed_text(match, mail, item))
    text = relays.load(match, waited)[1] if waited else _text_of(match, mail, item)
    has_content = waited or with_files or any(line.text.strip() for line in text.lines)
    is_order = isinstance(item.command, Order)
    if is_order and not has_content:
        return Result()
    if refusal := _check(match, mail, text) if has_content else NothingToTell():
        return refused(item, refusal)
    counts = text.kind == "story" or (is_order and claimed)
    result = credit_story(match, text) if counts else Result()
    number = waited or relays.store(match, text, mail.attachments if with_files else ())
    remark: TextHeld | TextRelayed
    if text.suspects and not waited:
        remark = TextHeld(relays.hold(match, number), relays.load(match, number)[1])
        rows = frozenset(line.row for line in item.prose if line.suspect)
        result += Result(held=(HeldText(number, rows, relays.preview(match, number)),))
    else:
        remark = TextRelayed(relays.release(match, number, keep_suspects=False))
    # A report's line is an order, which already has its outcome.
    return result + (Result(remarks=(remark,)) if is_order else accepted(item, remark))


def credit_story(match: Match, text: RelayedText) -> Result:
    """Tell the game that a player has written a story."""
    if text.author not in match.referee.players or match.stage.over:
        return Result()
    match.seat(text.author).mark_active()
    events = match.play(CreditStory(seat=text.author), at=text.at)
    if isinstance(events, Refusal):
        return Result()
    return Result(events=tuple(event for event in events if event.seen_by(text.author)))


def _check(match: Match, mail: Submission, text: RelayedText) -> Refusal | None:
    known = text.to in (None, MASTER, *match.referee.players)
    if not known and not text.to_hidden:
        return NobodyThere()
    if text.to in match.referee.bots:
        return SeatIsBot(seat=text.to)
    if text.is_addition and not later_photos.last_report(match, mail.seat):
        return NoReportToJoin()
    if allowances.spend(match, mail.seat, "relay", mail.arrived) < 0:
        return TooManyRelays(limit=allowances.limit_of(match, "relay"))
    return None


def _text_of(match: Match, mail: Submission, item: Understood) -> RelayedText:
    if isinstance(item.command, Story):
        words_of = partial(lead_ins_of, match, mail.seat)
        tale = without_closing(without_farewell(item.prose, words_of), words_of)
        item = copy_with(item, prose=tale)
    text = _addressed_text(match, mail, item)
    if text.anonymous:
        item = with_name_apart(mail, item)
        text = _addressed_text(match, mail, item)
    doubtful = doubtful_lines(match, mail, item, anonymous=text.anonymous)
    return replace(text, suspects=tuple(sorted(doubtful.union(text.suspects))))


def _addressed_text(match: Match, mail: Submission, item: Understood) -> RelayedText:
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
        case AddPhotos():
            text = _text(match, mail, "report", item.prose)
            # With no report to join, `_check` refuses it.
            return later_photos.as_addition(
                text, later_photos.last_report(match, mail.seat) or text
            )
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
            "errand": prose[0].reported if prose else "",
            **fields,
        }
    )
    return talk.with_topic(text, mail.reply_context.thread)
