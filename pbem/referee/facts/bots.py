"""What the referee says about the seats that the server plays."""

from pbem.games.contract import Refusal, Seat


class SeatIsBot(Refusal, tag="SeatIsBot"):
    seat: Seat


class GameHasNoBots(Refusal, tag="GameHasNoBots"):
    pass


class TooManyBots(Refusal, tag="TooManyBots"):
    limit: int
