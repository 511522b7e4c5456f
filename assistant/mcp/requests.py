"""What each MCP tool takes, and the ordinary tool calls that it stands for. A docstring is what a client reads."""

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field, create_model, model_validator

from assistant.tools import inputs
from assistant.tools.inputs import ToolCall, call
from search.changes import Name
from search.constraints import MAX_VALUES, PARTS, Constraints, FieldName, Frozen, SortName, one_of
from search.fields import FIELDS, Kind
from search.restating import changes_for

MOST_PAGES = 20
HINTS = {
    "make_model": 'A make, or a make and model: "Toyota", "Honda Civic".',
    "location": 'Cities such as "Austin, TX". Without a radius, only those cities.',
    "needs": "Named bundles of preferences. They only rank, so they belong under prefer.",
}


def _condition_model(name: str) -> Any:
    field = FIELDS[name]
    value: Any = Annotated[str, one_of(field.values)] if field.values else Name
    parts: dict[str, Any] = {
        part: (int | None, None)
        if field.kind is Kind.RANGE or part == "radius"
        else (list[value], Field([], max_length=MAX_VALUES))
        for part in PARTS[field.kind]
    }
    return create_model(name, __base__=Frozen, __doc__=HINTS.get(name), **parts)


if TYPE_CHECKING:
    Conditions = Frozen
else:
    Conditions = create_model(
        "Conditions", __base__=Frozen, **{name: (_condition_model(name) | None, None) for name in FIELDS}
    )


class Request(Frozen):
    def calls(self) -> list[ToolCall]:
        raise NotImplementedError


class Filtered(Request):
    must: Conditions = Field(Conditions(), description="Hard constraints. Bounds are inclusive.")

    @model_validator(mode="after")
    def fits_the_fields(self) -> Filtered:
        self.calls()
        return self

    def wanted(self) -> Constraints:
        return Constraints.model_validate(self.model_dump(exclude_defaults=True, include={"must", "prefer", "sort"}))

    def search(self) -> ToolCall:
        return call(inputs.ChangeSearch(changes=changes_for(self.wanted())))


class SearchVehicles(Filtered):
    """Find vehicles for sale. Every one returned meets every hard constraint now. Twelve come to a page."""

    prefer: Conditions = Field(Conditions(), description="Wishes that only rank.")
    sort: SortName = "best"
    page: int = Field(1, ge=1, le=MOST_PAGES)

    def calls(self) -> list[ToolCall]:
        return [self.search(), *[call(inputs.MoreResults())] * (self.page - 1), call(inputs.DescribeVehicles())]


class StockSummary(Filtered):
    """Count the vehicles that meet the constraints, by the values of one field or with the span of one figure."""

    field: FieldName | None = Field(None, description="Null gives the count alone.")

    def calls(self) -> list[ToolCall]:
        return [self.search(), call(inputs.SummariseStock(field=self.field))]


class VehicleDetails(Request):
    """All the listed facts about one vehicle, as they are now."""

    stock_id: Name

    def calls(self) -> list[ToolCall]:
        return [call(inputs.DescribeVehicles(stock_ids=[self.stock_id]))]


class CompareVehicles(Request):
    """Put vehicles side by side. With `pick`, it names those at that end of the first field."""

    stock_ids: list[Name] = Field(min_length=2, max_length=inputs.PAGE_SIZE)
    fields: list[FieldName] = Field([], max_length=30, description="Empty gives every field.")
    pick: inputs.Extreme | None = None

    @model_validator(mode="after")
    def picks_by_a_figure(self) -> CompareVehicles:
        if self.pick and not (self.fields and FIELDS[self.fields[0]].kind is Kind.RANGE):
            raise ValueError("pick needs a first field that is a number")
        return self

    def calls(self) -> list[ToolCall]:
        return [call(inputs.DescribeVehicles(stock_ids=self.stock_ids, fields=self.fields, pick=self.pick))]
