"""Builds the commands of `grammar/master.lark`."""

from datetime import timedelta

from pbem.games.contract import Command, Seat
from pbem.orders import master, problems
from pbem.orders.dates import day_of, moments_of, span_of
from pbem.orders.forms import Builder, Doubt, Form, Misfit, always
from pbem.orders.reading import Situation
from pbem.orders.words import fold


class Delegated(Command):
    """Text that is still to be read as a player's. It never leaves the parser."""

    seat: Seat
    text: str


def _pause(form: Form, situation: Situation) -> Command:
    if span := form.part("span"):
        return master.Pause(until=situation.now.astimezone(situation.zone).date() + span_of(span))
    when = form.part("when")
    return master.Pause(until=day_of(when, situation) if when else None)


def _extend(form: Form, situation: Situation) -> Command:
    if form.has("when"):
        return _set_deadline(form, situation)
    if span := form.part("span"):
        return master.Extend(by=span_of(span))
    raise Doubt(problems.MissingAmount(), examples=[master.Extend(by=timedelta(days=1))])


def _set_deadline(form: Form, situation: Situation) -> Command:
    moments = moments_of(form.parts("when")[0], situation)
    deadlines = [master.SetDeadline(when=moment) for moment in moments]
    if len(deadlines) > 1:
        raise Doubt(problems.Ambiguous(), guesses=deadlines)
    return deadlines[0]


def _vague_deadline(_: Form, situation: Situation) -> Command:
    example = master.SetDeadline(
        when=situation.now.replace(minute=0, second=0, microsecond=0) + timedelta(days=3)
    )
    raise Doubt(problems.BadDate(), examples=[example])


def _set_rule(form: Form, _: Situation) -> Command:
    value: bool | int | timedelta | str
    if span := form.part("span"):
        value = span_of(span)
    elif form.has("ON") or form.has("OFF"):
        value = form.has("ON")
    else:
        value = form.get("NUMBER", form.get("CLAUSE"))
    return master.SetRule(name=form.get("PHRASE"), value=value)


def _set_die(form: Form, _: Situation) -> Command:
    number, value = form.all("NUMBER")
    return master.SetDie(number=number, value=value)


def _cancel_for(form: Form, _: Situation) -> Command:
    cancel = master.CancelFor(seat=form.get("PLAYER"), number=form.get("NUMBER"))
    # "Quita 2 a Toros" may take two of something from him.
    if form.has("TO") and not (form.has("ORDER") or form.has("ARTICLE")):
        raise Doubt(problems.UnclearAmount(), guesses=[cancel])
    return cancel


def _request_orders(_: Form, __: Situation) -> Command:
    """He may only be waiting for them, and what he has seen cannot be taken back."""
    raise Doubt(problems.Ambiguous(), guesses=[master.RevealOrders()])


def _invite(form: Form, situation: Situation) -> Command:
    typed: str = form.get("NAME")
    name = next((seat for seat in situation.players if fold(seat) == fold(typed)), typed)
    # A newcomer's article is a part of his name.
    unsure = form.has("ARTICLE") or (name.islower() and not form.has("ADDRESS"))
    if unsure and name not in situation.players:
        raise Misfit
    return master.Invite(name=name, address=form.get("ADDRESS"))


def _substitute(form: Form, _: Situation) -> Command:
    """The newcomer's own name, if given, is passed over: he plays under that of the seat."""
    command = master.Substitute(seat=form.get("victim"), address=form.get("ADDRESS", ""))
    if not command.address:
        raise Doubt(problems.MissingAddress(), stand_ins=[command])
    return command


BUILDERS: dict[str, Builder] = {
    "begin": always(master.Begin),
    "resolve": always(master.Resolve),
    "pause": _pause,
    "resume": always(master.Resume),
    "end": always(master.End),
    "extend": _extend,
    "set_deadline": _set_deadline,
    "vague_deadline": _vague_deadline,
    "set_rule": _set_rule,
    "announce": lambda form, _: master.Announce(text=form.get("TEXT", "")),
    "set_review": lambda form, _: master.SetReview(on=form.has("ON")),
    "publish": always(master.Publish),
    "set_die": _set_die,
    "undo": always(master.Undo),
    "undo_turn": always(master.UndoTurn),
    "reopen_turn": always(master.ReopenTurn),
    "on_behalf": lambda form, _: Delegated(seat=form.get("PLAYER"), text=form.get("TEXT")),
    "cancel_for": _cancel_for,
    "admit_orders": lambda form, _: master.AdmitOrders(seat=form.get("PLAYER")),
    "reveal_orders": always(master.RevealOrders),
    "request_orders": _request_orders,
    "invite": _invite,
    "substitute": _substitute,
    "expel": lambda form, _: master.Expel(seat=form.get("victim")),
    "deputy": lambda form, _: master.Deputy(seat=form.get("PLAYER")),
}
