"""What the referee says of a request for a match, and of a person's matches.

Each can be a mail of its own, or a part of a receipt.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pbem.games.contract import Refusal, Seat
from pbem.referee.stored.match_request import MatchRequest
from pbem.reports.page import Page

OpeningFault = Literal[
    "closed",
    "game",
    "name_form",
    "name_taken",
    "player_form",
    "player_taken",
    "address_shared",
    "address_unfit",
    "table",
    "matches",
    "invitations",
    "busy",
    "running",
]
RequestState = Literal["opened", "with_host", "with_master", "to_confirm", "declined", "dropped"]


class CannotOpen(Refusal, tag="CannotOpen"):
    why: OpeningFault
    # The name, address or limit at fault.
    value: str = ""
    games: tuple[str, ...] = ()


@dataclass(frozen=True)
class RequestFaulty:
    refusal: CannotOpen
    # The request as he can send it back, if correcting it can help.
    lines: Sequence[str]


@dataclass(frozen=True)
class RequestToConfirm:
    request: MatchRequest
    lines: Sequence[str]


@dataclass(frozen=True)
class RematchProposed:
    request: MatchRequest
    by: Seat


@dataclass(frozen=True)
class RequestForHost:
    request: MatchRequest
    # He has no seat in any match.
    stranger: bool
    # His last answer was no plain yes or no, or came from another address.
    again: bool = False


@dataclass(frozen=True)
class RequestStatus:
    """Where a request now stands, for its writer."""

    name: str
    state: RequestState


@dataclass(frozen=True)
class HostAnswered:
    """What came of the host's answer."""

    request: MatchRequest
    state: RequestState | Literal["faulty"]


@dataclass(frozen=True)
class NothingToSettle:
    """A yes or a no came for a mail that asks nothing, or no longer does."""


@dataclass(frozen=True)
class ListedMatch:
    # What this person may see of it.
    page: Page
    is_master: bool


@dataclass(frozen=True)
class MatchList:
    matches: Sequence[ListedMatch]
    # How many more have ended.
    left_out: int
