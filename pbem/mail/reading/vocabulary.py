"""The words of mail clients, as alternatives for regular expressions."""

from pathlib import Path

from pbem.resources import read_toml

_WORDS = read_toml(Path(__file__).with_suffix(".toml"))


def words_of(*groups: str) -> list[str]:
    return [word for group in groups for word in _WORDS[group]]


def any_of(*groups: str) -> str:
    return "(?:" + "|".join(words_of(*groups)) + ")"
