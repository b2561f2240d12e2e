"""A planet under invasion: each wave fights whoever holds it by then."""

from pbem.games.astartes import events
from pbem.games.astartes.battle_sides import BattleSide, BattleTerms
from pbem.games.astartes.battles import BattleResult, Combatant, Fighter, fight
from pbem.games.astartes.orders import Invade
from pbem.games.astartes.state import Resources
from pbem.games.astartes.working_copy import FundedAction, Turn
from pbem.games.contract import Seat
from pbem.games.dice import Label, by_lot

# The invasions that attack together.
Wave = list[FundedAction[Invade]]


class ContestedPlanet:
    def __init__(self, turn: Turn, name: str) -> None:
        self._turn = turn
        self._name = name
        self._battles = 0
        self._holders = self._gather_defenders()

    def _gather_defenders(self) -> BattleSide:
        turn, planet = self._turn, self._turn.planets[self._name]
        if planet.owner is None:
            return BattleSide({planet.natives or "": planet.troops}, natives=True)
        force = turn.forces[planet.owner]
        garrison = force.garrisons.pop(planet.name)
        force.away += garrison
        allies = {act.seat: act.order for act in turn.reinforcements[planet.name]}
        terms: dict[Seat, BattleTerms] = dict(allies)
        for welcome in turn.positions[planet.owner].legion.orders.welcomes:
            declares = welcome.keeper or welcome.losses_first
            if declares and welcome.planet == planet.name and welcome.ally in allies:
                terms[planet.owner] = welcome
        lent = {seat: order.chapters for seat, order in allies.items()}
        return BattleSide({planet.owner: garrison} | lent, terms)

    def restore_garrison(self) -> None:
        """Put the surviving garrison back on the planet, if it never changed hands."""
        owner = self._turn.planets[self._name].owner
        if owner is not None and self._name not in self._turn.changed_hands:
            force = self._turn.forces[owner]
            force.garrisons[self._name] = self._holders.troops[owner]
            force.away -= self._holders.troops[owner]

    def receive(self, wave: Wave) -> None:
        turn = self._turn
        empty = turn.planets[self._name].empty
        if empty or any(act.seat in self._holders.troops for act in wave):
            for act in wave:
                turn.cancel(act, "empty" if empty else "already_yours")
            return
        for act in wave:
            turn.pay(act, Resources(money=act.cost.money))
            turn.forces[act.seat].away += act.order.chapters
            if absent := {*act.order.allies} - {each.seat for each in wave}:
                turn.tell(events.WentWithout, act.seat, planet=self._name, allies=sorted(absent))
        self._fight(wave)

    def _fight(self, wave: Wave) -> None:
        turn, planet, holders = self._turn, self._turn.planets[self._name], self._holders
        invaders = BattleSide(
            {act.seat: act.order.chapters for act in wave}, {act.seat: act.order for act in wave}
        )
        # All of a battle's dice hang on the invading orders, and on nothing else.
        revision = max(act.revision for act in wave)
        labels = {act.seat: turn.label(act, "attack")._replace(revision=revision) for act in wave}
        attacker = self._draw_commander({seat: labels[seat] for seat in invaders.largest})
        label = labels[attacker]
        against = {
            who: label._replace(seat=who, action="defence", part=attacker) for who in holders.troops
        }
        defender = self._draw_commander({who: against[who] for who in holders.largest})

        talents = turn.positions[attacker].talents
        attack = self._army(talents.attacking(planet), invaders, label)
        defence = self._army(self._defending(defender), holders, against[defender])
        battle = fight(attack, defence, turn.rules)
        attackers = self._take_losses(invaders, battle.attacker.losses, attacker)
        defenders = self._take_losses(holders, battle.defender.losses, defender)

        self._battles += 1
        holder = self._holder_after(battle, invaders.keeper(attacker) or attacker, defender)
        fighters = {*invaders.troops, *(() if holders.natives else holders.troops)}
        turn.events.append(
            events.BattleFought(
                to=tuple(sorted(fighters)),
                planet=self._name,
                number=self._battles,
                attackers=attackers,
                defenders=defenders,
                battle=battle,
                holder=holder,
            )
        )
        if battle.fate == "taken" and holder is not None:
            self._take_prisoners(attacker)
            self._conquer(holder, label)
            self._holders = invaders
        elif battle.fate == "emptied" or (holders.natives and not holders.bet):
            turn.hand_over(self._name, None, "emptied")
        elif holders.natives:
            turn.update(self._name, troops=holders.bet)
        elif holder != planet.owner:
            turn.hand_over(self._name, holder, "traded")

    def _draw_commander(self, candidates: dict[str, Label]) -> str:
        lots = [(label._replace(action="command"), who) for who, label in candidates.items()]
        return by_lot(self._turn.dice, lots)[0]

    def _defending(self, commander: str) -> Fighter:
        if self._holders.natives:
            return Fighter.of(self._turn.rules.natives[commander])
        return self._turn.positions[commander].talents.defending()

    def _army(self, fighter: Fighter, side: BattleSide, label: Label) -> Combatant:
        dice = [
            self._turn.dice.roll(label._replace(part=f"{label.part}#{number}"), sides)
            for number, sides in enumerate(fighter.dice if side.bet else (), 1)
        ]
        return Combatant(fighter, side.bet, dice)

    def _take_losses(self, side: BattleSide, losses: int, commander: str) -> events.Party:
        party = side.take_losses(losses, commander)
        for contingent in () if side.natives else party.contingents:
            force = self._turn.forces[contingent.who]
            force.away -= contingent.losses
            force.note("battle", self._name, Resources(chapters=-contingent.losses))
        return party

    def _holder_after(self, battle: BattleResult, conqueror: Seat, defender: str) -> Seat | None:
        if battle.fate != "held":
            return conqueror if battle.fate == "taken" else None
        named = self._holders.keeper(defender) if battle.winner == "defender" else None
        return named or self._turn.planets[self._name].owner

    def _take_prisoners(self, commander: Seat) -> None:
        if spoils := self._turn.positions[commander].talents.spoils:
            self._turn.forces[commander].gain("spoils", self._name, spoils)
            self._turn.tell(events.TookPrisoners, commander, planet=self._name, spoils=spoils)

    def _conquer(self, seat: Seat, label: Label) -> None:
        turn, planet = self._turn, self._turn.planets[self._name]
        turn.hand_over(planet.name, seat, "conquered")
        standing = max(0, planet.built_defences - turn.rules.battle.defences_lost)
        turn.update(planet.name, built_defences=standing)
        if planet.natives and turn.rules.natives[planet.natives].artefact:
            turn.find_artefact(seat, label, "natives")
        turn.search_ruins(seat, label)
