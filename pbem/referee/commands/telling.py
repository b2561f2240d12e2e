"""Takes the stories, battle reports and messages in a seat's mail."""

from collections.abc import Sequence
from datetime import timedelta

from pbem.games.contract import MASTER, Order, Refusal
from pbem.games.moves import CreditStory
from pbem.mail.reading import Attachment
from pbem.orders.commands import Message, Prose, Story
from pbem.orders.master import Announce
from pbem.orders.reading import Understood
from pbem.referee import relays
from pbem.referee.commands.answer import Answer, Submission
from pbem.referee.documents.tickets import WasItAnOrder, WasItAStory
from pbem.referee.facts.refusals import NobodyThere, NothingToTell, TooManyRelays
from pbem.referee.facts.remarks import TaleHeld, TalePassedOn
from pbem.referee.facts.tales import Tale, TaleKind
from pbem.referee.match import Match

_LONGEST_TITLE = 120


def tells(item: Understood) -> bool:
    command = item.command
    if isinstance(command, Order):
        return command.takes_prose
    return isinstance(command, Story | Message | Announce)


def take_tales(match: Match, mail: Submission, items: Sequence[Understood], answer: Answer) -> None:
    """The attachments go with the mail's story if it has one, else with its first tale."""
    tellers = sorted(filter(tells, items), key=lambda item: not isinstance(item.command, Story))
    claims = any(isinstance(i.command, Order) and i.command.claims_story for i in items)
    attachments = mail.attachments if tellers else ()
    # A report goes out even while its author is asked about the line above it.
    tellers += [
        Understood(command=line.readings[0], rows=line.rows, typed=line.typed, prose=line.prose)
        for line in answer.unread
        if line.prose
    ]
    for item in tellers:
        tale = _tale_of(match, mail, item)
        has_content = attachments or any(line.text.strip() for line in tale.lines)
        if tale.kind == "report" and not has_content:
            continue
        refusal = _check(match, mail, tale) if has_content else NothingToTell()
        if refusal:
            answer.refuse(item, refusal)
            continue
        if tale.kind == "story" or (tale.kind == "report" and claims):
            credit(match, tale, answer)
        remark = pass_on(match, relays.keep(match, tale, attachments), answer)
        attachments = ()
        if tale.kind == "report":
            answer.remarks.append(remark)
        else:
            answer.accept(item, remark)


def ask_if_story(
    match: Match, mail: Submission, prose: Prose, files: Sequence[Attachment], answer: Answer
) -> None:
    tale = _tale(match, mail, "story", prose)
    answer.questions.append(WasItAStory(tale=relays.keep(match, tale, files)))


def credit(match: Match, tale: Tale, answer: Answer) -> None:
    if tale.author in match.table.players and not match.stage.over:
        match.chair(tale.author).active = True
        events = match.play(CreditStory(seat=tale.author), at=tale.at)
        if not isinstance(events, Refusal):
            answer.events += [event for event in events if event.seen_by(tale.author)]


def pass_on(match: Match, number: int, answer: Answer) -> object:
    """Relay a stored tale, unless its author must first say what some of its lines are."""
    _, tale = relays.stored(match, number)
    if not tale.suspects:
        return TalePassedOn(relays.release(match, number, keep_suspects=True))
    until = match.table.held_tales[number] = match.now + relays.HOLD
    lines = tuple(tale.lines[index].text for index in tale.suspects)
    answer.questions.insert(0, WasItAnOrder(tale=number, lines=lines))
    return TaleHeld(until)


def _check(match: Match, mail: Submission, tale: Tale) -> Refusal | None:
    known = tale.to in (None, MASTER, *match.table.players)
    if not known and not tale.to_hidden:
        return NobodyThere()
    limit = match.house.limits.relays_per_day
    if match.chair(mail.seat).spend("relay", mail.arrived, timedelta(days=1)) > limit:
        return TooManyRelays(limit=limit)
    return None


def _tale_of(match: Match, mail: Submission, item: Understood) -> Tale:
    match item.command:
        case Story(title=title):
            title = relays.without_keys(title)[:_LONGEST_TITLE]
            return _tale(match, mail, "story", item.prose, title=title)
        # A plain reply is a message that the referee made up, so it comes from no row.
        case Message() if not item.rows and (thread := mail.ticket.thread):
            fields = {"to": thread.seat, "anonymous": thread.masked, "to_hidden": thread.hidden}
            return _tale(match, mail, "message", item.prose, **fields)
        case Message(to=to, anonymous=anonymous):
            return _tale(match, mail, "message", item.prose, to=to, anonymous=anonymous)
        case Announce():
            return _tale(match, mail, "message", item.prose)
        case _:
            return _tale(match, mail, "report", item.prose)


def _tale(match: Match, mail: Submission, kind: TaleKind, prose: Prose, **fields: object) -> Tale:
    return Tale.model_validate(
        {
            "kind": kind,
            "author": mail.seat,
            "lines": relays.rich_lines(prose, mail.lines),
            "suspects": [index for index, line in enumerate(prose) if line.suspect],
            "at": mail.arrived,
            "turn": match.stage.turn,
            **fields,
        }
    )
