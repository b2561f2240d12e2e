"""The rules of the referee's design that the type checker cannot hold."""

import ast
from dataclasses import fields
from pathlib import Path

import pytest

import pbem
from pbem.games.contract import Override
from pbem.games.values import members
from pbem.orders.master import MasterCommand
from pbem.referee.master.catalogue import DECLARATIONS
from pbem.referee.match import Unsaved
from pbem.referee.stored.state import RefereeState, SeatState

PACKAGE = Path(pbem.__file__).parent
REFEREE = PACKAGE / "referee"
UNSAVED = {each.name for each in fields(Unsaved)}
MUTATORS = {"append", "extend", "insert", "pop", "remove", "clear", "sort", "update", "setdefault"}


def changed_attributes(source):
    """The attributes that some code assigns, deletes or mutates, bar its own or a row's."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute) and node.attr in MUTATORS:
            target = node.value
        elif isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            target = node.value if isinstance(node, ast.Subscript) else node
        else:
            continue
        if isinstance(target, ast.Attribute) and not is_self_or_a_row(target.value):
            yield target.attr


def is_self_or_a_row(node):
    text = ast.unparse(node)
    return text == "self" or text.endswith("row") or "Row" in text


@pytest.mark.parametrize(
    "source",
    ["a.b.late = ()", "a.late += 1", "a.x, a.late = 1, 2", "a.late[0] = 1", "a.late.pop()"],
)
def test_a_change_is_seen_however_it_is_written(source):
    assert "late" in changed_attributes(source)


@pytest.mark.parametrize(
    ("owner", "names"),
    [
        ("stored/state.py", {*RefereeState.model_fields, *SeatState.model_fields} - UNSAVED),
        ("match.py", {"referee", "stage", "unsaved", *UNSAVED}),
    ],
)
def test_only_its_owner_changes_a_matchs_state(owner, names):
    changers = {
        path.relative_to(REFEREE).as_posix()
        for path in REFEREE.rglob("*.py")
        if names.intersection(changed_attributes(path.read_text(encoding="utf-8")))
    }
    assert changers == {owner}


def test_every_command_of_the_masters_is_declared():
    assert DECLARATIONS.keys() == {*members(MasterCommand), Override}


def test_the_architecture_page_names_every_module_of_the_referee():
    page = (PACKAGE.parent / "docs" / "architecture.md").read_text(encoding="utf-8")
    modules = (path.relative_to(REFEREE).as_posix() for path in REFEREE.rglob("[!_]*.py"))
    assert [module for module in modules if f"`{module}`" not in page] == []
