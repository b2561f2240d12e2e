"""The moves that change a match's state: what the journal records and verification replays."""

from datetime import datetime
from typing import Annotated, Any, assert_never

from pydantic import BeforeValidator, JsonValue, SerializeAsAny, TypeAdapter, ValidationInfo

from pbem.games.contract import AnyGame, Context, Order, Override, Refusal, Seat, Step
from pbem.games.values import BY_KIND, Named, revive


def _of_the_game(data: object, info: ValidationInfo) -> object:
    """Rebuild a stored order or override. The game being read says which class its tag means."""
    game = info.context
    if game is None:
        return data
    return revive(game.orders if info.field_name == "order" else game.overrides, data)


class Start(Named, tag="Start"):
    seats: tuple[Seat, ...]


class Give(Named, tag="Give"):
    seat: Seat
    order: Annotated[SerializeAsAny[Order], BeforeValidator(_of_the_game)]


class Withdraw(Named, tag="Withdraw"):
    seat: Seat
    index: int


class CreditStory(Named, tag="CreditStory"):
    seat: Seat


class Settle(Named, tag="Settle"):
    pass


class Wake(Named, tag="Wake"):
    pass


class Close(Named, tag="Close"):
    forced: bool


class Reschedule(Named, tag="Reschedule"):
    deadline: datetime
    after_pause: bool = False


class Join(Named, tag="Join"):
    seat: Seat


class Leave(Named, tag="Leave"):
    seat: Seat


class SetBot(Named, tag="SetBot"):
    seat: Seat
    on: bool


class Finish(Named, tag="Finish"):
    pass


class Overrule(Named, tag="Overrule"):
    override: Annotated[SerializeAsAny[Override], BeforeValidator(_of_the_game)]


class Restore(Named, tag="Restore"):
    """Put a snapshot in the state's place."""

    state: JsonValue


class Reopen(Named, tag="Reopen"):
    """Let players order again in the current phase. `opening` is the state as that phase began."""

    opening: JsonValue


Move = (
    Start
    | Give
    | Withdraw
    | CreditStory
    | Settle
    | Wake
    | Close
    | Reschedule
    | Join
    | Leave
    | SetBot
    | Finish
    | Overrule
    | Restore
    | Reopen
)
_MOVES: TypeAdapter[Move] = TypeAdapter(Annotated[Move, BY_KIND])


def revive_move(game: AnyGame, data: object) -> Move:
    return _MOVES.validate_python(data, context=game)


def play(game: AnyGame, state: Any, move: Move, context: Context[Any]) -> Step[Any] | Refusal:
    match move:
        case Start(seats=seats):
            return game.start(seats, context)
        case Give(seat=seat, order=order):
            return game.give(state, seat, order, context)
        case Withdraw(seat=seat, index=index):
            return game.withdraw(state, seat, index, context)
        case CreditStory(seat=seat):
            return game.credit_story(state, seat, context)
        case Settle() | Wake():
            return (game.wake if isinstance(move, Wake) else game.settle)(state, context)
        case Close(forced=forced):
            return game.close(state, forced, context)
        case Reschedule(deadline=deadline, after_pause=after_pause):
            rule = game.resume if after_pause and game.resume else game.reschedule
            return rule(state, deadline, context)
        case Join() | Leave() | SetBot():
            return _change_seat(game, state, move, context)
        case Finish():
            return game.finish(state, context)
        case Overrule(override=override):
            return _checked(game, game.override(state, override, context), context)
        case Restore(state=snapshot):
            return _checked(game, Step(game.state.model_validate(snapshot)), context)
        case Reopen(opening=opening):
            return game.reopen(game.state.model_validate(opening), state, context)
    assert_never(move)


def _change_seat(
    game: AnyGame, state: Any, move: Join | Leave | SetBot, context: Context[Any]
) -> Step[Any] | Refusal:
    if isinstance(move, SetBot):
        return game.set_bot(state, move.seat, move.on, context) if game.set_bot else Step(state)
    return (game.join if isinstance(move, Join) else game.leave)(state, move.seat, context)


def _checked(
    game: AnyGame, outcome: Step[Any] | Refusal, context: Context[Any]
) -> Step[Any] | Refusal:
    if isinstance(outcome, Refusal):
        return outcome
    return game.broken(outcome.state, context.rules) or outcome
