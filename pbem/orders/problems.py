"""The reasons, common to every game, why a line needs a question back."""

from pbem.orders.reading import Problem


class NotUnderstood(Problem):
    pass


class BrokenCommand(Problem):
    """It starts as a command does, and is none of this game's."""


class Leftover(Problem):
    """Some of its words belong to no command."""

    words: str


class Ambiguous(Problem):
    pass


class Incomplete(Problem):
    pass


class MissingAmount(Problem):
    pass


class MissingTarget(Problem):
    pass


class MissingAddress(Problem):
    pass


class UnclearAmount(Problem):
    """It has a number that may count one thing or another."""


class BadAmount(Problem):
    least: int
    most: int | None = None


class UnknownName(Problem):
    typed: str
    nearest: tuple[str, ...]


class UnsureName(Problem):
    """What follows a label may be a name, or talk about one."""

    typed: str


class UnclearReport(Problem):
    """A game's own subclass says what is missing from an order that has a report under it."""


class UnsureTarget(Problem):
    """The target of a hostile order is misspelt or cut short."""

    typed: str
    meant: str


class UnsureWord(Problem):
    """A command of one word is misspelt, so it may be some other word."""

    typed: str
    meant: str


class OtherTense(Problem):
    verb: str


class Conditional(Problem):
    pass


class Questioning(Problem):
    pass


class Retracted(Problem):
    """Something near it denies it, takes it back or puts it off."""


class TakenBack(Problem):
    """A later part of its mail withdraws or corrects it."""


class UnderHeading(Problem):
    heading: str


class MaybeCancel(Problem):
    """It denies or cancels a pending order without giving its number."""


class WhichOrder(Problem):
    """It cancels something, and no single pending order fits."""


class NotRepeated(Problem):
    """It asks for the orders of an earlier turn again."""


class BadDate(Problem):
    pass


class UnclearMessage(Problem):
    pass


class TooLong(Problem):
    limit: int
