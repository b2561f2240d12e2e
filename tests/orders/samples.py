"""Strategies for every command, in the matches of `tables.py`."""

from datetime import UTC, date, datetime, timedelta

from hypothesis import strategies as st

from pbem.games.astartes import orders as a
from pbem.games.contract import MASTER
from pbem.games.thule import orders as t
from pbem.games.thule.terms import (
    BattleOutcome,
    Building,
    Card,
    FinaleEnding,
    Grade,
    Resource,
    Terrain,
)
from pbem.games.values import members
from pbem.orders import commands as c
from pbem.orders import master as m
from tests.orders.tables import HEXES, situation_in

B, pick, flag = st.builds, st.sampled_from, st.booleans()
small, count = st.integers(1, 12), st.integers(0, 3000)
names = pick(
    [
        *("Remanso", "Nueva Defensa", "Cadia 4", "Última Esperanza", "Sangre y Fuego", "K-9"),
        *("villa de abajo", "T'au", "Sta. Marta, la Vieja", "No Hay Dos", "si no", "Listo"),
        *("Puerto Doble", "Tipo Raro", "Hijos del Emperador", "ÑU", "pan y produzco", "Selva"),
        *("Los Sin Nombre", "1984", "La Roca", "Porque Sí", "Ojo (izquierdo)", "Mi Casa"),
    ]
)
texts = pick(["¿tregua?", "invado Aurora con 4", "no, porque no", "hola", "«Sí»: 3$ y 👍"])
addresses = pick(["lobos@example.org", "Ana.B+rol@correo.example.com"])
days = st.dates(date(2027, 1, 6), date(2030, 1, 1))
spans = st.integers(1, 100_000).map(lambda minutes: timedelta(minutes=minutes))
moments = st.integers(0, 150_000).map(
    lambda minutes: datetime(2027, 1, 7, tzinfo=UTC) + timedelta(minutes=minutes)
)


def maybe(strategy):
    return st.none() | strategy


def some(strategy, least=1):
    return st.lists(strategy, min_size=least, max_size=3, unique_by=repr).map(tuple)


def shared(game):
    seat = pick(situation_in(game).players)
    plain = [
        c.ShowStatus,
        c.ShowOrders,
        c.ShowMap,
        c.ShowChronicle,
        c.AddPhotos,
        c.Ready,
        c.Wait,
        c.CancelAll,
        c.Yes,
        c.No,
    ]
    plain += [c.Confirm, c.Resign, c.NewKey, m.Begin, m.Resolve, m.Resume, m.End, m.Publish]
    plain += [m.Undo, m.UndoTurn, m.ReopenTurn, m.RevealOrders]
    topic = pick(["", "invasión", "mundo natal", "órdenes", "historia"])
    value = flag | count | spans | pick(["2027-03", "Europe/Madrid"])
    return {kind: B(kind) for kind in plain} | {
        c.Help: B(c.Help, topic=topic),
        c.ShowRules: B(c.ShowRules, topic=topic),
        c.ShowReport: B(c.ShowReport, turn=maybe(small)),
        c.Cancel: B(c.Cancel, number=small),
        c.Story: B(c.Story, title=st.just("") | names | texts),
        c.Message: B(c.Message, to=maybe(seat | st.just(MASTER)), anonymous=flag, text=texts),
        c.AskToJoin: B(c.AskToJoin, name=st.just("") | names),
        c.Absent: B(c.Absent, until=maybe(days)),
        c.SetMailMode: B(c.SetMailMode, mode=pick(["normal", "summary", "all"])),
        c.SetLanguage: B(c.SetLanguage, locale=pick(["en", "es"])),
        c.NewAddress: B(c.NewAddress, address=addresses),
        m.Pause: B(m.Pause, until=maybe(days)),
        m.Extend: B(m.Extend, by=spans),
        m.SetDeadline: B(m.SetDeadline, when=moments),
        m.SetRule: B(m.SetRule, name=pick(["last_turn", "espera sin órdenes"]), value=value),
        m.Announce: B(m.Announce, text=texts),
        m.SetReview: B(m.SetReview, on=flag),
        m.SetDie: B(m.SetDie, number=count, value=small),
        m.OnBehalf: B(m.OnBehalf, seat=seat, command=st.one_of(*orders(game).values())),
        m.CancelFor: B(m.CancelFor, seat=seat, number=small),
        m.AdmitOrders: B(m.AdmitOrders, seat=seat),
        m.AddBot: B(m.AddBot, name=names),
        m.HandToBot: B(m.HandToBot, seat=seat),
        m.Invite: B(m.Invite, name=names | seat, address=addresses) | B(m.Invite, name=seat),
        m.Substitute: B(m.Substitute, seat=seat, address=addresses),
        m.Expel: B(m.Expel, seat=seat),
        m.Deputy: B(m.Deputy, seat=maybe(seat)),
    }


