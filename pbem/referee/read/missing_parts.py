"""Settles a doubt with the few words that it lacked: "con 4", "decisiva", "la segunda"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbem.games.contract import Command, Order, Seat
from pbem.mail.reading import Line
from pbem.orders.commands import Message, No, Prose, ProseLine, YesOrNo
from pbem.orders.gist import Gist
from pbem.orders.problems import (
    Incomplete,
    Irreversible,
    MaybeTalk,
    MissingAmount,
    UnsureAnswer,
    WhichReading,
)
from pbem.orders.reading import BLANK, Reading, Understood, Unread
from pbem.orders.words import keys
from pbem.referee.command_kinds import SettledDoubt, changes_something
from pbem.referee.match import Match
from pbem.referee.read.mail_text import gist_of, read_words, wording_of
from pbem.referee.read.open_questions import stays_pending
from pbem.referee.stored.commands import StoredCommand, load_command
from pbem.referee.stored.reply_context import OpenDoubt, Proposal
from pbem.referee.submission import Submission

# An amount and its unit. With more words, a number may count something else.
_AMOUNT_WORDS = 2


def with_doubt_settled(
    match: Match, mail: Submission, reading: Reading, gist: Gist
) -> Reading | None:
    """What a reply means if it gives no order by itself, and fits just one of the open doubts."""
    proposal = mail.reply_context.question
    given = [item for item in reading.understood if not isinstance(item.command, YesOrNo)]
    stated = (item for item in given if not (item.inferred or _is_refused(match, mail, item)))
    if not (isinstance(proposal, Proposal) and gist.typed) or any(stated) or mail.attachments:
        return None
    by_place = len(proposal.doubts) == 1 and (proposal.passes_on or not proposal.items)
    found = [
        (doubt, meant)
        for doubt in proposal.doubts
        if (
            meant := _chosen(match, mail.seat, doubt, gist, by_place=by_place)
            or _with_amount(match, doubt, gist)
            or _addressed(match, mail, doubt, gist)
            or _joined(match, mail, doubt, gist)
            or _shown_whole(match, doubt, reading, gist)
        )
    ]
    if len(found) != 1 or (given and not found[0][1].understood):
        return None
    (doubt, meant), rows = found[0], tuple(range(len(mail.lines)))
    items = (
        SettledDoubt(
            command=_as_told(item.command, doubt),
            rows=rows,
            typed=gist.typed,
            adds=True,
            inferred=True,
            doubt=doubt.typed,
        )
        for item in meant.understood
    )
    unread = (replace(line, rows=rows, adds=True, prose=()) for line in meant.unread)
    return Reading(understood=tuple(items), unread=tuple(unread))


def with_opening_words(
    match: Match, mail: Submission, reading: Reading, gist: Gist
) -> Reading | None:
    """Settle a doubt with a first clause, if the rest only comments: "en H2, que es mía"."""
    first, comma, rest = gist.typed.partition(",")
    comment = wording_of(match, mail.seat, rest)
    explains = comment.opens_with("THAT") or not comment.mentions
    if not (comma and explains) or reading.understood or comment.amount or "?" in gist.typed:
        return None
    if comment.has("NOT", "NO", "NEVER", "BUT", "IF", "MAYBE", "MUSING", "LATER", "AND", "JOKE"):
        return None
    if any(line.proposed and line.typed in rest for line in reading.unread):
        return None
    return with_doubt_settled(match, mail, Reading(), gist_of(match, mail.seat, first))


def only_settles(mail: Submission, reading: Reading) -> bool:
    """Whether a mail of one sentence settles a doubt, so that no question is to be sought in it."""
    said = " ".join(line.text for line in mail.lines).strip(" .!")
    settles = any(isinstance(item, SettledDoubt) for item in reading.understood)
    return settles and not any(mark in said for mark in ".?¿")


def only_choice(match: Match, mail: Submission, proposal: Proposal) -> Understood | None:
    """The one line that a receipt showed, if he can take it back or it is his own."""
    choices = [each for doubt in proposal.doubts for each in _choices(match, doubt)]
    if len(choices) != 1 or proposal.doubts[1:]:
        return None
    doubt = proposal.doubts[0]
    read = doubt.lone and isinstance(choices[0], Order) and not (doubt.refused or doubt.told)
    his_own = read or doubt.choices == (doubt.refused,)
    if not (his_own or (doubt.refused and stays_pending(match, mail.seat, choices[0]))):
        return None
    return SettledDoubt(
        command=choices[0], rows=(), typed="", adds=True, reason=doubt.reason, doubt=doubt.typed
    )


def doubts_again(match: Match, proposal: Proposal, word: Understood) -> Iterator[Unread]:
    """The doubts that a yes could not settle. One with a single reading is now proposed."""
    for doubt in (each for each in proposal.doubts if not each.refused):
        choices = _choices(match, doubt)
        line = Unread(rows=word.rows, typed=doubt.typed or word.typed, problem=Incomplete())
        if doubt.draft:
            form = _drafted(match, doubt.draft, BLANK)
            yield replace(line, problem=MissingAmount(), form=form, adds=True)
        elif len(choices) == 1:
            yield replace(line, problem=UnsureAnswer(), proposed=choices, adds=True)
        else:
            yield replace(line, problem=WhichReading(), choices=choices) if choices else line


def amended(
    match: Match, mail: Submission, asked: Command, reading: Reading, gist: Gist
) -> Reading | None:
    """Propose what he was asked to agree to, with the part that he corrects: "no, fue decisiva"."""
    if not gist.typed or any(not isinstance(item.command, No) for item in reading.understood):
        return None
    lines = [*reading.unread] or [
        line for clause in gist.clauses for line in read_words(match, mail.seat, [clause]).unread
    ]
    if len(lines) != 1 or not (choices := [c for c in lines[0].choices if c.kind == asked.kind]):
        return None
    if gist.is_hedged and choices[1:]:
        # He may name the report only to deny it.
        choices = [each for each in choices if each != asked]
    shared = [sum(vars(c)[name] == value for name, value in vars(asked).items()) for c in choices]
    if shared.count(max(shared)) > 1:
        return None
    prose = lines[0].prose if reading.unread else ()
    rows, nearest = tuple(range(len(mail.lines))), choices[shared.index(max(shared))]
    line = Unread(
        rows=rows, typed=gist.typed, problem=Irreversible(), proposed=(nearest,), prose=prose
    )
    return Reading(unread=(line,))


def _is_refused(match: Match, mail: Submission, item: Understood) -> bool:
    if not isinstance(item.command, Order) or mail.seat not in match.referee.players:
        return False
    return match.refusal_of(mail.seat, item.command) is not None


def _choices(match: Match, doubt: OpenDoubt) -> tuple[Command, ...]:
    return tuple(load_command(match.edition.name, each) for each in doubt.choices)


def _as_told(command: Command, doubt: OpenDoubt) -> Command:
    return command.with_prose() if doubt.told and isinstance(command, Order) else command


def _chosen(
    match: Match, seat: Seat, doubt: OpenDoubt, gist: Gist, *, by_place: bool
) -> Reading | None:
    """The readings that he points to, by their place or by a word that the others lack."""
    if not (choices := _choices(match, doubt)):
        return None
    lines = [match.line_for(seat, each) for each in choices]
    places, plain = gist.picks(lines)
    if places and not (plain or gist.is_hedged):
        plain = any(gist_of(match, seat, e).picks(lines) == (places, True) for e in gist.parts)
    if by_place and gist.has("ORDINAL", "ARTICLE") and (answers := gist.numbered_answers()):
        places, plain = [n for n in range(len(choices)) if answers.get(n + 1)], True
    picked = tuple(choices[place] for place in places)
    if not picked:
        return None
    if plain and not picked[1:]:
        return Reading(understood=(Understood(command=picked[0], rows=(), typed=gist.typed),))
    line = Unread(rows=(), typed=gist.typed, problem=WhichReading(), choices=picked)
    if not picked[1:]:
        line = replace(line, problem=MaybeTalk(), proposed=picked, choices=())
    return Reading(unread=(line,))


def _drafted(match: Match, draft: tuple[StoredCommand, str], amount: int | str) -> Command:
    command, field = draft
    return load_command(match.edition.name, command).model_copy(update={field: amount})


def _with_amount(match: Match, doubt: OpenDoubt, gist: Gist) -> Reading | None:
    """The order that he was invited to give, with the number in his reply: "sí, con 3"."""
    amount = gist.amount
    if not (doubt.draft and isinstance(amount, int)) or gist.is_hedged or gist.has_names:
        return None
    command = _drafted(match, doubt.draft, amount)
    if len(keys(gist.essence)) <= _AMOUNT_WORDS:
        return Reading(understood=(Understood(command=command, rows=(), typed=gist.typed),))
    line = Unread(rows=(), typed=gist.typed, problem=MaybeTalk(), proposed=(command,))
    return Reading(unread=(line,))


def _addressed(match: Match, mail: Submission, doubt: OpenDoubt, gist: Gist) -> Reading | None:
    """The message that lacked its readers, if all that he says is who they are."""
    heading, _, text = doubt.form.partition("\n")
    if not text or gist.is_hedged:
        return None
    # Once the reader is known, any name will do to read the rest of the heading.
    name = match.referee.players[0] if gist.readers else gist.essence
    match read_words(match, mail.seat, [heading.replace(BLANK, name, 1)]):
        case Reading(
            understood=(Understood(command=Message(text="") as sent),), unread=(), chat=()
        ):
            readers = dict.fromkeys(gist.readers or [sent.to])
            messages = (Message(to=to, anonymous=sent.anonymous, text=text) for to in readers)
            items = (Understood(command=each, rows=(), typed=gist.typed) for each in messages)
            return Reading(understood=tuple(items))
    return None


def with_earlier_texts(mail: Submission, reading: Reading) -> tuple[Submission, Reading]:
    """The mail as if he had typed in it again the text of each message that it completes."""
    lines = [*mail.lines]

    def typed_again(commands: Sequence[Command]) -> Prose:
        first = len(lines)
        texts = (each.text for each in commands if isinstance(each, Message))
        lines.extend(Line(row) for text in texts for row in text.splitlines())
        return tuple(ProseLine(row, line.text) for row, line in enumerate(lines[first:], first))

    understood = tuple(
        replace(item, prose=typed_again([item.command])) if isinstance(item, SettledDoubt) else item
        for item in reading.understood
    )
    unread = tuple(
        replace(line, prose=line.prose or typed_again(line.readings[:1])) if line.adds else line
        for line in reading.unread
    )
    return replace(mail, lines=lines), replace(reading, understood=understood, unread=unread)


def _joined(match: Match, mail: Submission, doubt: OpenDoubt, gist: Gist) -> Reading | None:
    """The order that his earlier words and these make together."""
    if gist.is_hedged or doubt.refused or not (doubt.typed and gist.essence):
        return None
    tries = [f"{doubt.typed} {gist.typed}", doubt.form.replace(BLANK, gist.essence, 1)]
    for text in filter(None, tries):
        found = read_words(match, mail.seat, [text])
        items: list[Understood | Unread] = [*found.understood, *found.unread]
        commands = [item.command for item in found.understood]
        commands += [command for line in found.unread for command in line.proposed]
        if any(isinstance(each, Message) and each.text for each in commands):
            # Words for the referee must not become part of a text for other people.
            continue
        whole = len(items) == 1 and {keys(text)[0], keys(gist.essence)[-1]} <= set(
            keys(items[0].typed)
        )
        if whole and commands and all(_is_of_its_kind(each, doubt) for each in commands):
            # One of the readings that he was shown needs no second look.
            if commands[0] in _choices(match, doubt) and not commands[1:]:
                return Reading(understood=(Understood(command=commands[0], rows=(), typed=text),))
            return found
    return None


def _shown_whole(match: Match, doubt: OpenDoubt, reading: Reading, gist: Gist) -> Reading | None:
    """The one line that he was shown of the order which he leaves unfinished: "pues explóralo"."""
    lacking = [keys(match.line(line.form))[0] for line in reading.unread if line.form]
    choices = [each for each in _choices(match, doubt) if [keys(match.line(each))[0]] == lacking]
    if len(choices) != 1 or reading.unread[1:] or reading.chat or gist.is_hedged:
        return None
    if gist.has("NUMBER") or gist.has_names:
        return None
    return Reading(understood=(Understood(command=choices[0], rows=(), typed=gist.typed),))


def _is_of_its_kind(command: Command, doubt: OpenDoubt) -> bool:
    return command.kind == doubt.tag if doubt.tag else changes_something(command)
