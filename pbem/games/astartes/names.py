"""Which names a player may give to a legion or a planet."""

from collections.abc import Container
from difflib import get_close_matches

from pbem.games.astartes.refusals import UnusableName
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.spelling import fits_in_a_line, fold

_CONFUSING = 0.81


def check_word(word: str, rules: AstartesRules) -> UnusableName | None:
    if not 0 < len(word) <= rules.galaxy.longest_name:
        return UnusableName(why="length")
    if not word.isprintable() or not any(map(str.isalpha, word)):
        return UnusableName(why="signs")
    return None


def check_name(name: str, taken: Container[str], rules: AstartesRules) -> UnusableName | None:
    """Check a legion's or planet's name. `taken` holds the folded names already in use."""
    if refusal := check_word(name, rules):
        return refusal
    folded = fold(name)
    segmenta = [fold(segmentum) for segmentum in rules.segmenta]
    if folded.startswith("segment") or get_close_matches(folded, segmenta, cutoff=_CONFUSING):
        return UnusableName(why="segmentum")
    if folded in map(fold, rules.galaxy.reserved_names):
        return UnusableName(why="reserved")
    return UnusableName(why="taken") if folded in taken else None


def check_planet_name(
    name: str, taken: Container[str], rules: AstartesRules
) -> UnusableName | None:
    if not fits_in_a_line(name):
        return UnusableName(why="signs")
    return check_name(name, taken, rules)
