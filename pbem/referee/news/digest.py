"""What the master is sent: his digest of a stage, and the question that a mail puts to him."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.games.contract import Event, MasterChoice, Seat, StageCommand
from pbem.orders.master import AdmitOrders, ReopenTurn, Resolve
from pbem.referee.facts.mails import Digest, Oversight, Preview, Update
from pbem.referee.facts.notices import split_notices
from pbem.referee.match import Match
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.secrecy import dossiers
from pbem.referee.stored.commands import dump_command
from pbem.referee.stored.reply_context import AddCommands, OpenDoubt, Proposal
from pbem.store import inbox
from pbem.store.tables import Fate

MISSED_TURNS = 2
BOUNCES = 2
# With more players, their secrets would push the digest past the size at which mail is clipped.
_MOST_DOSSIERS = 8
_MOST_STRANGERS = 10
_STAGE_COMMANDS = {StageCommand.RESOLVE: Resolve(), StageCommand.REOPEN: ReopenTurn()}


def ask_master(
    match: Match, seat: Seat, mail: Digest | Preview | Update, choices: Sequence[MasterChoice]
) -> None:
    """Send the master a mail. If it leaves him just one choice, a bare yes or no makes it."""
    if isinstance(mail, Digest):
        late = mail.oversight.late
        choices = [*choices, *(MasterChoice(AdmitOrders(seat=each)) for each in late)]
    only, *others = dict.fromkeys(choices) or [None]
    question = _yes_or_no(match, only) if only and not others else None
    outgoing = OutgoingMail(
        seat,
        replace(mail, shortcut=question),
        question=question or _options(match, mail),
        as_master=True,
        essential=True,
    )
    match.send(outgoing)


def _yes_or_no(match: Match, choice: MasterChoice) -> AddCommands:
    yes = _STAGE_COMMANDS[choice.yes] if isinstance(choice.yes, StageCommand) else choice.yes
    return AddCommands.of(match.edition.name, "ruling", [yes], filter(None, [choice.no]))


def _options(match: Match, mail: Digest | Preview | Update) -> Proposal | None:
    """The rulings that a mail asks for, so that a word of his can pick one."""
    options = [each for event in mail.events for each in event.master_options()]
    doubt = OpenDoubt(typed="", choices=tuple(map(dump_command, options)))
    return Proposal(items=(), at=match.now, doubts=(doubt,)) if options else None


def digest_of(match: Match, seat: Seat, seen: Sequence[Event]) -> Digest:
    """The digest of the stage that this transaction closed."""
    stage_change = match.unsaved.stage_change
    assert stage_change and stage_change.stage
    playing = stage_change.stage.playing if stage_change.stage.sealed else ()
    asked = [player for player in playing if player not in match.referee.bots]
    reported = stage_change.stage.sealed or match.unsaved.report is not None
    hidden = not reported or len(match.referee.players) > _MOST_DOSSIERS
    events, notices = split_notices(seen)
    secrets = (
        []
        if hidden
        else dossiers(match, seat, match.state, match.unsaved.news[stage_change.news :])
    )
    failures = {player: match.seat(player).failures for player in stage_change.silent}
    misread = {
        p: f.count for p, f in failures.items() if f.count and f.turn == stage_change.stage.turn
    }
    return Digest(
        wrote=[player for player in asked if player not in stage_change.silent],
        silent=[
            player for player in asked if player in stage_change.silent and player not in misread
        ],
        not_understood=list(misread.items()),
        events=events,
        notices=notices,
        dossiers=[dossier for dossier in secrets if dossier.events],
        oversight=oversight(match),
    )


def oversight(match: Match) -> Oversight:
    seats = {seat: match.seat(seat) for seat in match.referee.players}
    strangers = inbox.senders(match.session, Fate.STRANGER, match.name, match.referee.digested_at)
    # Who has written in a sealed stage is a secret from whoever plays.
    sealed = match.stage.sealed and match.referee.master_plays
    return Oversight(
        missing=[
            (seat, seat_state.missed)
            for seat, seat_state in seats.items()
            if seat_state.missed >= MISSED_TURNS and seat in match.stage.playing
            if sealed or not seat_state.active
        ],
        absent=[seat for seat in seats if match.is_absent(seat)],
        held=[seat for seat, seat_state in seats.items() if seat_state.held],
        late=list(filter(match.is_late, seats)),
        bouncing=[seat for seat, seat_state in seats.items() if seat_state.bounces >= BOUNCES],
        strangers=strangers[:_MOST_STRANGERS],
    )
