"""Which commands own the lines under them, and what those lines add to each."""

from dataclasses import replace

from pbem.games import values
from pbem.games.contract import Command, Order
from pbem.orders import problems
from pbem.orders.commands import Message, Passage, Prose, Story
from pbem.orders.master import Announce, OnBehalf
from pbem.orders.reading import Understood
from pbem.orders.verdicts import Verdict

# More than this after "Historia:" is the story itself.
LONGEST_TITLE = 80


def with_prose(understood: Understood, prose: Prose) -> Understood:
    return replace(understood, command=filled(understood.command, prose), prose=prose or ())


def filled(command: Command, prose: Prose) -> Command:
    match command:
        case OnBehalf():
            return values.replace(command, command=filled(command.command, prose))
        case Message() | Announce():
            texts = prose.texts if isinstance(prose, Passage) else [line.text for line in prose]
            return values.replace(command, text="\n".join(texts))
        case Story():
            return Story() if text_of(command) else command
        case Order() if prose:
            return command.with_prose()
    return command


def inner(command: Command) -> Command:
    return command.command if isinstance(command, OnBehalf) else command


def is_opener(command: Command) -> bool:
    return isinstance(inner(command), Story | Message | Announce)


def takes_prose(command: Command) -> bool:
    order = inner(command)
    return isinstance(order, Order) and order.takes_prose


def is_unclear_report(verdict: Verdict) -> bool:
    """Whether a line is surely an order that takes prose, and only its details are in doubt."""
    if not (verdict.whole and verdict.unread):
        return False
    last = verdict.unread[-1]
    return isinstance(last.problem, problems.UnclearReport) and all(
        isinstance(each, Order) and each.takes_prose for each in last.readings
    )


def opener_of(verdict: Verdict) -> Command | None:
    """The story, message or announcement that a line starts."""
    commands = [each.command for each in verdict.understood]
    if verdict.whole:
        commands += [command for each in verdict.unread for command in each.readings]
    return next(filter(is_opener, commands), None)


def text_of(opener: Command) -> str:
    """The prose that starts on a command's own line."""
    match inner(opener):
        case Message(text=text) | Announce(text=text):
            return text
        case Story(title=title) if len(title) > LONGEST_TITLE:
            return title
    return ""
