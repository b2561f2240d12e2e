"""Puts the values that a reply names into the one order that they fit: "con 3 no, con los 14"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pbem.games.contract import MASTER, Command, Order, Seat
from pbem.orders.commands import Cancel, No, Yes, YesOrNo
from pbem.orders.gist import Gist
from pbem.orders.master import SetDeadline
from pbem.orders.problems import (
    Ambiguous,
    Irreversible,
    MaybeTalk,
    TakenBack,
    UnclearAmount,
    UnknownName,
)
from pbem.orders.reading import BLANK, Problem, Reading, Understood, Unread
from pbem.orders.words import tidy
from pbem.referee.command_kinds import AcceptedItem, ProseCommand, changes_something
from pbem.referee.match import Match
from pbem.referee.read.add_or_replace import is_like
from pbem.referee.read.mail_text import (
    gist_of,
    line_of,
    read_stored,
    read_words,
    rows_of,
    wording_of,
)
from pbem.referee.read.open_questions import stays_pending
from pbem.referee.stored.commands import load_command, load_order
from pbem.referee.stored.reply_context import AddCommands, Proposal, ProposalItem
from pbem.referee.submission import Submission

_SENTENCE = re.compile(r"[^.!?¡¿;\n]+")
_MOST_SENTENCES = 8


class Amendment(NamedTuple):
    old: Command
    new: Command
    sure: bool
    # Why it is not.
    doubt: Problem = MaybeTalk()


def with_item_corrected(
    match: Match, mail: Submission, proposal: Proposal, reading: Reading, gist: Gist
) -> Reading | None:
    """He corrects what was proposed or refused: "sí, pero con 4", "no, mejor en Aurora"."""
    words = [item for item in reading.understood if isinstance(item.command, YesOrNo)]
    if len(words) < len(reading.understood) or not gist.essence or gist.is_question:
        return None
    game = match.edition.name
    items = {n: load_command(game, i.command) for n, i in proposal.left.items() if not i.text}
    refused = [load_command(game, each.refused) for each in proposal.doubts if each.refused]
    sentences = (gist_of(match, mail.seat, each.strip()) for each in _SENTENCE.findall(gist.typed))
    # What follows the correction's own sentence is about something else.
    gist, *more = [each for each in sentences if each.as_correction and each.essence] or [gist]
    if wording_of(match, mail.seat, gist.typed).is_talk:
        return None
    targets = [*items.values(), *refused]
    found = list(_corrected(match, mail.seat, gist, targets))
    if not found and (gist.is_hedged or not any(line.proposed for line in reading.unread)):
        found = list(_amended(match, mail.seat, gist.typed, targets))
    if len(found) != 1:
        return None
    (amendment,) = found
    if not isinstance(amendment.old, Order):
        # A ruling about somebody else is not to be guessed.
        was, now = (
            line_of(match, mail.seat, each).names for each in (amendment.old, amendment.new)
        )
        amendment = amendment._replace(sure=amendment.sure and was == now)
    if not _has_one_place(match, mail.seat, gist.typed, amendment):
        amendment = amendment._replace(sure=False, doubt=UnclearAmount())
    number = next((n for n, command in items.items() if command == amendment.old), None)
    stored = proposal.items[number - 1] if number else ProposalItem(command={})
    old, before = (load_order(game, each) for each in (stored.changes, stored.before))
    agreed = [word for word in words if not isinstance(word.command, No)]
    # His yes is to the other items.
    rest = [replace(word, command=Yes(but=(number,))) for word in agreed if number]
    given = _given(mail, gist.typed, amendment, old, adds=not proposal.replaces)
    placed = (AcceptedItem(**vars(item), before=before) for item in given.understood)
    others = rest if len(proposal.left) > 1 or proposal.held else []
    chat = tuple(each.typed for each in more)
    return replace(given, understood=(*others, *placed), chat=chat)


def _has_one_place(match: Match, seat: Seat, words: str, amendment: Amendment) -> bool:
    """Whether a new amount cannot be meant for another part of a command that others will see."""
    amounts = [each for each in line_of(match, seat, amendment.new).mentions if each.is_amount]
    if not amounts[1:] or isinstance(amendment.old, SetDeadline):
        return True
    said = wording_of(match, seat, words)
    return stays_pending(match, seat, amendment.new) or not (said.amount and said.has_other_words)


def with_counter_offer(
    match: Match, mail: Submission, question: AddCommands, reading: Reading, gist: Gist
) -> Reading | None:
    """Propose the offer that he was made, turned round and with his own amount: "le doy 2"."""
    if not question.counter or any(not isinstance(i.command, YesOrNo) for i in reading.understood):
        return None
    counter = load_command(match.edition.name, question.counter)
    forms = (line.form for line in reading.unread if line.form and line.form.kind == counter.kind)
    whole = [_filled_from(form, counter) for form in forms]
    amended = (e.new for e in _amended(match, mail.seat, gist.typed, [counter], expected=True))
    for offer in (*amended, *(each for each in whole if BLANK not in match.line(each))):
        rows = tuple(range(len(mail.lines)))
        line = Unread(rows=rows, typed=gist.typed, problem=Irreversible(), proposed=(offer,))
        return Reading(unread=(line,))
    return None


def _filled_from(form: Command, other: Command) -> Command:
    blanks = (name for name, value in vars(form).items() if value == BLANK)
    return form.model_copy(update={name: getattr(other, name) for name in blanks})


def with_deadline_corrected(match: Match, mail: Submission, reading: Reading) -> Reading:
    """The master corrects the deadline that he has just set: "a las 22:00, quería decir"."""
    last = match.referee.undoable[-1:]
    if mail.seat != MASTER or not last or reading.understood or len(reading.chat) != 1:
        return reading
    gist = gist_of(match, MASTER, reading.chat[0])
    old = _only_command(read_stored(match, MASTER, [last[0].line]))
    corrects = gist.has("RATHER", "MISTAKE", "SORRY", "NO") and not gist.is_question
    for each in _corrected(match, MASTER, gist, [old] if isinstance(old, SetDeadline) else []):
        given = _given(mail, gist.typed, each._replace(sure=corrects), None, adds=False)
        return replace(given, unread=(*reading.unread, *given.unread))
    return reading


def with_orders_amended(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Change a pending order with each sentence that gives no whole order by itself."""
    context = mail.reply_context
    if mail.seat not in match.referee.players or context.thread or context.turn != match.stage.turn:
        return reading
    lines = [e for e in reading.unread if not (e.prose or isinstance(e.problem, TakenBack))]
    obeyed = [item.command for item in reading.understood]
    for words in [*reading.chat, *(_words_of(mail, reading, e) for e in lines)][:_MOST_SENTENCES]:
        parts = [e for e in reading.unread if e in lines and _is_part(mail, e, words)]
        if not parts and words not in reading.chat:
            continue
        offered = (c for line in lines if line not in parts for c in line.proposed)
        orders = [each for each in (*obeyed, *offered) if isinstance(each, Order)]
        if given := _amending(match, mail, words, parts, orders) or _amount_given(
            match, mail, words
        ):
            reading = Reading(
                understood=(*reading.understood, *given.understood),
                unread=(*(each for each in reading.unread if each not in parts), *given.unread),
                chat=tuple(each for each in reading.chat if each != words),
            )
    return reading


