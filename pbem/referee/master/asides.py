"""Sets aside a master's remarks, so that they do not hold up his commands."""

from dataclasses import replace

from pbem.games.contract import MASTER
from pbem.orders.commands import Yes
from pbem.orders.reading import Reading, Unread
from pbem.referee.command_kinds import RulingCommand, is_master_command, voids_master_commands
from pbem.referee.facts.receipt import MOST_SHOWN
from pbem.referee.master.catalogue import declaration_of
from pbem.referee.master.declaration import UndoneBy
from pbem.referee.match import Match
from pbem.referee.read.mail_text import wording_of
from pbem.referee.stored.reply_context import AddCommands
from pbem.referee.submission import Submission


def with_asides_apart(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Take for chat a remark beside commands of the master's that he can undo."""
    commands = [item.command for item in reading.understood if is_master_command(item)]
    question = mail.reply_context.question
    if isinstance(question, AddCommands) and Yes() in (item.command for item in reading.understood):
        commands += [each for each in question.yes if isinstance(each, RulingCommand)]
    final = UndoneBy.TAKING_BACK_THE_STAGE
    if mail.seat != MASTER or not commands or reading.unread[MOST_SHOWN:]:
        return reading
    if any(declaration_of(each).undone_by is final for each in commands):
        return reading

    def is_aside(line: Unread) -> bool:
        if line.prose or any(isinstance(each, RulingCommand) for each in line.readings):
            return False
        said = wording_of(match, MASTER, line.typed)
        matters = said.mentions or said.has("IF", "ONLY_IF", "MISTAKE", "RATHER", "CANCEL", "THING")
        return voids_master_commands(line) and not (matters or any(o.master for o in said.orders))

    asides = list(filter(is_aside, reading.unread))
    return replace(
        reading,
        unread=tuple(line for line in reading.unread if line not in asides),
        chat=(*reading.chat, *(line.typed for line in asides)),
    )
