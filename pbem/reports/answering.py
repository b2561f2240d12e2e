"""What a game is given to answer a question with, and where its answers are found."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Generic, TypeVar

from pbem.games.contract import Event, Order, Refusal
from pbem.orders.questions.finding import Question

V = TypeVar("V")
R = TypeVar("R")


@dataclass(frozen=True)
class Inquiry(Generic[V, R]):
    """A question and one seat's view. It has no state, so no answer can show a secret."""

    question: Question
    view: V
    rules: R
    # What a receipt would say against an order from that seat.
    refusal_of: Callable[[Order], Refusal | None]
    # What that seat was told in this turn and the last one, the oldest first.
    recent_news: Callable[[], Sequence[Event]]


@dataclass(frozen=True)
class WhatHappened:
    """The recent events that a question asks about, told again."""

    events: Sequence[Event]
    # The game's `faq` messages with the rules behind them.
    reasons: Sequence[str]


@dataclass(frozen=True)
class GameSection:
    """An answer that is a macro of the game's layouts, which only shows a part of the view."""

    name: str


# Gives the facts that answer a question on one topic.
Answerer = Callable[[Inquiry[Any, Any]], Sequence[object]]


def sections(*names: str) -> Answerer:
    return lambda inquiry: [GameSection(name) for name in names]


@cache
def answerers_of(game: str) -> Mapping[str, Answerer]:
    """A game's answers by topic: `pbem.reports.GAME.answers.ANSWERS`, if it has any."""
    module = f"pbem.reports.{game}.answers"
    found = find_spec(f"pbem.reports.{game}") and find_spec(module)
    return import_module(module).ANSWERS if found else {}
