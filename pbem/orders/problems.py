"""The reasons, common to every game, why words that look like a command were not obeyed."""

from pbem.orders.reading import Problem


class NotUnderstood(Problem):
    pass


class Leftover(Problem):
    """A name, a number or a detail beside the order belongs to none of its slots."""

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


class WorkedOut(Problem):
    """Its amount was worked out from words such as "all" or "the rest"."""


class Gathered(Problem):
    """Its parts were put together from several clauses."""


class BadAmount(Problem):
    least: int
    most: int | None = None


class UnknownName(Problem):
    typed: str
    nearest: tuple[str, ...]


class UnsureName(Problem):
    """The words taken for a new name may be talk about one."""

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


class MaybeTalk(Problem):
    """Its wording may be an order for now, or a remark."""


class UnsureReading(Problem):
    """Mails worded like it have often meant something else."""


class Guessed(Problem):
    """The grammar had no reading of it, so any other sense that it has comes first."""


class Irreversible(Problem):
    """It cannot be undone, and part of it was inferred."""


class Conditional(Problem):
    pass


class Alternative(Problem):
    """It is what to do if another order of the mail is not possible."""


class Questioning(Problem):
    pass


class UnsureCorrection(Problem):
    """A later part of the mail corrects something, and may mean this order."""


class TakenBack(Problem):
    """A later part of the mail withdraws it. It is never obeyed or offered."""


class OrderInProse(Problem):
    """It stands inside a story or message, which waits until its author answers."""


class MaybeReportPhotos(Problem):
    """Pictures with no command, from a player who has just told his battle."""


class MaybeStory(Problem):
    """Long prose with no keyword."""


class MaybeCancel(Problem):
    """It denies a pending order without giving its number."""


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


class Aside(Problem):
    """It is offered beside what its mail did, and nothing else in that mail depends on it."""


class Appeal(Aside):
    """It asks a person to look into something."""


class OnlySaid(Aside):
    """A message tells another player of an order, and does not give it."""

    seat: str


class FromEarlierMail(Aside):
    """It would send on words of an earlier mail, which their writer must see first."""


class BesideOrders(Problem):
    """Words beside the orders in a reply to a private message, which may be for its author."""


class StoryInReply(MaybeStory):
    """A long reply to somebody's story, which has gone out as a message."""


class UnsureAnswer(Problem):
    """A yes or a no that may not be meant for the question which is open."""


class WhichReading(Problem):
    """A reply that still leaves several readings."""


class Unkeyed(Problem):
    """A master's command in a mail that proves only its sender's address."""


class MaybeSetting(Aside):
    """The master speaks of a setting and an amount, without the command that changes it."""


class Suggested(Problem):
    """It is one of the orders that a mail of ours suggested, and he seems to want it."""


class Dependent(Problem):
    """It is plain, but cannot be obeyed before something else of its mail that is proposed."""


class FitsNow(Aside):
    """An order of his last mail was refused, and this one has made room for it."""


class SettingNeedsValue(Aside):
    pass
