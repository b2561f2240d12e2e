"""What has happened to the reader, in the sentences with which a mail opens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from pbem.games.contract import Event, Seat
from pbem.games.thule import events
from pbem.games.thule.orders import ClaimHex, ConquerHex
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.state import Battle, CrownSource, VerdictBasis
from pbem.games.thule.terms import Card, Hex
from pbem.games.thule.view import OwnEmpire, ThuleView
from pbem.reports.thule.battles import side_of

ThuleHeadlineKind = Literal[
    "landed", "founded", "fooled", "barred", "struck", "spared", "facing", "rival_crowns", "income",
    "no_turn", "rested", "disputed", "postponed", "unplayed", "result", "gamble_won", "gamble_lost",
    "gained", "lost", "unchanged", "leading", "level", "behind", "behind_several",
]  # fmt: skip


@dataclass(frozen=True)
class ThuleHeadline:
    kind: ThuleHeadlineKind
    # The other player in it.
    seat: Seat = ""
    hexes: Sequence[Hex] = ()
    # Of crowns or of hexes.
    amount: int = 0
    # How his battle went, as "win_decisive", "loss_forfeit", "win" or "draw".
    result: str = ""
    # The other players with the most hexes.
    level: Sequence[Seat] = ()
    # The points of his army, and of his rival's.
    armies: tuple[int, int] = (0, 0)


def headlines_of(
    happened: Sequence[Event], view: ThuleView, rules: ThuleRules
) -> list[ThuleHeadline]:
    """Sum up a mail that is not a monthly report."""
    own, seat = view.own, view.seat
    if not (own and seat):
        return []
    me, kinds = view.players[seat], {type(each) for each in happened}
    lines: list[ThuleHeadline] = []
    if events.CapitalsDrawn in kinds and me.capital:
        lines.append(ThuleHeadline("landed", hexes=[me.capital]))
    if events.TerritoryOpened in kinds and own.battle:
        lines += _battle(own.battle, seat)
    if events.EmpiresFounded in kinds:
        lines.append(ThuleHeadline("founded", hexes=me.hexes))
    for each in happened:
        if isinstance(each, events.PurchasesMade):
            lines += [*borders(each, seat), *_place(each, seat)]
    if events.BattleSheet in kinds and own.battle:
        lines.append(_facing(own.battle, seat, view, rules))
    if kinds & {events.YourPick, events.BattleSheet}:
        # These may have waited, and then the mail tells them only at its foot.
        lines += [*_blows(view, own), *_income(view, own)]
    return lines


def month_of(accounts: events.Accounts) -> list[ThuleHeadline]:
    """Sum up a player's month for his report."""
    if not accounts.had_turn:
        return [ThuleHeadline("no_turn")]
    return (
        list(_battle(accounts.battle, accounts.seat))
        if accounts.battle
        else [ThuleHeadline("rested")]
    )


def borders(made: events.PurchasesMade, seat: Seat) -> list[ThuleHeadline]:
    """Say which hexes a player has won, and who has taken which of his."""
    won: list[Hex] = []
    lost: dict[Seat, list[Hex]] = {}
    for each in made.bought:
        if isinstance(each.purchase, ClaimHex | ConquerHex):
            if each.seat == seat:
                won += each.purchase.hexes
            elif each.taken_from == seat:
                lost.setdefault(each.seat, []).extend(each.purchase.hexes)
    lines = [ThuleHeadline("gained", hexes=won)] if won else []
    lines += (ThuleHeadline("lost", victor, hexes) for victor, hexes in lost.items())
    return lines or [ThuleHeadline("unchanged")]


def _place(made: events.PurchasesMade, seat: Seat) -> Iterator[ThuleHeadline]:
    sizes = {each.seat: each.hexes for each in made.standings}
    if (mine := sizes.pop(seat, None)) is not None and sizes:
        rival = max(sizes, key=sizes.__getitem__)
        gap = mine - sizes[rival]
        kind: ThuleHeadlineKind = "leading" if gap > 0 else "behind" if gap else "level"
        level = [other for other, size in sizes.items() if size == sizes[rival]]
        kind = "behind_several" if gap < 0 and level[1:] else kind
        yield ThuleHeadline(kind, rival, amount=abs(gap), level=level)


def _battle(battle: Battle, seat: Seat) -> Iterator[ThuleHeadline]:
    rival, verdict = battle.rival(seat), battle.verdict
    if verdict is None:
        yield ThuleHeadline("disputed" if battle.disputed else "postponed", rival)
    elif battle.basis is VerdictBasis.UNPLAYED:
        yield ThuleHeadline("unplayed", rival)
    else:
        how = "forfeit" if battle.basis is VerdictBasis.FORFEIT else verdict.grade
        yield ThuleHeadline(
            "result", rival, result="_".join(filter(None, (verdict.outcome(seat), how)))
        )
        if Card.ALL_OR_NOTHING in battle.sides[seat].cards:
            yield ThuleHeadline("gamble_won" if verdict.winner == seat else "gamble_lost")


def _facing(battle: Battle, seat: Seat, view: ThuleView, rules: ThuleRules) -> ThuleHeadline:
    rival = battle.rival(seat)
    mine, his = (side_of(battle, each, view, rules) for each in (seat, rival))
    armies = mine.points, his.points
    if his.may_grow:
        return ThuleHeadline(
            "rival_crowns", rival, amount=view.players[rival].crowns, armies=armies
        )
    return ThuleHeadline("facing", rival, armies=armies)


def _blows(view: ThuleView, own: OwnEmpire) -> Iterator[ThuleHeadline]:
    """Yield the events that others have played on the reader this turn."""
    for player in view.players.values():
        match player.pick.card if player.pick and player.pick.target == view.seat else None:
            case Card.FOOLS_GOLD:
                yield ThuleHeadline("fooled", player.seat)
            case Card.DIPLOMACY if not own.battle:
                yield ThuleHeadline("barred", player.seat)
            case Card.DISASTER:
                ruined = [each.hex for each in own.strikes if each.destroyed]
                yield ThuleHeadline("struck" if ruined else "spared", player.seat, ruined)


def _income(view: ThuleView, own: OwnEmpire) -> Iterator[ThuleHeadline]:
    sources = (CrownSource.MINE, CrownSource.CITY)
    if total := sum(e.amount for e in own.ledger if e.turn == view.turn and e.source in sources):
        yield ThuleHeadline("income", amount=total)
