"""A roll against an attribute."""

from pbem.games.values import Value, replace

D6 = 6


class Throw(Value):
    needs: int
    # What adds to the die.
    numbers: int = 0
    bought: int = 0
    artefact: int = 0
    natives: int = 0
    # Each takes 1 from it.
    defences: int = 0
    # The best one counts. With none, the throw fails.
    dice: tuple[int, ...] = ()

    def showing(self, *dice: int) -> "Throw":
        return replace(self, dice=dice)

    @property
    def die(self) -> int:
        return max(self.dice, default=0)

    @property
    def total(self) -> int:
        return self.die + self.numbers + self.bought + self.artefact + self.natives - self.defences

    @property
    def success(self) -> bool:
        return self.die > 1 and self.total >= self.needs

    @property
    def margin(self) -> int:
        return self.total - self.needs if self.success else 0
