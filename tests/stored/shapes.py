"""Describes every stored document by its tags, field names and types, with no class's name.

`python -m tests.stored.shapes > tests/stored/released-shapes/FORMAT.txt` writes down a release's.
"""

from collections import defaultdict
from collections.abc import Mapping
from enum import Enum
from importlib import import_module
from types import UnionType
from typing import Annotated, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, JsonValue

from pbem.games.moves import Move
from pbem.games.values import BY_KIND, Named, by_tag
from pbem.referee.commit.record import MatchRecord
from pbem.referee.facts.notices import Notice
from pbem.referee.records.export import Export
from pbem.referee.stored.commands import commands_of
from pbem.referee.stored.journal import JournalEntry, Snapshot
from pbem.referee.stored.relayed_text import RelayedText
from pbem.referee.stored.reply_context import ReplyContext
from pbem.referee.stored.state import RefereeState
from pbem.reports.edition import shipped_games

# Among a field's types: it has no default.
REQUIRED = "required"


def stored_documents():
    """The type of each document, by who stores it: the referee or a game."""
    documents = {
        "referee": {
            "table": RefereeState,
            "ticket": ReplyContext,
            "tale": RelayedText,
            "notice": Annotated[Notice, BY_KIND],
            "entry": JournalEntry,
            "snapshot": Snapshot,
            "move": Annotated[Move, BY_KIND],
            "record": MatchRecord,
            "export": Export,
        }
    }
    for name in shipped_games():
        game = import_module(f"pbem.games.{name}").GAME
        documents[name] = {
            "rules": game.rules,
            "state": game.state,
            "order": Annotated[game.orders, BY_KIND],
            "override": Annotated[game.overrides, BY_KIND],
            "command": Annotated[commands_of(name), BY_KIND],
            "event": Annotated[game.events, BY_KIND],
        }
    return documents


def shape_of(documents):
    """What may stand at each path, such as `{"thule/state.turn": {"int"}}`.

    A tagged class is described once, at the path `OWNER/TAG`, however many places hold it.
    """
    shape = defaultdict(set)
    for owner, roots in documents.items():
        for name, annotation in roots.items():
            _describe(annotation, f"{owner}/{name}", shape)
    return dict(shape)


def _describe(annotation, path, shape):
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation is JsonValue:
        shape[path].add("json")
    elif origin is Annotated and any(each is BY_KIND for each in arguments):
        _describe_tagged(arguments[0], path, shape)
    elif origin is Annotated:
        _describe(arguments[0], path, shape)
    elif origin in (Union, UnionType):
        for each in arguments:
            _describe(each, path, shape)
    elif origin is Literal:
        shape[path].update(f"={each}" for each in arguments)
    elif origin in (dict, Mapping):
        shape[path].add("map")
        _describe(arguments[0], f"{path}.(key)", shape)
        _describe(arguments[1], f"{path}.(value)", shape)
    elif origin is list or (origin is tuple and arguments[-1] is ...):
        shape[path].add("list")
        _describe(arguments[0], f"{path}.(item)", shape)
    elif origin is tuple:
        _describe_row(arguments, path, shape)
    else:
        _describe_class(annotation, path, shape)


def _describe_class(cls, path, shape):
    if issubclass(cls, Named) and cls.__subclasses__():
        # A base class stands for a game's orders or overrides, which are documents of their own.
        shape[path].add("command")
    elif issubclass(cls, Named):
        _describe_tagged(cls, path, shape)
    elif issubclass(cls, BaseModel):
        _describe_fields(cls, path, shape)
    elif issubclass(cls, Enum):
        shape[path].update(f"={each.value}" for each in cls)
    elif issubclass(cls, tuple):
        _describe_row(list(get_type_hints(cls).values()), path, shape)
    else:
        shape[path].add(cls.__name__)


def _describe_row(annotations, path, shape):
    shape[path].add(f"row-of-{len(annotations)}")
    for place, annotation in enumerate(annotations):
        _describe(annotation, f"{path}.({place})", shape)


def _describe_tagged(family, path, shape):
    for tag, member in by_tag(family).items():
        shape[path].add(f"#{tag}")
        if (own := f"{path.partition('/')[0]}/{tag}") not in shape:
            _describe_fields(member, own, shape)


def _describe_fields(model, path, shape):
    shape[path].add("object")
    model.model_rebuild()
    for name, field in model.model_fields.items():
        place = f"{path}.{field.alias or name}"
        _describe(field.rebuild_annotation(), place, shape)
        if field.is_required():
            shape[place].add(REQUIRED)


def breaks(released, current):
    """Why a document of the released shape might not open. Additions with defaults are fine."""
    found = []
    for path, types in released.items():
        if path not in current:
            found.append(f"{path} is gone")
        elif lost := types - current[path] - {REQUIRED}:
            found.append(f"{path} no longer takes {' '.join(sorted(lost))}")
    for path, types in current.items():
        in_old_object = "object" in released.get(path.rpartition(".")[0], ())
        if in_old_object and REQUIRED in types - released.get(path, set()):
            found.append(f"{path} needs a default")
    return found


def to_text(shape):
    return "".join(f"{path} {' '.join(sorted(shape[path]))}\n" for path in sorted(shape))


def from_text(text):
    return {path: set(types) for path, *types in map(str.split, text.splitlines())}


if __name__ == "__main__":
    print(to_text(shape_of(stored_documents())), end="")
