"""Builds the orders that lead up to a battle and report it."""

from pbem.games.contract import Command
from pbem.games.thule import orders
from pbem.games.thule.terms import BattleOutcome, Building, Card, Grade
from pbem.orders import problems
from pbem.orders.common_forms import another_player, proper_name
from pbem.orders.forms import Builder, Doubt, Form, Misfit, always
from pbem.orders.reading import Situation
from pbem.orders.words import fold

_OUTCOMES = {
    "WON": BattleOutcome.WIN,
    "FOR_ME": BattleOutcome.WIN,
    "CRUSHED": BattleOutcome.WIN,
    "DRAWN": BattleOutcome.DRAW,
    "LOST": BattleOutcome.LOSS,
    "AGAINST_ME": BattleOutcome.LOSS,
    "WAS_CRUSHED": BattleOutcome.LOSS,
}


class UnclearResult(problems.UnclearReport):
    """It does not say both how the battle went for the writer and by what grade."""

    # Any victory is the same in the opening battle.
    graded: bool


def _army(form: Form, situation: Situation) -> Command:
    if form.has("TAKE") and situation.view.phase != "setup":
        raise Misfit
    typed: str = form.get("NAME") or form.get("KNOWN_ARMY")
    for army in situation.rules.armies.values():
        if fold(typed) in map(fold, (army.name, *army.aliases)):
            return orders.NameArmy(name=army.name)
    return proper_name(form, orders.NameArmy(name=typed))


def _other_army(form: Form, situation: Situation) -> Command:
    """A name that is in no list may as well be a friend's: "juego con Pepe"."""
    player = situation.view.players.get(situation.writer)
    if situation.view.phase != "setup" or player is None or player.army:
        raise Misfit
    raise Doubt(problems.Ambiguous(), guesses=[orders.NameArmy(name=form.get("NAME"))])


def _card(choice: Form) -> Card | None:
    cards = {Card(card) for card in choice.all("CARD")}
    if (number := choice.get("NUMBER")) is not None:
        if not 1 <= number <= len(Card):
            raise Doubt(problems.BadAmount(least=1, most=len(Card)))
        cards.add(list(Card)[number - 1])
    if len(cards) > 1:
        raise Misfit
    return cards.pop() if cards else None


def _choice(choice: Form) -> orders.Choice:
    card, site = _card(choice), choice.part("site")
    targets = choice.all("victim") + choice.all("ally")
    if len(targets) > (card is not None and card.targets) or (site and card != Card.PROSPERITY):
        raise Misfit
    return orders.Choice(
        card=card,
        target=targets[0] if targets else None,
        building=Building(site.get("BUILDING")) if site else None,
        hex=site.get("HEX") if site else None,
    )


def _completed(choice: orders.Choice, situation: Situation) -> orders.Choice:
    """A choice with an example of whatever it lacks."""
    if choice.card and choice.card.targets and not choice.target:
        return orders.Choice(card=choice.card, target=another_player(situation))
    if choice.card == Card.PROSPERITY and not choice.hex:
        hexes = situation.view.hexes.values()
        place = min(hexes, key=lambda each: each.owner != situation.writer, default=None)
        return orders.Choice(card=choice.card, building=Building.CASTLE, hex=place and place.name)
    return choice


def _event(form: Form, situation: Situation) -> Command:
    parts = form.parts("choice") + form.parts("unranked")
    # "El 7" alone may be a date or anything else, unless events are being picked.
    bare = form.has("THE") and len(list(form.edges())) == 2
    if bare and situation.view.phase != "events":
        raise Misfit
    # A number or a "nothing" is an event only after words that are used for choosing one.
    unnamed = parts and not parts[0].has("CARD") and form.has("PLAY") and not form.has("EVENT")
    if unnamed:
        raise Misfit
    choices = tuple(map(_choice, parts)) or (orders.Choice(card=None),)
    completed = tuple(_completed(choice, situation) for choice in choices)
    if completed != choices:
        raise Doubt(problems.MissingTarget(), examples=[orders.PickEvent(choices=completed)])
    order = orders.PickEvent(choices=choices)
    if bare or form.has("unranked"):
        raise Doubt(problems.Ambiguous(), guesses=[order])
    return order


