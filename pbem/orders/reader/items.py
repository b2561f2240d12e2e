"""What a decision says about prose: whether it opens some, takes some, or may hide in it."""

from dataclasses import replace

from pbem.games import values
from pbem.games.contract import Command, Order, Query
from pbem.orders import problems
from pbem.orders.commands import Confirm, Message, No, Prose, ProseLine, Story, Yes
from pbem.orders.master import Announce, OnBehalf
from pbem.orders.reader.policy import ClauseDecision, Policy
from pbem.orders.reading import Understood, Unread

ReadItem = Understood | Unread

# More than this after "Historia:" is the story itself.
_LONGEST_TITLE = 80
_GOING_ON = "ADD", "THEN", "ITEM", "MY_MOVE"


def with_prose(item: ReadItem, prose: Prose) -> ReadItem:
    """An item with the prose that belongs to it, also inside its commands."""
    if isinstance(item, Understood):
        return replace(item, command=_filled(item.command, prose), prose=prose)
    return replace(
        item, proposed=tuple(_filled(each, prose) for each in item.proposed), prose=prose
    )


def _filled(command: Command, prose: Prose) -> Command:
    match command:
        case OnBehalf():
            return values.replace(command, command=_filled(command.command, prose))
        case Message() | Announce():
            return values.replace(command, text="\n".join(line.text for line in prose))
        case Story() if prose:
            title = command.title.lstrip(" :")
            told = prose[0].text.startswith(title[:_LONGEST_TITLE]) and len(title.split()) > 5
            return Story(title="" if told else title)
        case Order() if prose:
            return command.with_prose()
    return command


def _commands(item: ReadItem) -> tuple[Command, ...]:
    commands = (item.command,) if isinstance(item, Understood) else item.readings
    return tuple(each.command if isinstance(each, OnBehalf) else each for each in commands)


def opened(item: ReadItem) -> Command | None:
    return next((c for c in _commands(item) if isinstance(c, Story | Message | Announce)), None)


def text_of(opener: Command) -> str:
    match opener:
        case Message(text=text) | Announce(text=text):
            return text
        case Story(title=title) if len(title) > _LONGEST_TITLE:
            return title
    return ""


def is_disbelieved(item: ReadItem) -> bool:
    """Whether the second opinion found its reading too unlikely to propose."""
    return (
        isinstance(item, Unread) and item.problem == problems.UnsureReading() and not item.proposed
    )


def takes_prose(item: ReadItem) -> bool:
    return any(
        isinstance(each, Confirm) or (isinstance(each, Order) and each.takes_prose)
        for each in _commands(item)
    )


def is_narrated(item: ReadItem) -> bool:
    """Whether it is an order that belongs in a tale, and is told there with no label."""
    commands = _commands(item)
    belongs = all(isinstance(each, Order) and each.narrated for each in commands)
    return bool(commands) and belongs and ":" not in item.typed


def has_reading(decision: ClauseDecision) -> bool:
    item = decision.item
    return (isinstance(item, Understood) or bool(item.proposed)) and not decision.tentative


def is_plain_order(decision: ClauseDecision) -> bool:
    """Whether words state a change with hardly a word to spare, as prose seldom does."""
    item = decision.item
    if isinstance(item, Unread) and decision.start < 3 and ":" in item.typed[:20]:
        # An order's label shows what the line is, even if the rest is unfinished.
        return not (
            decision.spare_words or opened(item) or item.problem == problems.NotUnderstood()
        )
    if not isinstance(item, Understood) or item.inferred or decision.spare_words > 1:
        return False
    if decision.in_passing:
        return False
    return not (isinstance(item.command, Query | Yes | No | Confirm) or opened(item))


def is_next_order(decision: ClauseDecision, policy: Policy) -> bool:
    """Whether an order follows "and also" or "and then", as when a dictated message has ended."""
    lead = policy.text.cues[max(decision.words.start - 2, 0) : decision.head]
    goes_on = any(cue.is_a("AND") for cue in lead) and any(c.is_a(*_GOING_ON) for c in lead)
    orders = any(isinstance(each, Order) for each in _commands(decision.item))
    return goes_on and orders and has_reading(decision)


def gives_an_order(decision: ClauseDecision) -> bool:
    """Whether it is, or may well be, an order that is more than a way of speaking to a player."""
    orders = any(isinstance(each, Order) for each in _commands(decision.item))
    item = decision.item
    threat = isinstance(item, Unread) and isinstance(item.problem, problems.Conditional)
    return orders and has_reading(decision) and not (threat or decision.spoken)


def may_give_an_order(decision: ClauseDecision) -> bool:
    """Whether it has a likely reading as an order, however unsure."""
    item = decision.item
    return isinstance(item, Unread) and any(isinstance(each, Order) for each in item.proposed)


def after_an_and(decision: ClauseDecision, policy: Policy) -> int:
    """Where the "and" before an order is, or 0. "And that…" goes on with what is reported."""
    text = policy.text
    ands = [at for at in range(1, decision.head) if text.starts(at, ("AND",))]
    if not ands or text.starts(ands[-1] + 1, ("THAT",)):
        return 0
    return text.words[ands[-1]].start


def is_letter(decision: ClauseDecision) -> bool:
    opener = opened(decision.item)
    return isinstance(opener, Message) and opener.to is not None and has_reading(decision)


def proposed_inside(item: ReadItem, row: int) -> Unread:
    proposed = (item.command,) if isinstance(item, Understood) else item.proposed
    prose = tuple(ProseLine(row, text) for each in proposed if (text := text_of(each)))
    problem = problems.OrderInProse()
    said = Unread(
        rows=(row,), typed=item.typed, problem=problem, adds=item.adds, reason=item.reason
    )
    return replace(said, proposed=proposed, prose=prose)


def proposed_as_anonymous(item: ReadItem) -> ReadItem:
    if not (isinstance(item, Understood) and isinstance(item.command, Message)):
        return item
    said = Unread(rows=item.rows, typed=item.typed, problem=problems.UnclearMessage())
    return replace(said, proposed=(values.replace(item.command, anonymous=True),))


def proposed_as_corrected(item: ReadItem) -> Unread:
    if isinstance(item, Unread):
        return item
    said = Unread(rows=item.rows, typed=item.typed, problem=problems.UnsureCorrection())
    return replace(said, proposed=(item.command,), prose=item.prose)
