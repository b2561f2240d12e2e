"""Builds the commands of `master.toml`."""

from datetime import timedelta

from pbem.games.contract import Command
from pbem.orders import master, problems
from pbem.orders.builders.common import player
from pbem.orders.builders.dates import day_of, has_day, moments_of, span_of, today
from pbem.orders.reader.frames import Builder, Frame, Misfit, Unclear, always
from pbem.orders.reader.spelling import Mood
from pbem.orders.reading import BLANK
from pbem.orders.words import fold


def _with_object(command: type[Command]) -> Builder:
    """The builder of a command whose everyday verbs mean it only when they say of what."""

    def build(frame: Frame) -> Command:
        if not (frame.has("verbs") or frame.has("nouns") or frame.has("what")):
            raise Misfit
        head = frame.clause.head
        loose = head and head.role == "weak" and head.tokens[0].mood is Mood.INFINITIVE
        if loose and not frame.is_a_line:
            frame.infer()
        return command()

    return build


def _pause(frame: Frame) -> Command:
    _with_object(master.Pause)(frame)
    if frame.has("span"):
        return master.Pause(until=today(frame) + span_of(frame))
    return master.Pause(until=day_of(frame) if has_day(frame) else None)


def _extend(frame: Frame) -> Command:
    # "Make the turns four days long" is about a setting.
    settings = any(not {"SETTING", "SETTING_WITH_AMOUNT"}.isdisjoint(e) for e in frame.text.kinds)
    if settings and not (frame.has("verbs") or frame.is_formal):
        raise Misfit
    if has_day(frame):
        return _set_deadline(frame)
    if not frame.has("span"):
        raise Unclear(problems.MissingAmount())
    return master.Extend(by=span_of(frame))


def _set_deadline(frame: Frame) -> Command:
    if frame.clause.missing:
        raise Unclear(problems.BadDate())
    deadlines = [master.SetDeadline(when=moment) for moment in moments_of(frame)]
    if deadlines[1:]:
        raise Unclear(problems.Ambiguous(), deadlines)
    return deadlines[0]


def _set_rule(frame: Frame) -> Command:
    if not frame.has("setting") or (frame.clause.head and frame.clause.head.tokens[0].meant):
        raise Misfit
    name, last = frame.get("setting", kind="PHRASE"), frame.fills("setting")[0].tokens[-1]
    if name in frame.situation.players:
        raise Misfit
    value: bool | int | timedelta | str = frame.get("setting")
    if last.kind == "UNIT":
        value = span_of(frame, "setting")
    elif last.value is None:
        value = last.kind in ("ON", "YES")
    return master.SetRule(name=frame.situation.terms.original(name), value=value)


def _announce(frame: Frame) -> Command:
    if not frame.has("text") and (frame.clause.free or frame.clause.end < len(frame.text)):
        raise Misfit
    return master.Announce(text=frame.get("text", ""))


def _set_review(frame: Frame) -> Command:
    if not (frame.has("on") or frame.has("off") or frame.has("verbs")):
        raise Unclear(problems.Incomplete(), [master.SetReview(on=on) for on in (True, False)])
    return master.SetReview(on=not frame.has("off"))


def _set_die(frame: Frame) -> Command:
    if not frame.has("die"):
        raise Misfit
    return frame.make(master.SetDie, number=frame.get("die"), value=frame.get("value", BLANK))


def _request_orders(frame: Frame) -> Command:
    """He may only be waiting for them, and what he has seen cannot be taken back."""
    frame.infer()
    frame.doubt(problems.Irreversible())
    return master.RevealOrders()


def _cancel_for(frame: Frame) -> Command:
    # A bare number may count something that is taken from him.
    counts = frame.has("THING") or frame.clause.free or frame.has("DEDUCT")
    if counts and [t.kind for fill in frame.fills("number") for t in fill.tokens] == ["NUMBER"]:
        raise Misfit
    return frame.make(master.CancelFor, seat=player(frame, "seat"), number=frame.get("number"))


def _admit_orders(frame: Frame) -> Command:
    if not frame.has("what") and (
        frame.mentions("STORY") or not (frame.has("verbs") or frame.clause.has_pronoun)
    ):
        raise Misfit
    return frame.make(master.AdmitOrders, seat=player(frame, "seat"))


def _invite(frame: Frame) -> Command:
    typed, address = (
        frame.get("name", kind="PLAYER") or frame.new_name("name"),
        frame.get("address"),
    )
    seat = next((each for each in frame.situation.players if fold(each) == fold(typed or "")), None)
    if not (typed or address):
        raise Unclear(problems.Incomplete())
    if typed and typed.islower() and not (seat or address):
        raise Misfit
    if typed and typed.islower() and " " in typed and not frame.is_quoted("name"):
        frame.doubt(problems.UnsureName(typed=typed))
    return frame.make(master.Invite, name=seat or typed or BLANK, address=address)


def _add_bot(frame: Frame) -> list[Command]:
    name = frame.get("name", kind="PLAYER") or frame.new_name("name")
    if not name or not (frame.get("verbs") == "several" or frame.all("name", "NAME")[1:]):
        return [frame.make(master.AddBot, name=name or BLANK)]
    text, (fill, *_) = frame.text, frame.fills("name")
    start = next(token.start for token in fill.tokens if token.kind in ("NAME", "PLAYER"))
    cuts = [at for at in range(start, fill.end) if text.starts(at, ("AND", "COMMA"))]
    spans = zip([start, *(at + 1 for at in cuts)], [*cuts, fill.end], strict=True)
    return [master.AddBot(name=text.typed(first, end)) for first, end in spans if first < end]


def _substitute(frame: Frame) -> Command:
    """The newcomer's own name, if given, is passed over: he plays under that of the seat."""
    seat, address = player(frame, "seat"), frame.get("address", kind="ADDRESS")
    if seat is not BLANK and not address:
        form = master.Substitute(seat=seat, address=BLANK)
        raise Unclear(problems.MissingAddress(), form=form)
    return frame.make(master.Substitute, seat=seat, address=address or BLANK)


def _expel(frame: Frame) -> Command:
    seat = player(frame, "seat")
    if not frame.has("verbs") and not frame.has("of"):
        if seat is BLANK or frame.has("LATE") or frame.has("THING") or frame.clause.unexplained:
            raise Misfit
        frame.infer()
    return frame.make(master.Expel, seat=seat)


def _deputy(frame: Frame) -> Command:
    seat = frame.get("seat") if frame.has("seat") else player(frame, "seat")
    return frame.make(master.Deputy, seat=seat)


BUILDERS: dict[str, Builder] = {
    "begin": always(master.Begin),
    "resolve": _with_object(master.Resolve),
    "pause": _pause,
    "resume": _with_object(master.Resume),
    "end": _with_object(master.End),
    "extend": _extend,
    "set_deadline": _set_deadline,
    "set_rule": _set_rule,
    "announce": _announce,
    "set_review": _set_review,
    "publish": always(master.Publish),
    "set_die": _set_die,
    "undo": always(master.Undo),
    "undo_turn": always(master.UndoTurn),
    "reopen_turn": always(master.ReopenTurn),
    "on_behalf": lambda _: (),
    "cancel_for": _cancel_for,
    "admit_orders": _admit_orders,
    "reveal_orders": always(master.RevealOrders),
    "request_orders": _request_orders,
    "invite": _invite,
    "add_bot": _add_bot,
    "hand_to_bot": lambda frame: frame.make(master.HandToBot, seat=player(frame, "seat")),
    "substitute": _substitute,
    "expel": _expel,
    "deputy": _deputy,
}
