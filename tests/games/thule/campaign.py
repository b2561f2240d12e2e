"""A campaign driven as the referee would drive it, and bots that play one to its end."""

import random
from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from pbem.demo import thule as bot
from pbem.games import moves
from pbem.games.contract import Context, Refusal
from pbem.games.dice import CommittedDice
from pbem.games.thule import GAME, orders
from pbem.games.thule.terms import (
    BattleOutcome,
    Building,
    Card,
    FinaleEnding,
    Grade,
    Resource,
    Terrain,
)
from pbem.games.values import replace
from pbem.orders.rulefiles import load_rules
from pbem.resources import RULES

MADRID = ZoneInfo("Europe/Madrid")
SEATS = ("Enanos", "Oscuros", "Caos", "Silvanos", "Lagartos", "Slaanesh")
SEATS += ("Orcos", "Imperio", "Skavens", "Ogros", "Bretonia", "Condes")


def madrid(text):
    return datetime.fromisoformat(text).replace(tzinfo=MADRID).astimezone(UTC)


@cache
def rules_with(*files, **settings):
    return load_rules(GAME.rules, [RULES / "thule", *files], settings)


class Campaign:
    def __init__(self, seats, *, rules=None, dice=None, now="2026-12-01 10:00", watch=None):
        self.rules = rules or rules_with()
        self.dice = dice or CommittedDice("secret")
        self.now = madrid(now)
        self.revision = 0
        self.state = None
        self.events = []
        # Called with each move and its step or refusal.
        self.watch = watch or (lambda campaign, move, outcome: None)
        self.refusal = self.play(moves.Start(seats=tuple(seats)))

    @property
    def context(self):
        return Context(self.rules, self.dice, self.now, MADRID, self.revision)

    @property
    def stage(self):
        return GAME.stage(self.state)

    def view(self, seat=None):
        return GAME.view(self.state, seat, self.rules)

    def play(self, move):
        """The refusal, if there is one."""
        outcome = moves.play(GAME, self.state, move, self.context)
        if not isinstance(outcome, Refusal):
            self.state = outcome.state
            self.events += outcome.events
        self.watch(self, move, outcome)
        return outcome if isinstance(outcome, Refusal) else None

    def mail(self, *sent):
        refusals = [self.play(move) for move in sent]
        self.play(moves.Settle())
        return next(filter(None, refusals), None)

    def give(self, seat, *given):
        return self.mail(*(moves.Give(seat=seat, order=order) for order in given))

    def tell_stories(self, *seats):
        for seat in seats or self.stage.playing:
            self.now += timedelta(minutes=1)
            self.mail(moves.CreditStory(seat=seat))

    @property
    def alarm(self):
        return min(filter(None, (self.stage.deadline, GAME.timer(self.state))), default=None)

    def tick(self):
        is_deadline = self.alarm == self.stage.deadline
        self.now = max(self.now, self.alarm)
        self.mail(moves.Close(forced=False) if is_deadline else moves.Wake())

    def until(self, step, turn=None):
        while self.stage.step != step or turn not in (None, self.stage.turn):
            assert self.stage.deadline, f"the campaign never reached {step}"
            self.tick()
        return self


def play_out(seed, players, *, silence=0.0, meddling=0.0, watch=None, **settings):
    """Bots play to the finale. Each may fall silent for good, or just miss a mail."""
    rng = random.Random(seed)
    dice = CommittedDice(f"seed {seed}")
    campaign = Campaign(SEATS[:players], rules=rules_with(**settings), dice=dice, watch=watch)
    campaign.tell_stories()
    gone = set()
    while campaign.stage.deadline:
        gone |= {seat for seat in campaign.stage.playing if rng.random() < silence / 40}
        awake = [s for s in campaign.stage.playing if s not in gone and rng.random() >= silence]
        wrote = [_write(campaign, seat, rng, meddling) for seat in awake]
        if rng.random() < meddling:
            _meddle(campaign, rng)
        elif not any(wrote) and campaign.stage.deadline:
            if rng.random() < meddling / 4:
                campaign.now += timedelta(days=rng.randrange(40))
            campaign.tick()
    return campaign


