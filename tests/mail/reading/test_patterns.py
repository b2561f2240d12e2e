"""Early releases of Python 3.11, such as Debian 12's, mismatch `(?:...)*+`: what a failed round
read is not given back. `(?>...)*+` means the same, and works in all of them."""

import importlib
import pkgutil
import re
from re import _constants as codes
from re import _parser as parser

import pytest

import pbem.mail.reading

ALL_OR_NOTHING = {codes.ATOMIC_GROUP, codes.ANY, codes.IN, codes.LITERAL, codes.NOT_LITERAL}


def patterns_in(value):
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from patterns_in(item)


def possessive_rounds(node):
    if isinstance(node, parser.SubPattern | list | tuple):
        if len(node) == 2 and node[0] is codes.POSSESSIVE_REPEAT:
            yield node[1][2]
        for child in node:
            yield from possessive_rounds(child)


def is_unsafe(pattern):
    rounds = possessive_rounds(parser.parse(pattern.pattern, pattern.flags))
    return any(len(one) != 1 or one[0][0] not in ALL_OR_NOTHING for one in rounds)


def test_the_check_tells_the_two_spellings_apart():
    assert is_unsafe(re.compile(r"x|(a(?:\n.*+)*+)"))
    assert not is_unsafe(re.compile(r"x|(a(?>\n.*+)*+)"))


@pytest.mark.parametrize("name", [m.name for m in pkgutil.iter_modules(pbem.mail.reading.__path__)])
def test_a_group_that_repeats_possessively_is_atomic(name):
    module = importlib.import_module(f"pbem.mail.reading.{name}")
    values = [value for key, value in vars(module).items() if not key.startswith("__")]
    assert [found.pattern for found in patterns_in(values) if is_unsafe(found)] == []