def _words_of(mail: Submission, reading: Reading, line: Unread) -> str:
    """A line's words, or the sentence around them if the reader saw a cancellation in it."""
    sentences = (e.strip() for row in mail.lines for e in _SENTENCE.findall(tidy(row.text)))
    sentence = next((each for each in sentences if line.typed in each), line.typed)
    inside = (c for each in reading.unread if each.typed in sentence for c in each.readings)
    obeyed = any(item.typed in sentence for item in reading.understood)
    return sentence if any(isinstance(e, Cancel) for e in inside) and not obeyed else line.typed


def _is_part(mail: Submission, line: Unread, words: str) -> bool:
    """Whether a line is among some words, or is a lone verb that was cut off just before them."""
    leads = " " not in line.typed and any(f"{line.typed} {words}" in e.text for e in mail.lines)
    return leads or line.typed in words


def _amending(
    match: Match, mail: Submission, words: str, parts: Sequence[Unread], given: Sequence[Order]
) -> Reading | None:
    said = wording_of(match, mail.seat, words)
    lacks, plan = any(line.form for line in parts), match.plan(mail.seat)
    if not plan or (lacks and said.has("ADD", "ANOTHER") and not said.goes_by_steps):
        return None
    lines = {each: line_of(match, mail.seat, each) for each in plan}
    begun = {o for e in parts if e.form for o in line_of(match, mail.seat, e.form).own_orders}
    named = [each for each, line in lines.items() if said.speaks_of(line)]
    # Words that name no order may be about one of their own mail.
    meant = named if given else list(lines)
    if lacks and not said.goes_by_steps:
        meant = [each for each in meant if begun & lines[each].own_orders]
    meant = [old for old in meant if not any(is_like(old, new) for new in given)]
    found = list(_amended(match, mail.seat, words, meant, expected=lacks))
    found = [each for each in found if each.old in named] or found
    whole = {c for e in parts for c in e.proposed + e.choices if not isinstance(c, Cancel)}
    if whole and not said.goes_by_steps:
        # The reader has found an order in them, and they may say which one it is to replace.
        found = [each for each in found if {each.new} == whole and each.sure and said.corrects]
    if found[1:]:
        choices, rows = tuple(each.new for each in found), rows_of(mail, words)
        doubt = Unread(rows=rows, typed=words, problem=Ambiguous(), choices=choices)
        return Reading(unread=(doubt,)) if all(each.sure for each in found) else None
    for old, new, sure, _ in found:
        assert isinstance(old, Order)
        # A name that was not recognised may be another target.
        known = not any(isinstance(line.problem, UnknownName) for line in parts)
        private = old.listed or (old.secret and stays_pending(match, mail.seat, new))
        return _given(mail, words, Amendment(old, new, sure and known and private), old, adds=True)
    return None