def _by_kind(*pairs):
    return {kind: B(kind, **fields) for kind, fields in pairs}


def _astartes():
    situation = situation_in("astartes")
    rules, seat = situation.rules, pick(situation.players)
    planet, segmentum = pick(list(situation.view.planets)), pick(list(rules.segmenta))
    artefact, natives = pick(list(rules.artefacts)), pick(list(rules.natives))
    boost, score, bonus = st.integers(0, 3), st.integers(2, 6), st.integers(-2, 2)
    terrain = maybe(pick(["Helado", "Lava", "Mar de dunas"]))
    shares = {"keeper": maybe(seat), "losses_first": maybe(seat)}
    troops = {"planet": planet, "chapters": small}
    lists = {"planets": some(planet, 0), "locations": some(planet, 0)}
    amounts = {"money": st.integers(0, 9), "chapters": st.integers(0, 9)}
    goods = B(a.Goods, artefacts=some(artefact, 0), **lists, **amounts)
    something = goods.filter(lambda each: each != a.Goods())
    home = {"terrain": terrain, "chapters": maybe(bonus), "money": maybe(bonus)}
    given = _by_kind(
        (a.NameLegion, {"name": names}),
        (
            a.SetAttributes,
            {"exploration": score, "expansion": maybe(score), "extermination": score},
        ),
        (a.ChooseSkills, {"skills": some(pick(rules.skills.names))}),
        (a.SetHomeworld, {"name": maybe(names), "segmentum": segmentum, **home}),
        (a.Explore, {"segmentum": segmentum, "boost": boost, "name": maybe(names)}),
        (a.Scout, {"planet": planet, "boost": boost}),
        (a.Spy, {"planet": planet, "blame": maybe(seat), "kill": flag}),
        (
            a.Sabotage,
            {"planet": planet, "damage": small, "blame": maybe(seat), "spare_defences": flag},
        ),
        (a.Colonise, {"planet": planet, "boost": boost}),
        (a.Invade, {"allies": some(seat, 0), "only_together": flag, **troops, **shares}),
        (a.Bombard, {"planet": planet, "damage": small, "destroy": flag}),
        (a.Fortify, {"planet": planet}),
        (a.Garrison, {"planet": planet, "chapters": st.integers(0, 12)}),
        (a.Reinforce, troops | shares),
        (a.AcceptReinforcement, {"ally": seat, **troops, **shares}),
        (a.Abandon, {"planet": planet}),
        (a.Diplomacy, {"natives": natives, "on": flag}),
        (a.MinimumGarrisons, {"on": flag}),
        (a.InviteAlly, {"ally": seat, "planet": planet}),
        (a.Declare, {"to": seat, "stance": pick(["pact", "end_pact", "war", "end_war"])}),
        (a.Rename, {"planet": planet, "name": names}),
        (a.Autopilot, {"on": flag}),
        (a.Repeat, {}),
        (a.EndEveryTurn, {}),
        (a.Offer, {"to": seat, "gives": something, "asks": goods}),
        (a.Gift, {"to": seat, "gives": something}),
        (a.AcceptOffer, {"sender": maybe(seat), "number": maybe(small)}),
        (a.RejectOffer, {"sender": maybe(seat), "number": maybe(small)}),
    )
    given[a.Produce] = B(a.Produce, only=pick(["money", "chapters"])) | B(
        a.Produce, chapters=maybe(boost), money=maybe(boost)
    )
    given[a.EveryTurn] = B(a.EveryTurn, order=st.one_of(*map(given.get, members(a.Action))))
    world = {"terrain": terrain, "chapters": bonus, "money": bonus, "natives": maybe(natives)}
    return given, _by_kind(
        (
            a.AskOdds,
            {"attackers": small, "defenders": small, "defences": boost, "rival": maybe(score)},
        ),
        (a.AddResources, {"seat": seat, **amounts}),
        (a.TakeResources, {"seat": seat, **amounts}),
        (a.SetPlanetOwner, {"planet": planet, "seat": maybe(seat)}),
        (a.CreatePlanet, {"name": names, "segmentum": segmentum, "defences": boost, **world}),
        (a.GrantArtefact, {"seat": seat, "artefact": artefact}),
        (a.RemoveArtefact, {"seat": seat, "artefact": artefact}),
        (a.StartHeresy, {}),
    )


