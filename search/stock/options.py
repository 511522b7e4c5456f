from pydantic import BaseModel, ConfigDict

PRICE_UNITS = {"one": 1, "thousand": 1000, "lakh": 100_000, "million": 1_000_000, "crore": 10_000_000}


class Options(BaseModel):
    """What a person tells the importer about a file. It works out the rest."""

    model_config = ConfigDict(frozen=True)

    # Headings by field, where they differ from the importer's own choice. An empty list leaves the field out.
    columns: dict[str, list[str]] = {}
    # A value by field. It stands in for the column, or fills its blanks if the field is in `columns` too.
    fixed: dict[str, str] = {}
    price_unit: str = ""
    currency: str = ""
