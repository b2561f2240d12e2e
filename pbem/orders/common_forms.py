"""Builds the commands of `grammar/common.lark`."""

from pbem.games.contract import MASTER, Command, Seat
from pbem.orders import commands, problems
from pbem.orders.dates import day_of, span_of
from pbem.orders.forms import Builder, Doubt, Form, Misfit, always
from pbem.orders.reading import Situation

_LONGEST_RANGE = 30


def proper_name(form: Form, command: Command) -> Command:
    """A command that names something, if the name was marked as one and is not just more talk."""
    heads = next(form.edges()).start == 0 and len(form.children) == 2
    if heads or form.has("COLON") or form.has("CALLED") or not form.get("NAME", "").islower():
        return command
    raise Doubt(problems.NotUnderstood(), guesses=[command])


def another_player(situation: Situation) -> Seat:
    """Someone to name in an example."""
    return next((seat for seat in situation.players if seat != situation.writer), situation.writer)


def _cancel(form: Form, _: Situation) -> list[Command]:
    # "Borra 2 órdenes" says how many, and not which.
    if [edge.type for edge in form.edges()][-2:] == ["NUMBER", "ORDER"]:
        raise Doubt(problems.WhichOrder(), examples=[commands.Cancel(number=1)])
    numbers = form.all("NUMBER") + form.all("ORDINAL")
    return [commands.Cancel(number=number) for number in numbers]


def _cancel_range(form: Form, _: Situation) -> list[Command]:
    first, last = form.all("NUMBER")
    if not 0 < last - first < _LONGEST_RANGE:
        raise Misfit
    return [commands.Cancel(number=number) for number in range(first, last + 1)]


def _as_before(_form: Form, _: Situation) -> Command:
    raise Doubt(problems.NotRepeated())


def _story(form: Form, _: Situation) -> Command:
    return commands.Story(title=form.get("TEXT", ""))


def _message(form: Form, situation: Situation) -> list[Command]:
    anonymous, text = form.has("ANONYMOUS"), form.get("TEXT", "")
    messages: list[Command] = [
        commands.Message(to=_recipient(each), anonymous=anonymous, text=text)
        for each in form.parts("recipient")
    ]
    if not messages:
        to = None if form.has("PUBLIC") else another_player(situation)
        messages = [commands.Message(to=to, anonymous=anonymous, text=text)]
    # With nothing to mark where the text starts, it may hold more of the heading.
    unmarked = text and not (form.has("COLON") or (form.has("opening") and ":" not in text))
    if unmarked and not form.has("recipient"):
        raise Misfit
    # A private text is never offered for sending to someone whom its writer did not name.
    if not (form.has("recipient") or form.has("PUBLIC")):
        raise Doubt(problems.UnclearMessage(), stand_ins=messages)
    if unmarked:
        raise Doubt(problems.UnclearMessage(), examples=messages)
    return messages


def _recipient(form: Form) -> Seat | None:
    seat: Seat | None = MASTER if form.has("MASTER") else form.get("PLAYER")
    return seat


def _unclear_message(form: Form, situation: Situation) -> Command:
    message = commands.Message(to=another_player(situation), text=form.get("TEXT", ""))
    raise Doubt(problems.UnclearMessage(), stand_ins=[message])


def _addressed(form: Form, situation: Situation) -> Command:
    raise Doubt(problems.UnclearMessage(), guesses=_message(form, situation))


def _absent(form: Form, situation: Situation) -> Command:
    today = situation.now.astimezone(situation.zone).date()
    if when := form.part("when"):
        return commands.Absent(until=day_of(when, situation))
    if span := form.part("span"):
        return commands.Absent(until=today + span_of(span))
    raise Doubt(problems.Incomplete(), examples=[commands.Absent(until=today)])


BUILDERS: dict[str, Builder] = {
    "help": lambda form, _: commands.Help(topic=form.get("PHRASE", "")),
    "show_rules": lambda form, _: commands.ShowRules(topic=form.get("PHRASE", "")),
    "show_status": always(commands.ShowStatus),
    "show_orders": always(commands.ShowOrders),
    "show_map": always(commands.ShowMap),
    "show_report": lambda form, _: commands.ShowReport(turn=form.get("NUMBER")),
    "ready": always(commands.Ready),
    "wait": always(commands.Wait),
    "cancel": _cancel,
    "cancel_range": _cancel_range,
    "as_before": _as_before,
    "cancel_all": always(commands.CancelAll),
    "yes": always(commands.Yes),
    "no": always(commands.No),
    "confirm": always(commands.Confirm),
    "story": _story,
    "message": _message,
    "unclear_message": _unclear_message,
    "addressed": _addressed,
    "join": lambda form, _: proper_name(form, commands.AskToJoin(name=form.get("NAME", ""))),
    "resign": always(commands.Resign),
    "absent": _absent,
    "back": lambda form, _: commands.Absent(until=None),
    "new_address": lambda form, _: commands.NewAddress(address=form.get("ADDRESS")),
    "mail_mode": lambda form, _: commands.SetMailMode(mode=form.get("MAIL_MODE")),
    "new_key": always(commands.NewKey),
}
