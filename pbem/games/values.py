"""Frozen values that can be stored as JSON and read back with their types."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, TypeVar, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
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
    """A value known by its class's name, both in storage and to the macro that words it."""

    model_config = ConfigDict(extra="ignore")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def kind(self) -> str:
        return type(self).__name__


V = TypeVar("V", bound=Value)


def replace(value: V, **changes: object) -> V:
    """A copy of a value with some fields changed."""
    if unknown := changes.keys() - vars(value).keys():
        raise TypeError(f"{type(value).__name__} has no field {', '.join(sorted(unknown))}")
    return value.model_copy(update=changes)


def members(family: Any) -> Iterator[type[Named]]:
    """The concrete classes of a family, given as a union or as their base class."""
    branches = get_args(family) or family.__subclasses__()
    if not branches:
        yield family
    for branch in branches:
        yield from members(branch)


def _tagged_union(family: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
    choices = {member.__name__: handler.generate_schema(member) for member in members(family)}
    return core_schema.tagged_union_schema(choices, "kind", from_attributes=True)


# A field that holds any member of a family is declared `Annotated[Family, BY_KIND]`.
BY_KIND = GetPydanticSchema(_tagged_union)


@cache
def _adapter(family: Any) -> TypeAdapter[Any]:
    return TypeAdapter(Annotated[family, BY_KIND])


def revive(family: Any, data: object) -> Any:
    """The member of a family that was dumped as `data`."""
    return _adapter(family).validate_python(data)
