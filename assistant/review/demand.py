"""Unmet demand: the searches that found nothing, grouped by kind of vehicle, budget and city."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from assistant.models.review import TurnNote
from assistant.redaction import redact
from assistant.review.differences import in_words
from search import query, wording
from search.constraints import Constraints
from search.names import StockNames

# What makes a kind of vehicle, in the order in which it is said.
KIND = (("fuel", "any"), ("tags", "all"), ("make_model", "any"), ("body", "any"))
BUDGET_STEPS = (10, 15, 20, 25, 30, 40, 50, 75)
BUDGETS = tuple(step * 10**power for power in range(2, 9) for step in BUDGET_STEPS)


@dataclass
class Want:
    kind: str
    budget: str
    city: str
    conversations: set[int] = field(default_factory=set)
    # Each whole search in the group, and how many conversations made it.
    searches: Counter[str] = field(default_factory=Counter)
    latest_run: int = 0

    @property
    def commonest(self) -> Constraints:
        return Constraints(must=json.loads(self.searches.most_common(1)[0][0]))

    def commonest_in_words(self, names: StockNames) -> str:
        return in_words(self.commonest, names)

    def matches_now(self, names: StockNames) -> int:
        return query.matching(self.commonest.must, names).count()


def unmet_demand(notes: QuerySet[TurnNote], names: StockNames) -> list[Want]:
    """Most wanted first. A conversation counts once in a group, however often it asked."""
    wants: dict[tuple[str, str, str], Want] = {}
    labels = _Labels(names)
    latest = notes.exclude(unmet="").values_list("unmet", "conversation").annotate(Max("run"))
    for search, conversation, run in latest:
        key = labels.of(search)
        want = wants.get(key) or wants.setdefault(key, Want(*key))
        want.conversations.add(conversation)
        want.searches[search] += 1
        want.latest_run = max(want.latest_run, run)
    return sorted(wants.values(), key=lambda want: (-len(want.conversations), -want.latest_run))


def by_facet(wants: list[Want], facet: str) -> list[tuple[str, int]]:
    askers: dict[str, set[int]] = defaultdict(set)
    for want in wants:
        askers[getattr(want, facet)] |= want.conversations
    return Counter({label: len(held) for label, held in askers.items()}).most_common()


class _Labels:
    """Thousands of searches share a few kinds, budgets and cities, so each is worded once."""

    def __init__(self, names: StockNames) -> None:
        self.names = names
        self.of = cache(self._of)
        self.kind, self.budget, self.city = cache(self._kind), cache(self._budget), cache(self._city)

    def _of(self, search: str) -> tuple[str, str, str]:
        must: dict[str, Any] = defaultdict(dict, json.loads(search))
        kind = tuple(tuple(sorted(must[name].get(part, ()))) for name, part in KIND)
        cities = tuple(sorted(must["location"].get("cities", ())))
        return self.kind(kind), self.budget(must["price"].get("max")), self.city(cities)

    def _kind(self, kind: tuple[tuple[str, ...], ...]) -> str:
        words = (
            " / ".join(wording.value_words(name, value, self.names) for value in values)
            for (name, _part), values in zip(KIND, kind, strict=True)
        )
        label = redact(" ".join(filter(None, words)))
        return label[:1].upper() + label[1:] or _("Any vehicle")

    def _budget(self, most: int | None) -> str:
        if most is None:
            return _("No budget given")
        return _("Up to %s") % wording.money(next(top for top in BUDGETS if top >= most), self.names.market)

    def _city(self, cities: tuple[str, ...]) -> str:
        return redact(" / ".join(cities)) or _("Anywhere")
