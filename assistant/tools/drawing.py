"""Every path that shows a listed vehicle draws it here, from its live row and through the recheck."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.utils import timezone

from assistant.tools.state import Facts, Listed, Listing
from search.constraints import Constraints
from search.explain import split_preferences
from search.fields import FIELDS
from search.names import StockNames
from search.recheck import Live, objection, read_by_stock_id, read_live
from search.scoring import score_parts


@dataclass(frozen=True)
class Drawn:
    """A place in a list. Its vehicle is a match only while `gone` is empty."""

    position: int | None
    listed: Listed
    live: Live | None
    gone: str


def draw(listing: Listing | None, names: StockNames) -> list[Drawn]:
    if listing is None or not listing.items:
        return []
    live = read_live([item.id for item in listing.items])
    must = listing.constraints.must
    return [
        Drawn(position, item, live.get(item.id), objection(live.get(item.id), must, names, lenient=listing.unconfirmed))
        for position, item in enumerate(listing.items, 1)
    ]


def draw_by_stock_id(stock_ids: list[str], constraints: Constraints, names: StockNames) -> list[Drawn]:
    """Vehicles from outside any list, in the order given, each judged against the current search."""
    rows = read_by_stock_id(stock_ids).values()
    return [
        Drawn(None, listed(live, constraints, names), live, objection(live, constraints.must, names))
        for live in sorted(rows, key=lambda live: stock_ids.index(live.vehicle.stock_id))
    ]


def listed(live: Live, constraints: Constraints, names: StockNames) -> Listed:
    vehicle = live.vehicle
    return Listed(
        id=vehicle.pk,
        stock_id=vehicle.stock_id,
        title=str(vehicle),
        price=vehicle.price,
        preferences_met=sum(wish.weight for wish in split_preferences(live, constraints, names)[0]),
        score_parts=score_parts(vehicle, timezone.now().year),
    )


def facts(drawn: Drawn, constraints: Constraints, names: StockNames) -> Facts:
    live = drawn.live
    if live is None:
        item = drawn.listed
        return Facts(
            stock_id=item.stock_id, title=item.title, make="", model="", position=drawn.position, gone=drawn.gone
        )
    away = live.distance_from(constraints.cities, names)
    return Facts(
        stock_id=live.vehicle.stock_id,
        title=str(live.vehicle),
        make=live.vehicle.make,
        model=live.vehicle.model,
        position=drawn.position,
        gone=drawn.gone,
        distance=None if away is None else round(away),
        values={name: value for name in FIELDS if (value := live.value(name)) is not None},
    )


@dataclass
class LiveFacts(Sequence[Facts]):
    """The facts of a list's vehicles, read only when first looked at: most messages point at none of them."""

    listing: Listing | None
    constraints: Constraints
    names: StockNames

    def __len__(self) -> int:
        return len(self.listing.items) if self.listing else 0

    def __getitem__(self, index: Any) -> Any:
        return self._read[index]

    @cached_property
    def _read(self) -> list[Facts]:
        return [facts(one, self.constraints, self.names) for one in draw(self.listing, self.names)]
