"""Regata: each boat secretly says how far it will sail, and does if the wind is that strong."""

from collections.abc import Sequence
from datetime import datetime

from pbem.games import contract
from pbem.games.contract import EVERYONE, Event, Game, Order, Refusal, Seat, Stage, Step
from pbem.games.dice import Label
from pbem.games.durations import Duration
from pbem.games.values import Value, replace


class Settings(contract.Settings):
    turn_length: Duration
    last_turn: int


class Rules(contract.Rules):
    settings: Settings
    strongest_wind: int


class Sail(Order, tag="Sail"):
    miles: int


class NoSuchWind(Refusal, tag="NoSuchWind"):
    pass


class Blew(Event, tag="Blew"):
    order: Sail
    wind: int


class Standings(Event, tag="Standings"):
    miles: dict[Seat, int]


class State(Value):
    turn: int
    # None once the race is over.
    deadline: datetime | None
    miles: dict[Seat, int]
    # Each with the revision under which it was given, so that nobody picks a die that he has seen.
    orders: dict[Seat, tuple[Sail, int]]


class View(Value):
    miles: dict[Seat, int]
    plan: Sequence[Order]


Context = contract.Context[Rules]


def deadline(context: Context) -> datetime:
    return context.now + context.rules.settings.turn_length


def start(seats: Sequence[Seat], context: Context) -> Step[State]:
    return Step(State(turn=1, deadline=deadline(context), miles=dict.fromkeys(seats, 0), orders={}))


def stage(state: State) -> Stage:
    racing = state.deadline is not None
    return Stage(
        turn=state.turn,
        phase="orders" if racing else "over",
        deadline=state.deadline,
        playing=tuple(state.miles),
        awaited=tuple(seat for seat in state.miles if racing and seat not in state.orders),
        sealed=racing,
        quorum=tuple(state.miles),
        over=not racing,
    )


def plan(state: State, seat: Seat | None) -> Sequence[Order]:
    return state.orders[seat][:1] if seat in state.orders else ()


def give(state: State, seat: Seat, order: Sail, context: Context) -> Step[State] | Refusal:
    if not 1 <= order.miles <= context.rules.strongest_wind:
        return NoSuchWind(instead=(Sail(miles=1),))
    return Step(replace(state, orders=state.orders | {seat: (order, context.revision)}))


def withdraw(state: State, seat: Seat, index: int, context: Context) -> Step[State]:
    return Step(replace(state, orders={s: each for s, each in state.orders.items() if s != seat}))


def close(state: State, forced: bool, context: Context) -> Step[State]:
    miles, events = dict(state.miles), list[Event]()
    for seat, (order, revision) in state.orders.items():
        label = Label(state.turn, seat, "wind", revision=revision)
        wind = context.dice.roll(label, context.rules.strongest_wind)
        miles[seat] += order.miles if wind >= order.miles else 0
        events.append(Blew(to=(seat,), order=order, wind=wind))
    after = State(turn=state.turn + 1, deadline=deadline(context), miles=miles, orders={})
    if state.turn >= context.rules.settings.last_turn:
        after = replace(after, turn=state.turn, deadline=None)
    return Step(after, [*events, Standings(to=EVERYONE, miles=miles)], report=state.turn)


def leave(state: State, seat: Seat, context: Context) -> Step[State]:
    miles = {each: sailed for each, sailed in state.miles.items() if each != seat}
    return Step(replace(withdraw(state, seat, 0, context).state, miles=miles))


GAME: Game[Rules, State, View] = Game(
    rules=Rules,
    state=State,
    orders=Sail,
    events=Blew | Standings,
    start=start,
    stage=stage,
    view=lambda state, seat, rules: View(miles=state.miles, plan=plan(state, seat)),
    summary=lambda view: {"players": {seat: {"miles": n} for seat, n in view.miles.items()}},
    give=give,
    plan=plan,
    withdraw=withdraw,
    close=close,
    reschedule=lambda state, when, context: Step(replace(state, deadline=when)),
    reopen=lambda first, last, context: Step(replace(last, deadline=deadline(context))),
    join=lambda state, seat, context: Step(replace(state, miles=state.miles | {seat: 0})),
    leave=leave,
    finish=lambda state, context: Step(replace(state, deadline=None, orders={})),
)
