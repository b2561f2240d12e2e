"""Reads a reply that takes back what a receipt showed: an order, or all that a mail changed."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pbem.games.contract import Order, Refusal
from pbem.games.moves import Give, Withdraw, play
from pbem.orders.commands import Cancel, CancelAll, No, Yes
from pbem.orders.gist import Gist
from pbem.orders.master import Undo
from pbem.orders.problems import FitsNow, MaybeCancel, TakenBack, WhichOrder
from pbem.orders.reading import Reading, Understood, Unread
from pbem.orders.words import keys, tidy
from pbem.referee.command_kinds import is_listed
from pbem.referee.match import Match
from pbem.referee.read.mail_text import (
    gist_of,
    line_of,
    own_rows,
    read_stored,
    rows_of,
    sentence_around,
    wording_of,
)
from pbem.referee.stored.commands import load_command
from pbem.referee.stored.reply_context import Proposal
from pbem.referee.submission import Submission

_SENTENCE = re.compile(r"[^.!?¡¿;\n]+")
# Fewer words beside a yes or a no are only its manners.
_LEAST_WORDS = 4
# With more sentences of chat, a mail is a tale.
_MOST_CHAT = 8


def latest_order(match: Match, mail: Submission) -> Order | None:
    """The one order that the receipt which he answers had just noted, or his only one."""
    plan, earlier = match.plan(mail.seat), mail.reply_context.earlier
    new = [each for each in plan if earlier is not None and match.line(each) not in earlier]
    return next((each[0] for each in (new, [o for o in plan if o.listed]) if len(each) == 1), None)


def with_change_undone(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Take back what his last mail did to his plan: "déjalo como estaba"."""
    context, seat = mail.reply_context, mail.seat
    rows = own_rows(match, mail, reading)
    said = wording_of(match, seat, " ".join(mail.lines[row].text for row in rows))
    if not said.affirms("AS_IT_WAS") or said.is_question or said.asks_for_information:
        return reading
    if said.has("IF", "ELSE", "ONLY_IF", "MUSING"):
        return reading
    commands = [item.command for item in reading.understood]
    if any(isinstance(each, Order) or each == Yes() for each in commands):
        return reading
    proposes = isinstance(context.question, Proposal) and context.expects_a_yes
    word = Understood(command=No(), rows=tuple(rows), typed=said.typed, inferred=True)
    if context.earlier is None or context.turn != match.stage.turn:
        return Reading(understood=(word,)) if proposes else reading
    if Undo() in commands and match.referee.has_master_powers(seat):
        return reading

    def meant(lines: Counter[str]) -> list[str]:
        about = (e for e in lines.elements() if said.names <= wording_of(match, seat, e).names)
        return list(about)

    now, earlier = Counter(context.listing), Counter(context.earlier)
    new, plan = meant(now - earlier), [match.line(each) for each in match.plan(seat)]
    old = [item.command for item in read_stored(match, seat, meant(earlier - now)).understood]
    numbers = [
        n
        for n, line in enumerate(plan, 1)
        if line in new and plan[n:].count(line) < new.count(line)
    ]
    items = [replace(word, command=Cancel(number=number)) for number in numbers]
    items += [replace(word, command=each, adds=True) for each in old]
    others = (
        item for item in reading.understood if not isinstance(item.command, No | Undo | Cancel)
    )
    lost = (line for line in reading.unread if line.prose or _gives_an_order(line))
    return Reading(understood=(*items, *others), unread=tuple(lost)) if items else reading


def _gives_an_order(line: Unread) -> bool:
    return any(isinstance(each, Order) and each.listed for each in line.proposed)