def _write(campaign, seat, rng, mistakes):
    view = campaign.view(seat)
    chosen = bot.choose(view, campaign.rules, rng)
    if chosen and rng.random() < mistakes:
        chosen.insert(0, _any_order(view, rng))
    elif mistakes and view.own and view.own.open_battles and rng.random() < 1.5 * mistakes:
        own = rng.choice(view.own.open_battles)
        open_to_him = (own.consent, own.postponement, own.withdrawal, own.dispute, own.agreement)
        chosen = [rng.choice([*filter(None, open_to_him), own.draw])]
    sent = [moves.Give(seat=seat, order=order) for order in chosen]
    if bot.owes_story(view) and rng.random() >= mistakes:
        sent.append(moves.CreditStory(seat=seat))
    if sent:
        campaign.now += timedelta(seconds=20)
        refusal = campaign.mail(*sent)
        assert mistakes or not refusal, f"{seat}'s bot was refused: {refusal!r}"
    return bool(sent)


def _any_order(view, rng):
    name, other = rng.choices([*view.hexes, "Z9"], k=2)
    rival, card = rng.choice(SEATS[: len(view.players) + 1]), rng.choice(list(Card))
    building = rng.choice(list(Building))
    pick = orders.Choice(card=card, target=rival if card.targets else None)
    epithet = rng.choice([each.name for p in view.players.values() for each in p.epithets] or ["x"])
    report = orders.ReportResult(
        outcome=rng.choice(list(BattleOutcome)), grade=rng.choice(list(Grade))
    )
    anywhere = [
        orders.NameArmy(name=rng.choice(["Goblins", "caos"])),
        orders.ChooseTerritory(hexes=(name, other)),
        orders.PickEvent(choices=(pick,)),
        orders.Challenge(rivals=(rival,)),
        orders.SpendCrowns(amount=rng.randrange(200)),
        orders.CountAsStory(),
        orders.GiveEpithet(character=rng.choice("AB"), epithet=epithet),
        orders.ClaimHex(hexes=(name, other)),
        orders.ConquerHex(hexes=(name,)),
        orders.Build(building=building, hex=name),
        orders.Raid(times=rng.randrange(4)),
    ]
    day = rng.choice([None, view.deadline and view.deadline.date() + timedelta(rng.randrange(40))])
    of_battles = [
        replace(report, rival=rng.choice([None, rival])),
        orders.WithdrawResult(),
        orders.DisputeResult(),
        orders.PostponeBattle(until=day),
    ]
    anywhere.append(orders.SetEquipment(character=rng.choice("AB"), equipment=name))
    return rng.choice(of_battles if view.phase == "battles" else anywhere + of_battles)


def _meddle(campaign, rng):
    view = campaign.view()
    seat, other = rng.choices(list(view.players), k=2)
    pair = rng.choice([b.pair for b in (*view.battles, *view.adjourned)] or [(seat, other)])
    name, amount = rng.choice(list(view.hexes)), rng.randrange(-5, 9)
    epithets = tuple(orders.NewEpithet(name=each, effect="+1 F") for each in "XYZ")
    overrides = [
        orders.AdmitStory(seat=seat),
        orders.Skip(seat=rng.choice(view.awaited or (seat,))),
        orders.Pair(first=seat, second=other),
        orders.SetResult(first=pair[0], second=pair[1], winner=pair[0], grade=Grade.DECISIVE),
        orders.Forfeit(seat=seat),
        orders.AnnulResult(seat=pair[0]),
        orders.PostponeFor(seat=pair[1]),
        orders.NameHex(hex=name, place=f"Loma {amount}"),
        orders.RemoveScenario(text=rng.choice(view.scenarios)),
        orders.SetScenarios(texts=("El puente", f"La torre {amount}")),
        orders.Adjust(seat=seat, resource=rng.choice(list(Resource)), amount=amount),
        orders.SetHexOwner(hex=name, owner=rng.choice([seat, None])),
        orders.SetTerrain(hex=name, terrain=rng.choice([*Terrain, None])),
        orders.PutBuilding(hex=name, building=rng.choice(list(Building))),
        orders.RemoveBuilding(hex=name),
        orders.AddScenario(text=f"Escenario {amount}"),
        orders.SetEpithets(army=seat, epithets=epithets),
        orders.EndFinale(ending=FinaleEnding.ALLIES),
    ]
    later = campaign.now + timedelta(hours=rng.randrange(1, 300))
    choices = [moves.Overrule(override=each) for each in overrides] + [
        moves.Close(forced=True),
        moves.Reschedule(deadline=later.replace(second=0)),
        moves.Withdraw(seat=seat, index=0),
        moves.Join(seat=rng.choice(SEATS)),
    ]
    if len(view.players) > 2 and rng.random() < 0.3:
        choices.append(moves.Leave(seat=seat))
    if campaign.stage.deadline:
        campaign.mail(rng.choice(choices))
