"""Builds the commands that put a battle off or take its result back."""

from datetime import date, timedelta

from pbem.games.contract import MASTER, Command, Seat
from pbem.games.thule import orders
from pbem.orders import problems
from pbem.orders.builders.common import player
from pbem.orders.builders.dates import day_of, has_day, span_of
from pbem.orders.reader.frames import Builder, Frame, Misfit, Unclear
from pbem.orders.reading import BLANK
from pbem.orders.thule.which_battle import as_typed, battles_of

_OUTCOMES = ("WON", "LOST", "DRAWN", "GRADE")


def _until(frame: Frame, seat: Seat) -> date | None:
    """The day named, or one that is some time after the battle's present deadline."""
    if has_day(frame):
        return day_of(frame)
    if not frame.has("span"):
        return None
    view, own = frame.situation.view, [b for b in battles_of(frame, seat) if not b.verdict]
    if len(own) != 1 or not view.limits:
        raise Unclear(problems.BadDate())
    frame.infer()
    due = own[0].due(view.wait, view.limits) - timedelta.resolution
    return due.astimezone(frame.situation.zone).date() + span_of(frame)


def _names_a_battle(frame: Frame) -> bool:
    return any(map(frame.has, ("verbs", "nouns", "what", "battle")))


def _postpone(frame: Frame) -> Command:
    dated = frame.has("vague") or frame.has("span") or has_day(frame)
    sure = frame.has("PUTTING_OFF") or not frame.has("weak")
    if not _names_a_battle(frame):
        if not sure or frame.clause.free or frame.clause.unexplained:
            raise Misfit
        if not dated:
            frame.doubt(problems.MaybeTalk())
    elif not (sure or dated):
        raise Misfit
    seat = frame.situation.writer
    named = as_typed(frame, seat)
    # "La batalla de Caos" may be said by Caos himself.
    if named["rival"] == seat and not frame.has("AGAINST"):
        named["rival"] = None
    return orders.PostponeBattle(until=_until(frame, seat), **named)


def _own_postponement(frame: Frame) -> Command:
    """From the master, these words are about the whole match, or about some player's battle."""
    if frame.situation.writer == MASTER:
        raise Misfit
    return _postpone(frame)


def _check_not_on_behalf(frame: Frame) -> None:
    """In "for Caos: postpone the battle", the master writes as Caos and does not rule."""
    if any(frame.text.starts(fill.start - 1, ("ON_BEHALF",)) for fill in frame.fills("seat")):
        raise Misfit


def _postpone_for(frame: Frame) -> Command:
    _check_not_on_behalf(frame)
    if frame.situation.writer != MASTER and not frame.has("seat"):
        return _postpone(frame)
    presides = frame.situation.writer == MASTER or frame.situation.is_deputy
    if not (presides and (_names_a_battle(frame) or frame.has("rival"))):
        raise Misfit
    seat = player(frame, "seat")
    until = None if seat is BLANK and frame.has("span") else _until(frame, seat)
    return frame.make(orders.PostponeFor, seat=seat, until=until, **as_typed(frame, seat))


def _withdraw(frame: Frame) -> Command:
    recalled = frame.clause.has_pronoun and frame.mentions("RESULT")
    if frame.situation.writer == MASTER or not (_names_a_battle(frame) or recalled):
        raise Misfit
    return orders.WithdrawResult(**as_typed(frame, frame.situation.writer))


def _dispute(frame: Frame) -> Command:
    if frame.has("weak"):
        # A bare denial is a dispute only if a result awaits his word, and he gives none of his own.
        own, text = frame.situation.view.own, frame.text
        corrects = any(text.starts(at, _OUTCOMES) for at in range(len(text)))
        if corrects or not (own and any(each.dispute for each in own.open_battles)):
            raise Misfit
        frame.doubt(problems.MaybeTalk())
    return orders.DisputeResult(**as_typed(frame, frame.situation.writer))


def _annul(frame: Frame) -> Command:
    _check_not_on_behalf(frame)
    if not (frame.has("verbs") or frame.mentions("RESULT")):
        raise Misfit
    if frame.situation.writer != MASTER and not frame.has("seat"):
        return _withdraw(frame)
    seat = player(frame, "seat")
    return frame.make(orders.AnnulResult, seat=seat, **as_typed(frame, seat))


BUILDERS: dict[str, Builder] = {
    "withdraw_result": _withdraw,
    "dispute_result": _dispute,
    "postpone": _own_postponement,
    "postpone_for": _postpone_for,
    "annul_result": _annul,
}
