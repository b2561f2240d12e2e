"""Reads a mail as the answer to a question: that of the mail it replies to, or an open one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from pbem.games import values
from pbem.games.contract import Command
from pbem.mail.reading import Line
from pbem.orders.commands import Confirm, No, Yes, YesOrNo
from pbem.orders.gist import Gist
from pbem.orders.problems import MaybeTalk, UnsureAnswer
from pbem.orders.reading import Reading, Understood, Unread
from pbem.orders.words import tidy
from pbem.referee.match import Match
from pbem.referee.read.amendments import with_counter_offer, with_item_corrected
from pbem.referee.read.assent import with_assent, with_deal_settled
from pbem.referee.read.mail_text import gist_of, line_of, read, read_mail, wording_of
from pbem.referee.read.missing_parts import (
    amended,
    doubts_again,
    only_choice,
    with_doubt_settled,
    with_earlier_texts,
    with_opening_words,
)
from pbem.referee.read.named_answers import (
    with_confirmation_placed,
    with_item_named,
    with_offer_named,
)
from pbem.referee.read.open_questions import answering, can_be_undone, last_proposal, open_questions
from pbem.referee.read.redirects import redirected
from pbem.referee.read.repeats import completes
from pbem.referee.read.suggestions import is_about_a_yes
from pbem.referee.stored.commands import load_command
from pbem.referee.stored.reply_context import AddCommands, Proposal
from pbem.referee.submission import Submission

# A longer mail says what it means by itself.
_LONGEST = 200
_MOST_SENTENCES = 8
_SENTENCE = re.compile(r"[^.!?]+[.!?]*")


def in_conversation(match: Match, mail: Submission, reading: Reading) -> tuple[Submission, Reading]:
    """The mail with the question that it answers, and what it means as that answer."""
    if mail.reply_context.thread:
        return mail, reading
    return with_earlier_texts(*_as_an_answer(match, *_with_opening_yes(match, mail, reading)))


def _with_opening_yes(
    match: Match, mail: Submission, reading: Reading
) -> tuple[Submission, Reading]:
    """Set apart a yes that is spelt like an "if". No condition goes on with "and": "si y listo"."""
    if not (mail.reply_context.question and mail.lines) or _yes_or_no(reading):
        return mail, reading
    first, _, rest = mail.lines[0].text.partition(" ")
    opening, after = (gist_of(match, mail.seat, each) for each in (first, rest))
    if not (opening.says_only("YES") and after.opens_with("AND")) or after.is_hedged:
        return mail, reading
    lines = [Line(f"{first}, {rest}", wrapped=mail.lines[0].wrapped), *mail.lines[1:]]
    return read_mail(match, replace(mail, lines=lines))


def _as_an_answer(match: Match, mail: Submission, reading: Reading) -> tuple[Submission, Reading]:
    said = _said(mail)
    gist = gist_of(match, mail.seat, said if len(said) <= _LONGEST else "")
    if mail.keyed and (rest := _the_rest(match, mail, gist)):
        return rest
    mail = with_offer_named(match, mail, reading, gist)
    question = mail.reply_context.question
    if isinstance(question, Proposal):
        reading = with_confirmation_placed(match, mail, question, reading)
        reading = with_item_named(match, mail, question, reading)
    if question and gist.is_a_nod and not mail.reply_context.reminds:
        reading = _whole_mail_as(mail, Yes())
    if isinstance(question, Proposal) and (
        answer := _by_numbers(mail, question, gist)
        or with_doubt_settled(match, mail, reading, gist)
        or with_opening_words(match, mail, reading, gist)
        or with_item_corrected(match, mail, question, reading, gist)
    ):
        return mail, answer
    asks_nothing = isinstance(question, Proposal) and not (question.items or question.held)
    if isinstance(question, Proposal) and asks_nothing and (word := _yes_or_no(reading)):
        agrees = reading == Reading(understood=(word,)) and word.command == Yes()
        if agrees and (only := only_choice(match, mail, question)):
            return mail, Reading(understood=(replace(only, rows=word.rows, typed=word.typed),))
        if question.only_refuses:
            question = None
            mail = replace(mail, reply_context=values.replace(mail.reply_context, question=None))
    if sent_on := redirected(match, mail, reading, gist):
        return sent_on
    if question is None:
        return _without_a_question(match, mail, reading, gist)
    return mail, _answer(match, mail, _with_answer_among(match, mail, reading), gist)


def _with_answer_among(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Take for the answer a sentence that gives no order, whatever else its mail says."""
    word = _yes_or_no(reading)
    if word and word.command not in (Yes(), No()):
        return reading
    rows = tuple(range(len(mail.lines)))
    for sentence in _idle_sentences(mail, reading):
        gist = gist_of(match, mail.seat, sentence.rstrip("."))
        commands = _answer_in(match, mail, gist, answered=word is not None)
        given = [Understood(command=c, rows=rows, typed=sentence, adds=True) for c in commands]
        if not (given or word) and (settled := with_doubt_settled(match, mail, Reading(), gist)):
            given += settled.understood
        if given:
            return Reading(
                understood=(*given, *_without_yes_or_no(reading).understood),
                unread=tuple(line for line in reading.unread if line.typed not in sentence),
                chat=tuple(each for each in reading.chat if each not in sentence),
            )
    return reading


