"""The scenarios that are drawn for battles: the rules' own, until the master changes them."""

from pbem.games.contract import Refusal
from pbem.games.thule import events, orders, refusals
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.spelling import fold
from pbem.games.thule.state import ThuleState
from pbem.games.thule.working_copy import Campaign
from pbem.games.values import Named

_MOST = 100


class ScenarioList(Named, tag="ScenarioList"):
    """The answer to `Escenarios`."""

    scenarios: tuple[str, ...]


def in_draw(state: ThuleState, rules: ThuleRules) -> tuple[str, ...]:
    return state.scenarios if state.own_scenarios else (*rules.scenarios, *state.scenarios)


def add(campaign: Campaign, order: orders.AddScenario) -> Refusal | None:
    known, text = in_draw(campaign.state, campaign.rules), " ".join(order.text.split())
    if not text:
        return refusals.NothingOrdered()
    if text in known:
        return refusals.AlreadySo()
    campaign.change(scenarios=(*campaign.state.scenarios, text))
    campaign.tell(events.ScenarioAdded(text=text, total=len(known) + 1))
    return None


def replace_all(campaign: Campaign, order: orders.SetScenarios) -> Refusal | None:
    texts = tuple(dict.fromkeys(filter(None, (" ".join(each.split()) for each in order.texts))))
    if not 0 < len(texts) <= _MOST:
        return refusals.WrongScenarioCount(most=_MOST)
    if texts == in_draw(campaign.state, campaign.rules):
        return refusals.AlreadySo()
    campaign.change(scenarios=texts, own_scenarios=True)
    campaign.tell(events.ScenariosSet(scenarios=texts))
    return None


def remove(campaign: Campaign, order: orders.RemoveScenario) -> Refusal | None:
    known = in_draw(campaign.state, campaign.rules)
    found = called(known, order.text)
    if len(found) != 1:
        instead = tuple(orders.RemoveScenario(text=each) for each in found)
        return refusals.NoSuchScenario(text=order.text, scenarios=known, instead=instead)
    left = tuple(each for each in known if each not in found)
    if not left:
        return refusals.WrongScenarioCount(most=_MOST)
    campaign.change(scenarios=left, own_scenarios=True)
    campaign.tell(events.ScenarioRemoved(text=found[0], total=len(left)))
    return None


def called(scenarios: tuple[str, ...], text: str) -> list[str]:
    """Return the scenario that is this text, or else those whose title or text holds it."""
    wanted = fold(text).strip(". ")
    whole = [each for each in scenarios if fold(each).strip(". ") == wanted]
    titled = [each for each in scenarios if wanted in fold(each.partition(":")[0])]
    return whole or titled or [each for each in scenarios if wanted in fold(each)]