def _vague_event(_: Form, __: Situation) -> Command:
    plain = [card for card in Card if not card.targets and card != Card.PROSPERITY]
    examples = [orders.PickEvent(choices=(orders.Choice(card=card),)) for card in plain]
    raise Doubt(problems.Incomplete(), examples=examples)


def _challenge(form: Form, situation: Situation) -> Command:
    if rivals := form.all("victim"):
        return orders.Challenge(rivals=tuple(rivals))
    example = orders.Challenge(rivals=(another_player(situation),))
    raise Doubt(problems.MissingTarget(), examples=[example])


def _crowns(form: Form, _: Situation) -> Command:
    order = orders.SpendCrowns(amount=form.get("NUMBER", 0))
    if form.has("CROWNS") and not form.has("NUMBER"):
        raise Doubt(problems.MissingAmount(), examples=[order])
    if form.has("HOPING"):
        raise Doubt(problems.Ambiguous(), guesses=[order])
    if form.has("CROWNS") or form.has("NO_CROWNS"):
        return order
    raise Doubt(problems.UnclearAmount(), guesses=[order])


def _outcomes(form: Form, situation: Situation) -> set[BattleOutcome]:
    """How a result says that the battle went for its writer."""
    said = {outcome for word, outcome in _OUTCOMES.items() if form.has(word)}
    if winner := form.get("winner", form.get("champion")):
        # Before a name, "victoria" is that player's.
        won = BattleOutcome.WIN if winner == situation.writer else BattleOutcome.LOSS
        if BattleOutcome.LOSS in said and not form.has("WON") and not form.has("champion"):
            raise Misfit
        said = (said - {BattleOutcome.WIN}) | {won}
    if len(said) > 1 or form.get("rival") == situation.writer:
        raise Misfit
    return said


def _result(form: Form, situation: Situation) -> Command:
    outcomes, points = _outcomes(form, situation), form.part("score")
    grades = {Grade(grade) for grade in form.all("GRADE")}
    if form.has("CRUSHED") or form.has("WAS_CRUSHED"):
        grades.add(Grade.MASSACRE)
    told = any(map(form.has, _OUTCOMES)) or form.has("champion") or grades
    if len(grades) > (BattleOutcome.DRAW not in outcomes) or not (told or form.has("RESULT")):
        raise Misfit
    score = (points.all("NUMBER")[0], points.all("NUMBER")[1]) if points else None
    graded = situation.turn != 0
    possible: list[Grade | None] = list(Grade) if graded else [None]
    results = [
        orders.ReportResult(outcome=outcome, grade=grade, score=score)
        for outcome in outcomes or (BattleOutcome.WIN, BattleOutcome.LOSS)
        for grade in ([None] if outcome is BattleOutcome.DRAW else grades or possible)
    ]
    # Another player's victory may be in a battle that was not the writer's.
    hearsay = outcomes == {BattleOutcome.LOSS} and not any(
        form.has(word) for word, outcome in _OUTCOMES.items() if outcome is BattleOutcome.LOSS
    )
    vague = len(form.children) == 1 and (form.has("FOR_ME") or form.has("AGAINST_ME"))
    if form.has("HOPING") or vague:
        raise Doubt(problems.Ambiguous(), guesses=results)
    if len(results) > 1 or hearsay:
        raise Doubt(UnclearResult(graded=graded), guesses=results)
    return results[0]


def _epithet(form: Form, _: Situation) -> Command:
    return orders.GiveEpithet(
        character=form.get("NAME"),
        epithet=form.get("EPITHET"),
        place=form.get("place", ""),
        equipment=form.get("TEXT", form.get("PHRASE", "")).rstrip("."),
    )


BUILDERS: dict[str, Builder] = {
    "army": _army,
    "other_army": _other_army,
    "event": _event,
    "vague_event": _vague_event,
    "challenge": _challenge,
    "crowns": _crowns,
    "result": _result,
    "as_story": always(orders.CountAsStory),
    "epithet": _epithet,
}
