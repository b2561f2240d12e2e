"""The commands that are for the server, and not for one match."""

from pbem.games.contract import Command, Query
from pbem.games.values import Value


class Guest(Value):
    """A player for a new match. With no address, he is the one who asks for it."""

    name: str
    address: str


class OpenMatch(Command, tag="OpenMatch"):
    # Either is empty if he did not say.
    game: str
    name: str
    players: tuple[Guest, ...] = ()


class ListMatches(Query, tag="ListMatches"):
    pass


class Rematch(Command, tag="Rematch"):
    pass


ClubCommand = OpenMatch | ListMatches | Rematch
