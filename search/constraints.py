"""What a shopper is looking for, as one frozen value. `search.changes` is the only way to get another."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema, model_validator
from pydantic_core import core_schema

from search.fields import FIELDS, MAX_RADIUS, SORTS, Kind

Strength = Literal["must", "prefer"]
Part = Literal["min", "max", "any", "none", "all", "cities", "radius"]
STRENGTHS: tuple[Strength, ...] = ("must", "prefer")
PARTS: dict[Kind, tuple[Part, ...]] = {
    Kind.RANGE: ("min", "max"),
    Kind.CHOICE: ("any", "none"),
    Kind.NAME: ("any", "none"),
    Kind.SET: ("all", "none"),
    Kind.PLACE: ("cities", "radius"),
}
MAX_VALUES = 60


def one_of(names: Iterable[str]) -> GetPydanticSchema:
    """A `Literal` of names that come from a table."""
    allowed = list(names)
    return GetPydanticSchema(lambda _type, _handler: core_schema.literal_schema(allowed))


FieldName = Annotated[str, one_of(FIELDS)]
SortName = Annotated[str, one_of(SORTS)]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


class Condition(Frozen):
    min: int | None = None
    max: int | None = None
    any: tuple[str, ...] = ()
    none: tuple[str, ...] = ()
    all: tuple[str, ...] = ()
    cities: tuple[str, ...] = ()
    radius: int | None = None

    def parts(self) -> dict[Part, Any]:
        return {part: value for part, value in self.__dict__.items() if value is not None and value != ()}  # type: ignore[misc]

    @property
    def wanted(self) -> tuple[str, ...]:
        return (*self.any, *self.all, *self.cities)

    def check(self, name: str) -> None:
        """Raise ValueError, in words that say how to put it right, unless this fits that field."""
        field = FIELDS[name]
        if stray := self.parts().keys() - PARTS[field.kind]:
            raise ValueError(f"{name} takes {' and '.join(PARTS[field.kind])}, not {' or '.join(sorted(stray))}")
        for bound in (self.min, self.max):
            if bound is not None and not field.low <= bound <= field.high:
                raise ValueError(f"{name} must be between {field.low} and {field.high}, not {bound}")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError(f"{name} has a min above its max")
        if self.radius is not None and not 1 <= self.radius <= MAX_RADIUS:
            raise ValueError(f"radius must be between 1 and {MAX_RADIUS}, not {self.radius}")
        values = (*self.wanted, *self.none)
        if len(values) > MAX_VALUES:
            raise ValueError(f"{name} holds at most {MAX_VALUES} values")
        if field.values and (unknown := [value for value in values if value not in field.values]):
            raise ValueError(f"{name} has no value {unknown[0]!r}; it has {', '.join(field.values)}")


NOTHING = Condition()


class Constraints(Frozen):
    """`must` filters and `prefer` only ranks. Numbers are whole, inclusive, and in the market's units."""

    must: dict[FieldName, Condition] = Field(default_factory=dict)
    prefer: dict[FieldName, Condition] = Field(default_factory=dict)
    sort: SortName = "best"
    # The words or the click that set each constraint, under "must.price" or "sort".
    origins: dict[str, str] = Field(default_factory=dict)

    @model_validator(mode="after")
    def fits_the_fields(self) -> Self:
        for _strength, name, condition in self.conditions():
            condition.check(name)
            if condition.radius and not condition.cities:
                raise ValueError("a radius needs a city")
        if "needs" in self.must:
            raise ValueError("needs only rank, so they belong under prefer")
        return self

    def of(self, strength: Strength) -> dict[str, Condition]:
        return self.must if strength == "must" else self.prefer

    def get(self, strength: Strength, name: str) -> Condition:
        return self.of(strength).get(name, NOTHING)

    def conditions(self) -> Iterator[tuple[Strength, str, Condition]]:
        """Must-haves and then preferences, each in the order of the table of fields."""
        for strength in STRENGTHS:
            held = self.of(strength)
            yield from ((strength, name, held[name]) for name in FIELDS if name in held)

    def with_condition(self, strength: Strength, name: str, condition: Condition) -> Self:
        held = {**self.of(strength), name: condition}
        if condition == NOTHING or (name == "location" and not condition.cities):
            del held[name]
        return self.but(**{strength: held})

    def wishes(self) -> dict[str, Any]:
        """The search alone, without where it came from: what is compared, replayed and shared."""
        return self.model_dump(mode="json", exclude_defaults=True, exclude={"origins"})

    def same_search(self, other: Constraints) -> bool:
        return (self.must, self.prefer, self.sort) == (other.must, other.prefer, other.sort)

    @property
    def cities(self) -> tuple[str, ...]:
        """Where distances are measured from."""
        return self.get("must", "location").cities or self.get("prefer", "location").cities
