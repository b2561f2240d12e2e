"""Reads a reply that says what an earlier text is, or whom it is for: "es mi historia"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbem.games import values
from pbem.games.contract import MASTER, Command
from pbem.mail.reading import Line
from pbem.orders.commands import AddPhotos, Confirm, Message, No, ProseLine, Story, Yes, YesOrNo
from pbem.orders.gist import Gist
from pbem.orders.problems import FromEarlierMail
from pbem.orders.reading import Reading, Understood, Unread
from pbem.referee import later_photos, relays
from pbem.referee.command_kinds import AcceptedItem, ProseCommand
from pbem.referee.earlier_mail import unrelayed_letters
from pbem.referee.match import Match
from pbem.referee.read.mail_text import gist_of, lead_ins_of, read
from pbem.referee.read.owed_story import lines_without
from pbem.referee.stored.commands import load_command
from pbem.referee.stored.reply_context import Proposal, ProposalItem
from pbem.referee.submission import Submission

# A receipt quotes about this much of what it left, so any more is shown to him before it goes.
_LONGEST_SEEN = 160
# In words.
_SHORTEST_TALE = 15


def redirected(
    match: Match, mail: Submission, reading: Reading, gist: Gist
) -> tuple[Submission, Reading] | None:
    """Send on, as he now says, the text that waits or else the words that a receipt left."""
    # With a text of its own, "es mi historia" speaks of that one.
    if any(each.prose for each in reading.understood):
        return None
    if held := _held_text(match, mail):
        return _with_held_text_moved(match, mail, reading, gist, held)
    if any(each.prose and each.proposed for each in reading.unread):
        return None
    context, waiting = mail.reply_context, _waiting_text(match, mail, gist)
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
    if mail.attachments:
        return None
    is_elsewhere = meant == Story() and len(" ".join(context.left_over).split()) < _SHORTEST_TALE
    if is_elsewhere and (tale := _last_tale(match, mail)):
        return _with_words(mail, rest, meant, tale, sure=False)
    if not context.left_over:
        return None
    # Lines that were in doubt may hold a secret order.
    doubted = isinstance(context.question, Proposal) and context.question.doubts
    seen = not doubted and sum(map(len, context.left_over)) <= _LONGEST_SEEN
    return _with_words(mail, rest, meant, context.left_over, sure=seen and not unsure)


def _held_text(match: Match, mail: Submission) -> int | None:
    question = mail.reply_context.question
    held = question.held if isinstance(question, Proposal) else ()
    return held[0] if len(held) == 1 and held[0] in match.referee.held_texts else None


def _with_held_text_moved(
    match: Match, mail: Submission, reading: Reading, gist: Gist, number: int
) -> tuple[Submission, Reading] | None:
    """A held text would go out by itself, so it is moved or withdrawn as soon as he objects."""
    text, question = relays.load(match, number)[1], mail.reply_context.question
    said = " ".join(line.text for line in mail.lines)
    meant = _kind_of_text(match, mail, gist)
    if meant is None and gist.only_passes_on and len(gist.readers) == 1:
        meant = Message(to=gist.readers[0])
    as_it_is = Story() if text.kind == "story" else Message(to=text.to)
    # That he names the author of an anonymous message must not show him to be right.
    if meant == as_it_is and not text.to_hidden:
        return None
    objects = lead_ins_of(match, mail.seat, said).has("DISOWNING", "KEPT_FROM")
    if meant is None and not (objects or (gist.has("CANCEL") and not gist.has_names)):
        return None
    assert isinstance(question, Proposal)
    context = values.replace(mail.reply_context, question=values.replace(question, held=()))
    mail = replace(mail, reply_context=context)
    # A no would send the text whole, and a yes is only left the orders in it to accept.
    kept = (
        item
        for item in reading.understood
        if not isinstance(item.command, YesOrNo) or (item.command != No() and question.left)
    )
    unread = (line for line in reading.unread if not _is_the_answer(match, mail, line))
    rest = Reading(understood=tuple(kept), unread=tuple(unread))
    if meant == Story():
        rows = tuple(range(len(mail.lines)))
        sent = AcceptedItem(command=meant, rows=rows, typed=said, text=number, readdressed=True)
        return mail, replace(rest, understood=(sent, *rest.understood))
    mail = replace(mail, withdrawn_texts=(number,))
    if meant is None:
        return mail, rest
    return _with_words(mail, rest, meant, relays.preview(match, number).kept, sure=False)


def _last_tale(match: Match, mail: Submission) -> list[str]:
    """The lines that gave no order, in his last mail that may be a tale and did not go out."""
    for letter in unrelayed_letters(match, mail.seat):
        earlier = replace(mail, lines=letter.lines)
        given = read(match, mail.seat, letter.lines).understood
        tale = [line.text for line in lines_without(earlier, given)]
        if len(" ".join(tale).split()) >= _SHORTEST_TALE and letter.lines != mail.lines:
            return tale
    return []


def _is_the_answer(match: Match, mail: Submission, line: Unread) -> bool:
    """Whether words in doubt only say what the earlier text is."""
    if lead_ins_of(match, mail.seat, line.typed).has("DISOWNING"):
        return True
    says = _kind_of_text(match, mail, gist_of(match, mail.seat, line.typed))
    return says is not None and not line.prose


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


def _waiting_text(match: Match, mail: Submission, gist: Gist) -> ProposalItem | None:
    """The one text that the question of a mail would send. Only a story takes a report's."""
    question = mail.reply_context.question
    items = question.left.values() if isinstance(question, Proposal) else ()
    texts = [
        item
        for item in items
        if item.text and item.inside is None
        if isinstance(load_command(match.edition.name, item.command), ProseCommand)
        or (gist.affirms("MY_STORY") and not gist.agrees_by("YES", "NOD"))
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
