"""Finds in which of his two seats a master who plays is writing."""

from dataclasses import replace

from pbem.games.contract import MASTER, Command
from pbem.orders.commands import Absent, AddPhotos, Confirm, Resign, Story
from pbem.orders.problems import Unkeyed
from pbem.orders.reading import Reading, Unread
from pbem.referee.command_kinds import RulingCommand, TurnCommand, is_master_command
from pbem.referee.match import Match
from pbem.referee.read.mail_text import read_mail
from pbem.referee.submission import Submission

_OF_A_PLAYER = TurnCommand | Story | AddPhotos | Absent | Resign


def in_the_seat_meant(match: Match, mail: Submission) -> Submission:
    """A mail of the master's is his player's if it plays, and reads there as the same rulings."""
    seat, context = match.referee.masters_seat, mail.reply_context
    if mail.seat != MASTER or seat is None or context.thread:
        return mail
    as_player = replace(mail, seat=seat)
    played = read_mail(match, as_player)[1]
    playing = _commands(played)
    confirms = Confirm() in playing and match.game.question(match.view(seat))
    if not (
        any(isinstance(c, _OF_A_PLAYER) for c in playing) or (confirms and not context.question)
    ):
        return mail
    # A guess at a ruling gives way to a sure reading of the same line as a player's order.
    sure = {item.rows for item in played.understood if isinstance(item.command, _OF_A_PLAYER)}
    ruled = read_mail(match, mail)[1]
    ruled = replace(ruled, unread=tuple(each for each in ruled.unread if each.rows not in sure))
    rulings = (c for c in _commands(ruled) if isinstance(c, RulingCommand))
    return as_player if all(each in playing for each in rulings) else mail


def with_rulings_proven(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Propose the master's commands of a mail with no key, since his yes will carry one."""
    if mail.keyed or not match.referee.has_master_powers(mail.seat):
        return reading
    proposed = (
        Unread(
            rows=item.rows,
            typed=item.typed,
            problem=Unkeyed(),
            proposed=(item.command,),
            reason=item.reason,
            prose=item.prose,
        )
        for item in filter(is_master_command, reading.understood)
    )
    rest = tuple(item for item in reading.understood if not is_master_command(item))
    return replace(reading, understood=rest, unread=(*reading.unread, *proposed))


def _commands(reading: Reading) -> list[Command]:
    proposed = (command for line in reading.unread for command in line.proposed)
    return [*(item.command for item in reading.understood), *proposed]
