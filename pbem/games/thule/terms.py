"""The closed sets of things that the rulebook names."""

from enum import StrEnum

# A hex is known by its column's letter and its number from the top: "D7".
Hex = str


class Terrain(StrEnum):
    PLAIN = "plain"
    FOREST = "forest"
    HILL = "hill"
    MOUNTAIN = "mountain"
    SWAMP = "swamp"


class Building(StrEnum):
    MINE = "mine"
    CASTLE = "castle"
    CITY = "city"


class Card(StrEnum):
    """One of the eight events of the events phase, in the rulebook's order."""

    FOOLS_GOLD = "fools_gold"
    PROSPERITY = "prosperity"
    DISASTER = "disaster"
    ALL_OR_NOTHING = "all_or_nothing"
    SCOUTS = "scouts"
    DIPLOMACY = "diplomacy"
    LAND_GRAB = "land_grab"
    ELITE_ARMY = "elite_army"

    @property
    def number(self) -> int:
        return list(Card).index(self) + 1

    @property
    def targets(self) -> bool:
        """Whether the card is played on another player."""
        return self in (Card.FOOLS_GOLD, Card.DISASTER, Card.DIPLOMACY)


class BattleOutcome(StrEnum):
    """How a battle went for one side."""

    WIN = "win"
    DRAW = "draw"
    LOSS = "loss"


class Grade(StrEnum):
    """The size of a victory, from the least."""

    MARGINAL = "marginal"
    DECISIVE = "decisive"
    MASSACRE = "massacre"

    @property
    def rank(self) -> int:
        return list(Grade).index(self)


class Resource(StrEnum):
    CROWNS = "crowns"
    POINTS = "points"


class FinaleEnding(StrEnum):
    """How the final battle can end."""

    LARGEST = "largest"
    ALLIES = "allies"
    SURVIVOR = "survivor"


class Awaiting(StrEnum):
    """The steps of a campaign, in order, each named after what it waits for."""

    ARMIES = "stories"
    OPENING_BATTLE = "battles"
    TERRITORY = "territory"
    EVENTS = "events"
    CHALLENGES = "challenges"
    CROWNS = "crowns"
    RESULTS = "results"
    DISPUTES = "disputes"
    PURCHASES = "purchases"
    # For the next turn's month, whose start is also when its stories are due.
    MONTH = "month"
    SUMMARIES = "summaries"
    FINAL_BATTLE = "final_battle"
    OVER = "over"


BEFORE_BATTLES = (Awaiting.ARMIES, Awaiting.EVENTS, Awaiting.CHALLENGES)
FIGHTING = (Awaiting.OPENING_BATTLE, Awaiting.CROWNS, Awaiting.RESULTS, Awaiting.DISPUTES)
FINALE = (Awaiting.SUMMARIES, Awaiting.FINAL_BATTLE)