def _idle_sentences(mail: Submission, reading: Reading) -> Iterator[str]:
    """The first few short sentences that hold no command but a yes or a no, and no prose."""
    items: list[Understood | Unread] = [*_without_yes_or_no(reading).understood]
    items += [
        line
        for line in reading.unread
        if line.prose or not (is_about_a_yes(line) or line.problem == MaybeTalk())
    ]
    prose = {line.row for each in items for line in each.prose}
    used = [
        each.typed
        for each in items
        if isinstance(each, Understood) or each.prose or each.proposed or each.choices
    ]
    rows = (line.text for row, line in enumerate(mail.lines) if row not in prose)
    sentences = (each.strip() for row in rows for each in _SENTENCE.findall(tidy(row)))
    for sentence in islice(sentences, _MOST_SENTENCES):
        bare = sentence.rstrip(".!?")
        if len(sentence) <= _LONGEST and not any(bare in each or each in bare for each in used):
            yield sentence


def _answer_in(match: Match, mail: Submission, gist: Gist, *, answered: bool) -> Sequence[Command]:
    """The commands with which one sentence answers the question of a mail, if it does."""
    match mail.reply_context.question:
        case _ if gist.is_question:
            return ()
        case Proposal(passes_on=False) as proposal if _insists(match, mail, proposal, gist):
            return () if answered else (Yes(),)
        case Proposal(passes_on=False) as proposal if gist.has("YES", "NOD"):
            wanted = [n for n, agrees in _numbered(gist, proposal).items() if agrees]
            if not wanted:
                game = match.edition.name
                commands = [load_command(game, item.command) for item in proposal.items]
                places, plain = gist.picks(["", *(match.line_for(mail.seat, c) for c in commands)])
                wanted = places if plain and not places[1:] else []
            if wanted and set(wanted) <= set(proposal.left):
                return (Yes(only=tuple(sorted(wanted))),)
            loose = mail.reply_context.expects_a_yes and can_be_undone(match, mail.seat, proposal)
            if loose and gist.only_agrees and not answered:
                return (Yes(),)
        case AddCommands(why="dropped") as question:
            kept = gist.kept([match.line_for(mail.seat, each) for each in question.yes])
            if len(kept) == len(question.yes) or gist.affirms("BOTH"):
                return (Yes(),)
            return [question.yes[place] for place in kept]
    return ()


def _insists(match: Match, mail: Submission, proposal: Proposal, gist: Gist) -> bool:
    """Whether all that he says is that he meant it: "es una orden"."""
    if not gist.affirms("IS_AN_ORDER") or proposal.has_texts or not proposal.left:
        return False
    commands = (load_command(match.edition.name, item.command) for item in proposal.left.values())
    said = wording_of(match, mail.seat, gist.typed)
    # Of several items, a name may pick one.
    named = line_of(match, mail.seat, next(commands)).values if len(proposal.left) == 1 else set()
    return said.values <= named and not (said.is_hedged or said.has("ORDINAL", "MAYBE"))


