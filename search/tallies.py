from collections import Counter

from django.db.models import QuerySet

from search import query
from search.models import Vehicle
from search.names import StockNames


def tally(rows: QuerySet[Vehicle], name: str, names: StockNames, *, by_model: bool = False) -> dict[str, int]:
    """How many of the rows have each value of a field that is not a number, commonest first. Unknowns are left out."""
    column = {"make_model": "nameplate", "tags": "tags__slug"}.get(name, name)
    labels = {}
    if name == "make_model":
        labels = {model.id: f"{model.make} {model.model}" if by_model else model.make for model in names.models}
    elif name == "location":
        labels = {place.id: place.label for place in names.places}
    counts: Counter[str] = Counter()
    for value, count in query.facets(rows, [column]).counts[column].items():
        for one in value if isinstance(value, tuple) else (labels.get(value) if labels else value,):
            if one:
                counts[one] += count
    return dict(sorted(counts.items(), key=lambda entry: (-entry[1], entry[0])))