def with_order_removed(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Find the order that a pronoun cancels: "si el bombardeo no ayuda, quítalo"."""
    plan, seat = match.plan(mail.seat), mail.seat
    commands = [item.command for item in reading.understood]
    commands += [each for line in reading.unread for each in line.readings]
    if not plan or any(isinstance(each, Cancel | CancelAll) for each in commands):
        return reading
    taken_back = any(isinstance(line.problem, TakenBack) for line in reading.unread)
    rows = () if taken_back else own_rows(match, mail, reading)
    for row, sentence in (
        (r, s) for r in rows for s in _SENTENCE.findall(tidy(mail.lines[r].text))
    ):
        words = gist_of(match, seat, sentence).up_to("REMOVE_IT")
        if not words or f"{sentence}?" in mail.lines[row].text:
            continue
        said = wording_of(match, seat, words)
        about = [e for e in plan if said.speaks_of(line_of(match, seat, e))]
        if not (about or said.heads or said.names or mail.reply_context.expects_a_yes):
            about = list(filter(None, [latest_order(match, mail)])) or list(plan)
        if about:
            return _removing(
                reading, row, said, [plan.index(each) + 1 for each in set(about)], plan
            )
    return reading


def _removing(
    reading: Reading, row: int, said: Gist, numbers: Sequence[int], plan: Sequence[Order]
) -> Reading:
    """Cancel one of some orders, or have the mail's only new one take its place."""
    words, cancels = said.typed, tuple(Cancel(number=number) for number in sorted(numbers))
    unread = tuple(line for line in reading.unread if line.typed not in words)
    rest = replace(reading, unread=unread, chat=tuple(e for e in reading.chat if e not in words))
    line = Unread(rows=(row,), typed=words, problem=MaybeCancel(), proposed=cancels)
    if cancels[1:]:
        line = replace(line, problem=WhichOrder(), proposed=(), choices=cancels)
        return replace(rest, unread=(line, *unread))
    new, old = list(filter(is_listed, rest.understood)), plan[numbers[0] - 1]
    if len(new) == 1 and old.listed:
        changed = replace(new[0], adds=True, changes=old)
        return replace(
            rest, understood=tuple(changed if e is new[0] else e for e in rest.understood)
        )
    if said.has("IF", "ONLY_IF", "MUSING", "LATER") or not old.listed:
        return replace(rest, unread=(line, *unread))
    item = Understood(command=cancels[0], rows=(row,), typed=words, inferred=True)
    return replace(rest, understood=(item, *rest.understood))


def with_cancels_found(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Cancel an order of his list, if he plainly denies it or says to drop it."""
    context, plan = mail.reply_context, match.plan(mail.seat)
    if not plan or context.thread or context.turn != match.stage.turn or reading.chat[_MOST_CHAT:]:
        return reading
    reading = _with_cancels_proposed(match, mail, reading)
    sure = [line for line in reading.unread if _plainly_cancels(match, mail, line)]
    items = (
        Understood(command=line.proposed[0], rows=line.rows, typed=line.typed, inferred=True)
        for line in sure
    )
    unread = tuple(line for line in reading.unread if line not in sure)
    return replace(reading, understood=(*items, *reading.understood), unread=unread)


def _with_cancels_proposed(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Look for a cancellation in chat, and in words that would be refused as another order."""
    plan, commands = match.plan(mail.seat), [item.command for item in reading.understood]
    commands += [each for line in reading.unread for each in line.readings]
    if any(isinstance(each, Cancel | CancelAll) for each in commands):
        return reading
    misread = [
        item.typed
        for item in reading.understood
        if isinstance(item.command, Order) and item.command not in plan and not item.prose
        if gist_of(match, mail.seat, item.typed).has("CANCEL")
        if match.refusal_of(mail.seat, item.command)
    ]
    for words in (*misread, *reading.chat):
        said = wording_of(match, mail.seat, words)
        if not said.affirms("CANCEL") or said.is_talk or said.is_hedged:
            continue
        lines = enumerate((line_of(match, mail.seat, each) for each in plan), 1)
        named = [n for n, line in lines if said.speaks_of(line) and said.values <= line.values]
        if len(named) == 1:
            rows, cancel = rows_of(mail, words), Cancel(number=named[0])
            line = Unread(rows=rows, typed=words, problem=MaybeCancel(), proposed=(cancel,))
            after = sentence_around(match, mail, words).typed.partition(words)[2].strip(" .,")
            parts: list[Understood | Unread] = [*reading.understood, *reading.unread]
            lost = [after] if after and not any(e.typed in after for e in parts) else []
            return Reading(
                understood=tuple(item for item in reading.understood if item.typed != words),
                unread=(line, *reading.unread),
                chat=(*(each for each in reading.chat if each != words), *lost),
            )
    return reading


def _plainly_cancels(match: Match, mail: Submission, line: Unread) -> bool:
    """Whether words only point to an order of his list, which he can put back."""
    match line:
        case Unread(problem=MaybeCancel(), proposed=(Cancel(number=number),), prose=()):
            plan, said = match.plan(mail.seat), wording_of(match, mail.seat, line.typed)
            named = [each for each in plan if said.speaks_of(line_of(match, mail.seat, each))]
            points = named == [plan[number - 1]] and said.only_drops
            tentative = sentence_around(match, mail, line.typed).is_tentative
            return points and named[0].listed and not tentative
    return False


def with_room_made(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Give the order that was refused for want of room, if his reply only cancels to make it."""
    proposal, items = mail.reply_context.question, reading.understood
    if not isinstance(proposal, Proposal) or reading.unread or len(items) != 1:
        return reading
    cancel, doubts = items[0].command, [each for each in proposal.doubts if each.refused]
    listing = tuple(map(match.line, match.plan(mail.seat)))
    if not isinstance(cancel, Cancel) or len(doubts) != 1 or listing != mail.reply_context.listing:
        return reading
    order = load_command(match.edition.name, doubts[0].refused or {})
    if not (isinstance(order, Order) and order.listed and 1 <= cancel.number <= len(listing)):
        return reading
    state = match.state
    for move in (
        Withdraw(seat=mail.seat, index=cancel.number - 1),
        Give(seat=mail.seat, order=order),
    ):
        step = play(match.game, state, move, match.context(match.dice()))
        if isinstance(step, Refusal):
            return reading
        state = step.state
    rows, typed = items[0].rows, doubts[0].typed
    if keys(items[0].typed) == keys(match.line_for(mail.seat, cancel)):
        # A canonical line does what it says, and no more.
        offer = Unread(rows=rows, typed=typed, problem=FitsNow(), proposed=(order,), adds=True)
        return replace(reading, unread=(offer,))
    given = Understood(command=order, rows=rows, typed=typed, adds=True, inferred=True)
    return replace(reading, understood=(*items, given))


def with_afterwords(match: Match, mail: Submission, reading: Reading) -> Reading:
    """List as chat what follows a no in its sentence, which may be a missed correction."""
    word = next((item for item in reading.understood if isinstance(item.command, No)), None)
    if word is None or not word.rows or mail.reply_context.question is None:
        return reading
    sentences = _SENTENCE.findall(mail.lines[word.rows[0]].text)
    said = next((each for each in sentences if word.typed in each), "")
    rest = said.partition(word.typed)[2].strip(" ,:")
    others = [each.typed for each in reading.understood if each is not word]
    others += [each.typed for each in reading.unread]
    if any(typed[:20] in said for typed in others):
        return reading
    gist = gist_of(match, mail.seat, rest)
    matters = gist.has("NUMBER") or len(gist.essence.split()) >= _LEAST_WORDS
    return replace(reading, chat=(rest, *reading.chat)) if matters else reading
