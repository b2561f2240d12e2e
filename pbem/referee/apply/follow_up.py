"""Leaves no mail at a dead end: asks again, offers a person, and tells the master of one stuck."""

from pbem.games.contract import MASTER, Order, Seat
from pbem.orders.commands import Message, Prose
from pbem.orders.problems import NotUnderstood
from pbem.orders.reading import Understood
from pbem.referee import relays
from pbem.referee.apply.asking_again import ask_again
from pbem.referee.apply.prose import store_waiting_text
from pbem.referee.facts.conversation import MasterPlays, MasterWasTold, PlayerStuck
from pbem.referee.facts.receipt import MOST_SHOWN, Result
from pbem.referee.facts.refusals import OnlyForTheMaster, OrderIsLate
from pbem.referee.facts.remarks import TurnHasClosed
from pbem.referee.match import Match
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.read.appeals import as_typed, is_the_master, likely_reader
from pbem.referee.read.mail_text import gist_of
from pbem.referee.read.suggestions import is_about_a_yes, open_doubts, open_refusals
from pbem.referee.read.talk_replies import whole_text
from pbem.referee.stored.commands import dump_command
from pbem.referee.stored.reply_context import Proposal, ProposalItem, Thread
from pbem.referee.submission import Submission

# So many mails in a row that came to nothing mean that their writer is stuck.
STUCK = 2
_LONGEST_QUOTE = 300


def follow_up(match: Match, mail: Submission, result: Result) -> Result:
    """What to add to a mail's result so that its writer has a way on."""
    stuck = _count_failures(match, mail, result) >= STUCK
    added = _tell_master(match, mail) if stuck else Result()
    if not result.questions:
        added += (
            ask_again(match, mail, result, stuck=stuck)
            or _offer_to_pass_on(match, mail, result, stuck=stuck)
            or _keep_doubts(match, mail, result)
        )
    previews = (added.to_pass_on, *(offer.text for offer in result.offers))
    if match.referee.master_plays and any(each and each.text.to == MASTER for each in previews):
        added += Result(remarks=(MasterPlays(),))
    if _is_behind(match, mail, result):
        added += Result(warnings=(TurnHasClosed(mail.reply_context.turn),))
    return added


def _is_behind(match: Match, mail: Submission, result: Result) -> bool:
    """Whether he would change the list of a turn that has closed, and no refusal tells him so."""
    context = mail.reply_context
    earlier = (
        bool(context.listing) and context.turn < match.stage.turn and not context.between_turns
    )
    late = any(isinstance(each.refusal, OrderIsLate) for each in result.refused)
    unsure = any(isinstance(each, Order) for line in result.unread for each in line.readings)
    return earlier and unsure and not late


def _count_failures(match: Match, mail: Submission, result: Result) -> int:
    """How many of the seat's mails in a row were not understood, or 0 if this one was."""
    seat_state = match.seat(mail.seat)
    if any(not outcome.is_query for outcome in result.outcomes):
        seat_state.note_understood()
    doubts = [doubt for doubt in result.doubts if not is_about_a_yes(doubt.line)]
    if result.outcomes or not (doubts or result.offers or result.chat):
        return 0
    proposed = bool(result.offers) or any(doubt.obstacle for doubt in doubts)
    seat_state.note_not_understood(match.stage.turn, proposed=proposed)
    return 0 if proposed else seat_state.failures.unread


def _tell_master(match: Match, mail: Submission) -> Result:
    """Tell him once a turn. He gets the player's words only if he may know secrets."""
    seat_state = match.seat(mail.seat)
    if is_the_master(match, mail.seat) or match.stage.over or seat_state.failures.reported:
        return Result()
    seat_state.note_failures_reported()
    typed = [] if match.referee.master_plays else [each.text for each in mail.lines if each.text]
    lines = [relays.without_keys(line)[:_LONGEST_QUOTE] for line in typed[:MOST_SHOWN]]
    notice = PlayerStuck(mail.seat, seat_state.failures.count, lines)
    match.send(OutgoingMail(MASTER, notice, thread=Thread(seat=mail.seat)))
    return Result(remarks=(MasterWasTold(),))


def _offer_to_pass_on(
    match: Match, mail: Submission, result: Result, *, stuck: bool
) -> Result | None:
    if not (words := _words_for_a_person(match, mail, result, stuck=stuck)):
        return None
    reader: Seat | None = likely_reader(match, mail, words)
    if reader == MASTER and is_the_master(match, mail.seat):
        # He has nobody above him, but what reads as no command may be meant for the table.
        if result.outcomes or result.doubts:
            return None
        reader = None
    item = Understood(command=Message(to=reader), rows=(words[0].row,), typed="", prose=words)
    text = store_waiting_text(match, mail, item, with_files=False)
    assert text
    question = Proposal(
        items=(ProposalItem(command=dump_command(item.command), text=text),),
        at=mail.arrived,
        doubts=open_doubts(match, mail.seat, result.doubts),
        passes_on=True,
    )
    # His plan comes with the game's own advice on what he may want to do.
    lost = not result.outcomes and mail.seat != MASTER
    return Result(questions=(question,), to_pass_on=relays.preview(match, text), shows_plan=lost)


def _words_for_a_person(match: Match, mail: Submission, result: Result, *, stuck: bool) -> Prose:
    """All of a mail that did nothing. Of any other, what seems to want an answer."""
    if not mail.lines or mail.reply_context.thread:
        return ()
    lost = [doubt.line for doubt in result.doubts if isinstance(doubt.line.problem, NotUnderstood)]
    rulings = [each for each in result.refused if isinstance(each.refusal, OnlyForTheMaster)]
    said = [*(line.typed for line in lost), *(each.understood.typed for each in rulings)]
    if not result.accepted and (said or result.chat or stuck):
        return whole_text(mail)
    for line in as_typed(mail, result.chat[:MOST_SHOWN]):
        gist = gist_of(match, mail.seat, line.text)
        if gist.is_question or (
            gist.has("MEETING") and likely_reader(match, mail, (line,)) != MASTER
        ):
            said.append(line.text)
    return as_typed(mail, said[:MOST_SHOWN])


def _keep_doubts(match: Match, mail: Submission, result: Result) -> Result:
    doubts = open_doubts(match, mail.seat, result.doubts)
    # A yes to one of the master's commands would leave out the others that it voided.
    if not (result.void and result.outcomes[1:]):
        doubts += open_refusals(result.refused)
    return Result(questions=(Proposal(items=(), at=mail.arrived, doubts=doubts),) if doubts else ())
