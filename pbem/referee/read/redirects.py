"""Reads a reply that says what an earlier text is, or whom it is for: "es mi historia"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbem.games.contract import MASTER, Command, Order
from pbem.mail.reading import Line
from pbem.orders.commands import AddPhotos, Confirm, Message, No, ProseLine, Story, Yes, YesOrNo
from pbem.orders.gist import Gist
from pbem.orders.problems import FromEarlierMail
from pbem.orders.reading import Reading, Understood, Unread
from pbem.referee import later_photos, relays
from pbem.referee.command_kinds import AcceptedItem, ProseCommand
from pbem.referee.match import Match
from pbem.referee.read.mail_text import gist_of
from pbem.referee.stored.commands import load_command
from pbem.referee.stored.reply_context import Proposal, ProposalItem
from pbem.referee.submission import Submission

# A receipt quotes about this much of what it left, so any more is shown to him before it goes.
_LONGEST_SEEN = 160


def redirected(
    match: Match, mail: Submission, reading: Reading, gist: Gist
) -> tuple[Submission, Reading] | None:
    """Send on, as he now says, the text that waits or else the words that a receipt left."""
    context, waiting = mail.reply_context, _waiting_text(match, mail)
    proposed = load_command(match.edition.name, waiting.command) if waiting else None
    # A keyword with nothing under it can only mean a text that waits.
    keywords = [each for each in reading.understood if isinstance(each.command, Story | Message)]
    bare = next((k for k in keywords if waiting and not (k.prose or mail.attachments)), None)
    others = [i for i in reading.understood if i is not bare and not isinstance(i.command, YesOrNo)]
    meant = bare.command if bare else _kind_of_text(match, mail, gist)
    unread = (line for line in reading.unread if not _is_the_answer(match, mail, line))
    rest = Reading(understood=tuple(others), unread=tuple(unread))
    if meant is None and gist.only_passes_on and not (others or gist.readers[1:]):
        meant, rest = Message(to=gist.readers[0]) if gist.readers else proposed, Reading()
    agrees = any(isinstance(i.command, YesOrNo) and i.command != No() for i in reading.understood)
    if meant is None or (meant == proposed and agrees) or (keywords and not bare):
        return None
    # "A Caos" may as well name the target of an order that was not understood.
    unsure = not (bare or meant == proposed or gist.has("PASS_ON", "MEANT_FOR")) and (
        isinstance(meant, Message) and meant.to not in (None, MASTER)
    )
    if agrees and _asks_more(mail, waiting):
        rest = replace(rest, understood=(*_yes_to_the_rest(mail, reading, waiting), *others))
    if waiting and waiting.text:
        preview = relays.preview(match, waiting.text)
        if unsure and not preview.files:
            return _with_words(mail, rest, meant, preview.kept, sure=False)
        rows, moved = tuple(range(len(mail.lines))), meant != proposed
        sent = AcceptedItem(
            command=meant, rows=rows, typed=gist.typed, text=waiting.text, readdressed=moved
        )
        return mail, replace(rest, understood=(sent, *rest.understood))
    if not context.left_over or mail.attachments:
        return None
    # Lines that were in doubt may hold a secret order.
    doubted = isinstance(context.question, Proposal) and context.question.doubts
    seen = not doubted and sum(map(len, context.left_over)) <= _LONGEST_SEEN
    return _with_words(mail, rest, meant, context.left_over, sure=seen and not unsure)


def _is_the_answer(match: Match, mail: Submission, line: Unread) -> bool:
    """Whether words in doubt only say what the earlier text is."""
    claims = all(isinstance(each, Order) and each.claims_story for each in line.readings)
    says = _kind_of_text(match, mail, gist_of(match, mail.seat, line.typed))
    return claims and says is not None and not line.prose


def _asks_more(mail: Submission, waiting: ProposalItem | None) -> bool:
    """Whether the question of a mail is about more than the text that is being sent elsewhere."""
    question = mail.reply_context.question
    if isinstance(question, Proposal):
        return bool(question.held) or any(item != waiting for item in question.left.values())
    return question is not None


def _yes_to_the_rest(
    mail: Submission, reading: Reading, waiting: ProposalItem | None
) -> Iterator[Understood]:
    question = mail.reply_context.question
    left = question.left if isinstance(question, Proposal) else {}
    but = tuple(number for number, item in left.items() if item == waiting)
    for item in reading.understood:
        match item.command:
            case Yes() as word:
                yield replace(item, command=Yes(only=word.only, but=word.but + but))
            case Confirm():
                yield replace(item, command=Yes(but=but))


def _waiting_text(match: Match, mail: Submission) -> ProposalItem | None:
    """The one story or message that the question of a mail would send."""
    question = mail.reply_context.question
    items = question.left.values() if isinstance(question, Proposal) else ()
    texts = [
        item
        for item in items
        if item.text and item.inside is None
        if isinstance(load_command(match.edition.name, item.command), ProseCommand)
    ]
    return texts[0] if len(texts) == 1 else None


def _kind_of_text(match: Match, mail: Submission, gist: Gist) -> Command | None:
    if gist.affirms("MY_STORY"):
        return Story()
    if gist.affirms("BATTLE_PHOTOS"):
        return AddPhotos() if later_photos.last_report(match, mail.seat) else Message(to=None)
    return None


def _with_words(
    mail: Submission, rest: Reading, command: Command, words: Sequence[str], *, sure: bool
) -> tuple[Submission, Reading]:
    """The mail as if he had typed those earlier words in it again, under `command`."""
    prose = tuple(ProseLine(row, text) for row, text in enumerate(words, len(mail.lines)))
    rows, typed = tuple(range(len(mail.lines))), mail.lines[0].text
    mail = replace(mail, lines=[*mail.lines, *map(Line, words)])
    if sure:
        item = Understood(command=command, rows=rows, typed=typed, prose=prose)
        return mail, replace(rest, understood=(item, *rest.understood))
    problem = FromEarlierMail()
    line = Unread(rows=rows, typed=typed, problem=problem, proposed=(command,), prose=prose)
    return mail, replace(rest, unread=(line, *rest.unread))