def _said(mail: Submission) -> str:
    return ", ".join(line.text for line in mail.lines if line.text)


def _whole_mail_as(mail: Submission, command: Command) -> Reading:
    rows = tuple(range(len(mail.lines)))
    return Reading(understood=(Understood(command=command, rows=rows, typed=_said(mail)),))


def _yes_or_no(reading: Reading) -> Understood | None:
    return next((item for item in reading.understood if isinstance(item.command, YesOrNo)), None)


def _without_yes_or_no(reading: Reading) -> Reading:
    others = tuple(item for item in reading.understood if not isinstance(item.command, YesOrNo))
    return replace(reading, understood=others)


def _in_doubt(reading: Reading, word: Understood, meaning: Command) -> Reading:
    """Take a yes or a no for a doubt, so that its `meaning` is proposed or asked again."""
    line = Unread(
        rows=word.rows,
        typed=word.typed,
        problem=UnsureAnswer(),
        proposed=(meaning,),
        prose=word.prose,
    )
    return replace(_without_yes_or_no(reading), unread=(line, *reading.unread))


def _the_rest(match: Match, mail: Submission, gist: Gist) -> tuple[Submission, Reading] | None:
    """He takes more of a list than he did at first: "y las otras dos también"."""
    numbered = gist.numbered_answers() if gist.has("AS_WELL") else {}
    stored = last_proposal(match, mail) if gist.wants_the_rest or numbered else None
    if stored is None or not isinstance(stored.question, Proposal):
        return None
    left = stored.question.left
    wanted = tuple(n for n in left if gist.wants_the_rest or numbered.get(n))
    return (answering(mail, stored), _whole_mail_as(mail, Yes(only=wanted))) if wanted else None


def _without_a_question(
    match: Match, mail: Submission, reading: Reading, gist: Gist
) -> tuple[Submission, Reading]:
    """The mail that it replies to asked nothing, so it may answer the game or an open question."""
    word, asked = _yes_or_no(reading), match.game.question(match.view(mail.seat))
    if asked and word and isinstance(word.command, Confirm):
        return mail, reading
    waiting = open_questions(match, mail.seat)
    if asked and not any(_asks_for_a_yes(each.question) for each in waiting):
        return mail, _with_agreement_proposed(reading, asked)
    if not waiting:
        return mail, reading
    answer, question = answering(mail, waiting[0]), waiting[0].question
    if word:
        if waiting[1:] or not can_be_undone(match, mail.seat, question):
            return answer, _in_doubt(reading, word, word.command)
        return answer, _answer(match, answer, reading, gist)
    if any(map(is_about_a_yes, reading.unread)):
        return answer, reading
    settled = isinstance(question, Proposal) and with_doubt_settled(match, answer, reading, gist)
    return (answer, settled) if settled else (mail, reading)


def _asks_for_a_yes(question: object) -> bool:
    """Whether a question other than the game's own is waiting."""
    return not (isinstance(question, AddCommands) and question.why == "asked")


def _with_agreement_proposed(reading: Reading, asked: Command) -> Reading:
    """Propose the order that the game asks for, in place of a plain or a misspelt yes."""
    if (word := _yes_or_no(reading)) and not isinstance(word.command, No):
        return _in_doubt(reading, word, asked)
    unread = (
        replace(line, proposed=(asked,)) if Confirm() in line.proposed else line
        for line in reading.unread
    )
    return replace(reading, unread=tuple(unread))


