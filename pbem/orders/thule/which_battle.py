"""Reads which of a player's battles some words name: by its rival, its month or its turn."""

from typing import TypedDict

from pbem.games.contract import Seat
from pbem.games.thule.calendar import month_of
from pbem.games.thule.state import Battle
from pbem.games.thule.view import ThuleView
from pbem.orders.reader.frames import Frame


class BattleName(TypedDict):
    rival: Seat | None
    turn: int | None


def battles_of(frame: Frame, seat: Seat) -> list[Battle]:
    """A seat's battles, from the oldest. They are public, so any view has them."""
    view: ThuleView = frame.situation.view
    return [each for each in (*view.adjourned, *view.battles) if seat in each.pair]


def only_pair_of(frame: Frame, seat: Seat) -> list[Seat]:
    """The pair of the one battle that a seat has open, for a ruling that names only him."""
    turn = turn_named(frame, seat)
    own = [b for b in battles_of(frame, seat) if b.turn == turn or not (turn or b.verdict)]
    if len(own) != 1 or not frame.has("nouns"):
        return []
    frame.infer()
    return list(own[0].pair)


def as_typed(frame: Frame, seat: Seat) -> BattleName:
    return BattleName(rival=frame.get("rival", kind="PLAYER"), turn=turn_named(frame, seat))


def turn_named(frame: Frame, seat: Seat) -> int | None:
    """The turn of the battle named. Words for the only battle that he can mean name none."""
    view: ThuleView = frame.situation.view
    kinds = {token.kind for fill in frame.fills("battle") for token in fill.tokens}
    if "TURN" in kinds:
        return int(frame.get("battle"))
    if not kinds or not (own := battles_of(frame, seat)) or not view.turn:
        return None
    if month := frame.get("battle", kind="MONTH"):
        turn = turn_in(view, month)
    elif "LEFT_OVER" in kinds:
        turn = next((b.turn for b in own if b.until or b.turn < view.turn), view.turn - 1)
    else:
        turn = view.turn - ("LAST_MONTH" in kinds)
    return None if [each.turn for each in own] == [turn] == [view.turn] else turn


def turn_in(view: ThuleView, month: int) -> int:
    """The latest turn of that month so far, or else the next."""
    past = (t for t in range(view.turn + 1) if month_of(view.first_month, t).month == month)
    return max(past, default=(month - view.first_month.month + 1) % 12)


def recalls_another(frame: Frame, seat: Seat) -> int | None:
    """The turn of an earlier battle that an order's mail speaks of, outside its slots."""
    view: ThuleView = frame.situation.view
    text, own = frame.text, battles_of(frame, seat)
    if frame.has("battle") or not own or view.turn <= 1:
        return None
    # The older rules keep no record of a battle that was left unplayed.
    if frame.situation.rules.calendar.postponements and own[0].turn == view.turn:
        return None
    present = {each.rival(seat) for each in own if each.turn == view.turn}
    earlier = {each.rival(seat): each.turn for each in own if each.rival(seat) not in present}
    for at in range(text.start, len(text)):
        for token in (each for each in text.tokens[at] if each.kind == "PLAYER" and not each.weak):
            if token.value in earlier:
                return earlier[str(token.value)]
        # With no earlier battle left over, what follows the result is only its report.
        if at >= frame.clause.end and not earlier:
            break
        last = text.starts(at, ("THE_BATTLE",)) and text.starts(at + 1, ("LAST_MONTH",))
        if last or text.starts(at, ("LEFT_OVER",)):
            return view.turn - 1
        dated = text.starts(at - 2, ("THE_BATTLE",)) and text.starts(at - 1, ("OF",))
        for token in (each for each in text.tokens[at] if dated and each.kind == "MONTH"):
            if isinstance(token.value, int) and turn_in(view, token.value) < view.turn:
                return turn_in(view, token.value)
    return None