def _amount_given(match: Match, mail: Submission, words: str) -> Reading | None:
    """The order that the game awaits, if it takes only an amount and that is all he says."""
    if not wording_of(match, mail.seat, words).is_bare_amount:
        return None
    awaited = match.edition.suggested_orders(match.view(mail.seat), match.rules)
    amounts = [each for each in awaited if [type(v) for v in vars(each).values()] == [int]]
    if len(awaited) != 1 or not amounts:
        return None
    (field,) = vars(amounts[0])
    new = amounts[0].model_copy(update={field: wording_of(match, mail.seat, words).amount})
    return _given(mail, words, Amendment(amounts[0], new, sure=True), None, adds=True)


def _corrected(
    match: Match, seat: Seat, gist: Gist, targets: Sequence[Command]
) -> Iterator[Amendment]:
    """What the order reader makes of the words as second thoughts under each command's line."""
    for old in filter(_may_change, targets):
        line, words = match.line_for(seat, old), gist.after_its_answer
        tries = [[line, gist.as_correction]]
        if isinstance(old, SetDeadline):
            # He gives another hour for its day, or a whole new date.
            tries = [[f"{start} {words}"] for start in (line.rpartition(" ")[0], line.split()[0])]
        found = (_only_command(read_words(match, seat, lines)) for lines in tries)
        if new := next((e for e in found if e and e.kind == old.kind and e != old), None):
            yield Amendment(old, new, sure=True)


def _amended(
    match: Match, seat: Seat, words: str, targets: Sequence[Command], *, expected: bool = False
) -> Iterator[Amendment]:
    said = wording_of(match, seat, words)
    for old in filter(_may_change, targets):
        if edit := said.edit(line_of(match, seat, old), expected=expected):
            new = _only_command(read_words(match, seat, [edit.line]))
            if (
                new
                and new != old
                and _may_change(new)
                and (edit.other_kind or new.kind == old.kind)
            ):
                yield Amendment(old, new, edit.sure)


def _may_change(command: Command) -> bool:
    return changes_something(command) and not isinstance(command, Cancel | ProseCommand)


def _only_command(found: Reading) -> Command | None:
    whole = len(found.understood) == 1 and not (found.unread or found.chat)
    return found.understood[0].command if whole else None


def _given(
    mail: Submission, words: str, amendment: Amendment, changes: Order | None, *, adds: bool
) -> Reading:
    rows, new = rows_of(mail, words), amendment.new
    if amendment.sure:
        item = Understood(command=new, rows=rows, typed=words, inferred=True, adds=adds)
        return Reading(understood=(replace(item, changes=changes),))
    line = Unread(rows=rows, typed=words, problem=amendment.doubt, proposed=(new,), adds=adds)
    return Reading(unread=(replace(line, changes=changes),))
