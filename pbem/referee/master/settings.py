"""The master's changes to a match's settings."""

from typing import Any

from pydantic import ValidationError

from pbem.games.contract import EVERYONE, Rules
from pbem.orders import master as typed
from pbem.orders.words import fold
from pbem.referee.facts.notices import ReviewSwitched, SettingChanged
from pbem.referee.facts.refusals import (
    BadSetting,
    GameHasNoReview,
    NoSuchSetting,
    NotForAMasterWhoPlays,
    SettingIsFixed,
)
from pbem.referee.master.declaration import (
    Declaration,
    Done,
    Effect,
    MasterContext,
)


def with_settings(rules: Rules, settings: Any) -> Rules:
    return type(rules).model_validate(rules.model_dump(mode="json") | {"settings": settings})


@Declaration(typed.SetRule)
def set_rule(context: MasterContext, command: typed.SetRule) -> Effect:
    match = context.match
    settings, names = match.rules.settings, match.setting_names
    wanted = _words(command.name)
    keys = (key for key, _ in settings if wanted in (_words(key), _words(names.get(key, key))))
    key = next(keys, None)
    if key is None:
        free = (names.get(key, key) for key, _ in settings if key not in settings.fixed)
        return NoSuchSetting(names=tuple(free))
    name, before = names.get(key, key), getattr(settings, key)
    if key in settings.fixed:
        return SettingIsFixed(name=name)
    # pydantic would take a yes for the number 1.
    if isinstance(command.value, bool) != isinstance(before, bool):
        return BadSetting(name=name, current=before)
    try:
        rules = with_settings(match.rules, settings.model_dump(mode="json") | {key: command.value})
    except ValidationError as error:
        fault = error.errors()[0]
        bounds = fault.get("ctx", {})
        return BadSetting(
            name=name,
            current=before,
            least=bounds.get("ge"),
            most=bounds.get("le"),
            clashes=key not in fault["loc"],
        )
    match.set_rules(rules)
    after = getattr(rules.settings, key)
    match.tell(SettingChanged(to=EVERYONE, name=name, before=before, after=after))
    return match.game.broken(match.state, rules) or Done()


def _words(name: str) -> list[str]:
    return fold(name).replace("_", " ").split()


@Declaration(typed.SetReview)
def set_review(context: MasterContext, command: typed.SetReview) -> Effect:
    match = context.match
    if "review" not in match.game.phases:
        return GameHasNoReview()
    if command.on and context.blind:
        return NotForAMasterWhoPlays()
    match.referee.switch_review(on=command.on)
    match.tell(ReviewSwitched(to=EVERYONE, on=command.on))
    return Done()