def _answer(match: Match, mail: Submission, reading: Reading, gist: Gist) -> Reading:
    match mail.reply_context.question:
        case Proposal() as proposal:
            return _plain_answer(match, mail, proposal, reading, gist)
        case AddCommands(why="asked") as question:
            answer = with_assent(match, mail, question, reading)
            return amended(match, mail, question.yes[0], answer, gist) or answer
        case AddCommands(why="offer") as question:
            if counter := with_counter_offer(match, mail, question, reading, gist):
                return counter
            answer = _answer_to_an_offer(match, mail, question, reading, gist)
            return with_assent(match, mail, question, answer)
        case AddCommands(why="ruling") as question:
            return with_assent(match, mail, question, reading)
    return reading


def _counts_items(gist: Gist) -> bool:
    """Whether its one number says how many items, and not which: "sí a las dos"."""
    in_words = not (gist.has("ORDINAL") or any(map(str.isdigit, gist.typed)))
    return in_words and gist.has("BOTH") and len(gist.numbered_answers()) == 1


def _numbered(gist: Gist, proposal: Proposal) -> dict[int, bool]:
    """The yes or no that some words give to each item of a list."""
    answers = gist.numbered_answers()
    if not _counts_items(gist):
        return answers
    ((count, agrees),) = answers.items()
    return dict.fromkeys(proposal.left, agrees) if count == len(proposal.left) else {}


def _by_numbers(mail: Submission, proposal: Proposal, gist: Gist) -> Reading | None:
    """He goes through the list: "la 1 sí, la 2 no", "la segunda"."""
    answers, numbers = _numbered(gist, proposal), range(1, len(proposal.items) + 1)
    if not answers and _counts_items(gist) and not (proposal.doubts or proposal.passes_on):
        # He speaks of two out of more, and does not say which.
        whole = _whole_mail_as(mail, Yes())
        return _in_doubt(whole, whole.understood[0], Yes())
    # Where an amount is missing, a number by itself is that amount.
    counts = proposal.doubts and not (gist.has("ARTICLE") or gist.has("YES", "NO", "NOT"))
    if not answers or counts or proposal.passes_on or not set(answers) <= set(numbers):
        return None
    wanted = [n for n in numbers if answers.get(n, not any(answers.values()))]
    return _whole_mail_as(mail, Yes(only=tuple(wanted)) if wanted else No())


def _plain_answer(
    match: Match, mail: Submission, proposal: Proposal, reading: Reading, gist: Gist
) -> Reading:
    if proposal.passes_on and reading == Reading():
        # With nothing else in the mail, "vale" is more than manners.
        return read(match, mail.seat, mail.lines, asked=True)
    word = _yes_or_no(reading)
    if word and not (proposal.items or proposal.held or isinstance(word.command, No)):
        again = () if reading.understood[1:] else doubts_again(match, proposal, word)
        return replace(_without_yes_or_no(reading), unread=(*again, *reading.unread))
    if word and reading == Reading(understood=(word,)) and word.command == Yes():
        # "Sí, pero con 3" changes something, and it was not found what.
        return (
            _in_doubt(reading, word, Yes()) if gist.has("BUT") and gist.has("NUMBER") else reading
        )
    return reading


def _answer_to_an_offer(
    match: Match, mail: Submission, question: AddCommands, reading: Reading, gist: Gist
) -> Reading:
    """The question has what his words leave out, such as which offer he accepts."""
    for kind, answer in (("AGREEING", Confirm()), ("DECLINING", No())):
        if gist.says_only(kind):
            return _whole_mail_as(mail, answer)
    if in_his_words := with_deal_settled(match, mail, question, reading, gist):
        return in_his_words
    word = _yes_or_no(reading)
    if word and not isinstance(word.command, No) and gist.is_hedged:
        return _in_doubt(reading, word, word.command)
    if word or gist.is_hedged:
        return reading
    for line in reading.unread:
        for answer, commands in ((Confirm(), question.yes), (No(), question.no)):
            if any(completes(each, line) for each in commands):
                item = Understood(
                    command=answer, rows=line.rows, typed=line.typed, prose=line.prose
                )
                others = tuple(each for each in reading.unread if each is not line)
                return replace(reading, understood=(item, *reading.understood), unread=others)
    return reading