def _thule():
    situation = situation_in("thule")
    seat, cell, building = pick(situation.players), pick(HEXES), pick(Building)
    epithets = [each.name for army in situation.rules.armies.values() for each in army.epithets]
    plain = [card for card in Card if not card.targets and card != Card.PROSPERITY]
    choice = (
        B(t.Choice, card=maybe(pick(plain)))
        | B(t.Choice, card=pick([card for card in Card if card.targets]), target=seat)
        | B(t.Choice, card=st.just(Card.PROSPERITY), building=building, hex=cell)
    )
    extras = {"place": st.just("") | names, "equipment": pick(["", "hacha, escudo y 2 runas"])}
    which = {"rival": maybe(pick(situation.players[1:])), "turn": maybe(small)}
    given = _by_kind(
        (t.NameArmy, {"name": names | pick(["Enanos", "Elfos Oscuros"])}),
        (t.ChooseTerritory, {"hexes": some(cell)}),
        (t.PickEvent, {"choices": some(choice)}),
        (t.Challenge, {"rivals": some(seat)}),
        (t.SpendCrowns, {"amount": count}),
        (t.CountAsStory, {}),
        (t.GiveEpithet, {"character": names, "epithet": pick(epithets), **extras}),
        (t.ClaimHex, {"hexes": some(cell)}),
        (t.ConquerHex, {"hexes": some(cell)}),
        (t.Build, {"building": building, "hex": cell}),
        (t.Raid, {"times": small}),
        (t.WithdrawResult, which),
        (t.DisputeResult, which),
        (t.PostponeBattle, {"until": maybe(days), **which}),
        (t.SetEquipment, {"character": names, "equipment": pick(["hacha, escudo y 2 runas"])}),
    )
    score, decided = maybe(st.tuples(count, count)), pick([BattleOutcome.WIN, BattleOutcome.LOSS])
    given[t.ReportResult] = B(t.ReportResult, outcome=st.just(BattleOutcome.DRAW), score=score) | B(
        t.ReportResult, outcome=decided, grade=pick(Grade), score=score, **which
    )
    effect = pick(["", "+1 F", "repite (una vez), porque sí"])
    new = B(t.NewEpithet, name=pick(["el Grande", "Ojo de Lince"]), effect=effect)
    pair = {"first": seat, "second": seat, "turn": maybe(small)}
    column = st.lists(maybe(pick(Terrain)), min_size=1, max_size=5).map(tuple)
    sights = {"ruins": maybe(cell), "places": some(st.tuples(cell, names), 0)}
    overrides = _by_kind(
        *((kind, {"seat": seat}) for kind in (t.AdmitStory, t.Skip)),
        *((kind, {"seat": seat, **which}) for kind in (t.Forfeit, t.AnnulResult)),
        (t.PostponeFor, {"seat": seat, "until": maybe(days), **which}),
        (t.ShowScenarios, {}),
        (t.SetScenarios, {"texts": some(texts)}),
        (t.RemoveScenario, {"text": texts}),
        (t.NameHex, {"hex": cell, "place": st.just("") | names}),
        (t.ChartIsland, {"columns": some(column, 0), "landings": some(cell), **sights}),
        (t.Pair, {"first": seat, "second": seat}),
        (t.SetResult, pair),
        (t.Adjust, {"seat": seat, "resource": pick(Resource), "amount": st.integers(-99, 99)}),
        (t.SetHexOwner, {"hex": cell, "owner": maybe(seat)}),
        (t.SetTerrain, {"hex": cell, "terrain": maybe(pick(Terrain))}),
        (t.PutBuilding, {"building": building, "hex": cell}),
        (t.RemoveBuilding, {"hex": cell}),
        (t.AddScenario, {"text": texts}),
        (t.SetEpithets, {"army": names | seat, "epithets": some(new)}),
        (t.EndFinale, {"ending": st.just(FinaleEnding.ALLIES)}),
    )
    overrides[t.SetResult] |= B(t.SetResult, winner=seat, grade=pick(Grade), **pair)
    overrides[t.EndFinale] |= B(
        t.EndFinale, ending=pick([FinaleEnding.LARGEST, FinaleEnding.SURVIVOR]), seat=seat
    )
    return given, overrides


_GAMES = {"astartes": _astartes, "thule": _thule}


def orders(game):
    """A strategy for each class of a player's orders."""
    return _GAMES[game]()[0]


def commands(game):
    """A strategy for each class of command that a match of the game knows."""
    return shared(game) | orders(game) | _GAMES[game]()[1]
