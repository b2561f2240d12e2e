"""A stored tag or field cannot change unless the format does."""

from pathlib import Path
from typing import Annotated, Literal

import pytest
from pydantic import create_model

from pbem.games.values import BY_KIND, Named, Value, revive
from pbem.referee.stored.journal import FORMAT
from pbem.store.schema import revisions
from tests.stored.shapes import breaks, from_text, shape_of, stored_documents

RELEASED = Path(__file__).parent / "released-shapes"


def test_what_was_stored_in_this_format_still_fits_the_classes():
    released = from_text((RELEASED / f"{FORMAT}.txt").read_text(encoding="utf-8"))
    found = breaks(released, shape_of(stored_documents()))
    assert found == [], "undo this, or raise FORMAT and migrate: see docs/formats.md"


def test_each_new_format_comes_with_a_migration():
    assert len(revisions()) >= FORMAT


def shape(name="Sail", tag="Sail", beside=None, **changes):
    """Of a document with a tagged order, in which `changes` alter the fields of a nested value."""
    fields = {"miles": (int, ...), "wind": (Literal["north", "south"], "north")} | changes
    leg = create_model(f"{name}Leg", __base__=Value, **{k: v for k, v in fields.items() if v})
    order = create_model(
        name, __base__=Named, __cls_kwargs__={"tag": tag}, legs=(dict[str, tuple[leg, ...]], ...)
    )
    return shape_of({"game": {"order": Annotated[order | beside if beside else order, BY_KIND]}})


class Anchor(Named, tag="Moor"):
    depth: int


@pytest.mark.parametrize(
    "change",
    [
        {"name": "Navigate"},
        {"beside": Anchor},
        {"crew": (int, 0)},
        {"miles": (int, 0)},
        {"wind": (Literal["north", "south", "east"], "north")},
    ],
    ids=str,
)
def test_classes_may_be_renamed_and_things_added(change):
    assert breaks(shape(), shape(**change)) == []


LEG = "game/Sail.legs.(value).(item)"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"tag": "Navigate"}, "game/order no longer takes #Sail"),
        ({"miles": None, "knots": (int, 0)}, f"{LEG}.miles is gone"),
        ({"miles": (str, ...)}, f"{LEG}.miles no longer takes int"),
        ({"wind": (Literal["north"], "north")}, f"{LEG}.wind no longer takes =south"),
        ({"wind": (Literal["north", "south"], ...)}, f"{LEG}.wind needs a default"),
        ({"crew": (int, ...)}, f"{LEG}.crew needs a default"),
    ],
)
def test_any_other_change_is_found_at_any_depth(change, complaint):
    assert complaint in breaks(shape(), shape(**change))


def test_a_class_is_stored_under_its_tag():
    assert Anchor(depth=3).model_dump() == {"kind": "Moor", "depth": 3}
    assert revive(Anchor, {"kind": "Moor", "depth": 3}) == Anchor(depth=3)


def test_a_stored_class_needs_an_explicit_tag_of_its_own():
    with pytest.raises(TypeError, match='Sail is stored, so it needs tag="Sail"'):
        shape(tag=None)
    with pytest.raises(TypeError, match="Sail and Anchor have the same tag"):
        shape(tag="Moor", beside=Anchor)
