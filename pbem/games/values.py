"""Frozen values that can be stored as JSON and read back with their types."""

from collections.abc import Iterator
from functools import cache
from operator import not_
from typing import Annotated, Any, ClassVar, TypeVar, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetPydanticSchema,
    TypeAdapter,
    computed_field,
)
from pydantic_core import CoreSchema, core_schema


class Value(BaseModel):
    """An immutable record. Its field names are part of the stored format."""

    # A command uses few of the project's several hundred classes, so they are built on demand.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Named(Value):
    """A value with a tag, which is stored as its `kind` and names the macro that words it.

    A class that is stored must spell its tag out, as in `class Explore(Order, tag="Explore")`,
    so that it can be renamed. Any other class may go by its own name.
    """

    model_config = ConfigDict(extra="ignore")

    tag: ClassVar[str]
    tag_is_explicit: ClassVar[bool]

    def __init_subclass__(cls, tag: str | None = None) -> None:
        super().__init_subclass__()
        cls.tag = tag or cls.__name__
        cls.tag_is_explicit = tag is not None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def kind(self) -> str:
        return self.tag


# For a field that a released class gains: `Annotated[int | None, UNSTORED_IF_NONE] = None`. Until
# it is used, the value is stored as before, so an older journal still replays to the letter.
UNSTORED_IF_NONE = Field(exclude_if=lambda value: value is None)
UNSTORED_IF_EMPTY = Field(exclude_if=not_)

V = TypeVar("V", bound=Value)


def replace(value: V, **changes: object) -> V:
    """Return a copy of a value with some fields changed."""
    if unknown := changes.keys() - vars(value).keys():
        raise TypeError(f"{type(value).__name__} has no field {', '.join(sorted(unknown))}")
    return value.model_copy(update=changes)


def members(family: Any) -> Iterator[type[Named]]:
    """Yield the concrete classes of a family, which is given as a union or as their base class."""
    branches = get_args(family) or family.__subclasses__()
    if not branches:
        yield family
    for branch in branches:
        yield from members(branch)


def by_tag(family: Any) -> dict[str, type[Named]]:
    """Index a stored family's classes by tag. Each must have an explicit tag of its own."""
    found: dict[str, type[Named]] = {}
    for member in members(family):
        if not member.tag_is_explicit:
            raise TypeError(f'{member.__name__} is stored, so it needs tag="{member.tag}"')
        if found.setdefault(member.tag, member) is not member:
            other = found[member.tag].__name__
            raise TypeError(f"{other} and {member.__name__} have the same tag, {member.tag}")
    return found


def _tagged_union(family: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
    choices = {tag: handler.generate_schema(member) for tag, member in by_tag(family).items()}
    return core_schema.tagged_union_schema(choices, "kind", from_attributes=True)


# A field that holds any member of a family is declared `Annotated[Family, BY_KIND]`.
BY_KIND = GetPydanticSchema(_tagged_union)


@cache
def _adapter(family: Any) -> TypeAdapter[Any]:
    return TypeAdapter(Annotated[family, BY_KIND])


def revive(family: Any, data: object) -> Any:
    """Rebuild the member of a family that was dumped as `data`."""
    return _adapter(family).validate_python(data)
