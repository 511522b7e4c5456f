"""One requested change to a search, checked for sense. `search.changes` applies it."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from search.constraints import MAX_VALUES, NOTHING, PARTS, Condition, Frozen, Part, Strength, one_of
from search.fields import FIELDS, SORTS, Kind
from search.text import fold

Operation = Literal["set", "add", "exclude", "allow", "remove", "shift", "soften", "firm"]
# PostgreSQL can store no NUL, and a name has no use for any control character.
Name = Annotated[str, StringConstraints(min_length=1, max_length=100, pattern=r"^[^\x00-\x1f]+$")]


class Change(Frozen):
    op: Operation = Field(
        description="set: replace the wanted values or a bound. add: want these values too. exclude: rule values out. "
        "allow: stop ruling values out. remove: forget the field, one part of it or some values. shift: move a bound "
        "that is set. soften: make a must-have a preference. firm: make a preference a must-have."
    )
    field: Annotated[str, one_of([*FIELDS, "sort"])]
    strength: Strength | None = Field(None, description="must (the default) filters; prefer only ranks.")
    values: list[Name] = Field([], max_length=MAX_VALUES, description="Choices, names, cities, or one sort order.")
    min: int | None = Field(None, description="Inclusive lower bound to set. Null leaves it as it is.")
    max: int | None = Field(None, description="Inclusive upper bound to set. Null leaves it as it is.")
    radius: int | None = Field(None, description="Distance around the cities. Null leaves it as it is.")
    part: Part | None = Field(None, description="Limits remove, shift, soften or firm to one part of the field.")
    amount: int | None = Field(None, ge=-(10**10), le=10**10, description="shift by this much; negative is down.")
    percent: int | None = Field(None, ge=-99, le=1000, description="shift by this share; negative is down.")
    quote: str = Field("", max_length=2000, description="The shopper's own words that ask for this, copied exactly.")

    @model_validator(mode="after")
    def makes_sense(self) -> Self:
        if self.field == "sort":
            if self.op != "remove" and not (self.op == "set" and len(self.values) == 1 and self.values[0] in SORTS):
                raise ValueError(f"sort is removed, or set to one of {', '.join(SORTS)}")
            return self
        kind = FIELDS[self.field].kind
        if self.values and kind is Kind.RANGE:
            raise ValueError(f"{self.field} takes min and max, not values")
        if not all(fold(value) for value in self.values):
            raise ValueError("a value needs a letter or a digit")
        self.wanted().check(self.field)
        if self.part and self.part not in PARTS[kind]:
            raise ValueError(f"{self.field} has the parts {' and '.join(PARTS[kind])}")
        if self.op not in ("set", "add") and (self.min, self.max, self.radius) != (None, None, None):
            raise ValueError("only set and add take min, max or radius")
        if self.op in ("set", "add", "exclude", "allow") and self.wanted() == NOTHING:
            raise ValueError(f"{self.op} needs a value or a bound; to clear a field use remove")
        if (self.amount is not None) + (self.percent is not None) != (self.op == "shift"):
            raise ValueError("shift, and only shift, takes either amount or percent")
        if self.op == "shift" and (kind not in (Kind.RANGE, Kind.PLACE) or self.part == "cities"):
            raise ValueError("only a number or a radius can shift")
        return self

    def wanted(self) -> Condition:
        listed = {wanted_part(self.field): tuple(dict.fromkeys(self.values))} if self.values else {}
        return Condition(min=self.min, max=self.max, radius=self.radius).but(**listed)


def wanted_part(name: str) -> Part:
    """Where a field keeps the values that are asked for: any, all or cities."""
    return PARTS[FIELDS[name].kind][0]
