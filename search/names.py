"""The names that this installation knows: its stock's models and places, and staff's tags, needs and synonyms.

A plain value with no database behind it. `search.installation.stock_names()` gives the current one.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from search.catalogue import catalogue
from search.constraints import Condition
from search.fields import FIELDS
from search.markets import LOCAL_WORDS, Market
from search.places import find_places
from search.text import fold

# A namesake is worth asking about when it is a city in its own right, or not far behind the largest.
RIVAL_POPULATION = 60_000
RIVAL_SHARE = 0.25


@dataclass(frozen=True)
class StockModel:
    id: int
    make: str
    model: str
    bodies: frozenset[str] = frozenset()
    trims: frozenset[str] = frozenset()


@dataclass(frozen=True)
class StockPlace:
    id: int
    city: str
    region: str
    point: tuple[float, float] | None
    label: str
    in_stock: bool = True


@dataclass(frozen=True)
class Label:
    """A tag, or a need with the preferences that it stands for."""

    id: int
    name: str
    phrases: tuple[str, ...]
    preferences: Mapping[str, Condition] = field(default_factory=dict)
    caveat: str = ""


@dataclass(frozen=True)
class Town:
    """A city that a shopper named. One that no gazetteer or vehicle knows has no point."""

    city: str
    region: str
    point: tuple[float, float] | None
    label: str


@dataclass(frozen=True, eq=False)
class StockNames:
    market: Market
    models: tuple[StockModel, ...] = ()
    places: tuple[StockPlace, ...] = ()
    tags: Mapping[str, Label] = field(default_factory=dict)
    needs: Mapping[str, Label] = field(default_factory=dict)
    # (phrase, field, value)
    synonyms: tuple[tuple[str, str, str], ...] = ()

    @cached_property
    def _models_by_name(self) -> dict[str, tuple[str, list[StockModel]]]:
        found: dict[str, tuple[str, list[StockModel]]] = {}
        for model in self.models:
            words = model.model.split()
            for count in range(len(words) + 1):
                name = " ".join((model.make, *words[:count]))
                found.setdefault(fold(name), (name, []))[1].append(model)
        return found

    @cached_property
    def _places_by_city(self) -> dict[str, list[StockPlace]]:
        found: dict[str, list[StockPlace]] = {}
        for place in self.places:
            found.setdefault(fold(place.city), []).append(place)
        return found

    @cached_property
    def _values_by_field(self) -> dict[str, dict[str, str]]:
        local = LOCAL_WORDS[self.market.code]
        return {
            name: {key: str(local.get(key, label)) for key, label in FIELDS[name].values.items()}
            | {key: label.name for key, label in self.labels_of(name).items()}
            for name in FIELDS
        }

    def values_of(self, field_name: str) -> Mapping[str, str]:
        """The label of each listed value, in the market's words. Empty for a figure, a model, a trim or a place."""
        return self._values_by_field[field_name]

    def value_named(self, field_name: str, typed: str) -> str | None:
        """The listed value that staff mean by its key, its label or the market's word for it."""
        usual = FIELDS[field_name].values
        for key, label in self.values_of(field_name).items():
            if fold(typed) in (fold(key), fold(label), fold(str(usual.get(key, key)))):
                return key
        return None

    def labels_of(self, field_name: str) -> Mapping[str, Label]:
        """The values that staff define for a field. Empty for any field but tags and needs."""
        return {"tags": self.tags, "needs": self.needs}.get(field_name, {})

    def models_named(self, name: str) -> list[StockModel]:
        """The models in stock that a make, or a make and the first words of a model, stands for."""
        return self._models_by_name.get(fold(name), ("", []))[1]

    def places_named(self, town: Town) -> list[StockPlace]:
        namesakes = self._places_by_city.get(fold(town.city), [])
        return [place for place in namesakes if not (place.region and town.region) or place.region == town.region]

    def spelling_of(self, name: str) -> str | None:
        """How the stock or the catalogue writes a make, or a make and model. None where neither knows it."""
        if stocked := self._models_by_name.get(fold(name)):
            return stocked[0]
        known = catalogue(self.market)
        words = name.split()
        for split in range(len(words), 0, -1):
            if make := known.find_make(" ".join(words[:split])):
                rest = " ".join(words[split:])
                if not rest:
                    return make.name
                if model := known.find_model(make.name, rest):
                    return model.full_name
                if stocked := self._models_by_name.get(fold(make.name + rest)):
                    return stocked[0]
        bare = {model.full_name for model in known.models if fold(model.name) == fold(name)}
        return bare.pop() if len(bare) == 1 else None

    def bodies_of(self, name: str) -> frozenset[str]:
        """The bodies that a model can have. Empty for a make, and where we can't tell."""
        stocked = self.models_named(name)
        if stocked and fold(stocked[0].make) == fold(name):
            return frozenset()
        known = catalogue(self.market)
        listed = [model] if (model := known.named(name)) else []
        # "Ioniq" stands for its whole family. Once the stock answers to a name, only siblings in stock count.
        if not known.find_make(name) and not (listed and stocked):
            listed += [one for one in known.models if one.full_name.casefold().startswith(f"{name.casefold()} ")]
        return frozenset[str]().union(*(one.bodies for one in listed), *(one.bodies for one in stocked))

    def towns(self, name: str) -> list[Town]:
        """What a city's name can mean, settled by the region given and then by where the stock is.

        The likeliest comes first. Several are worth a question, and none means that nobody knows the name.
        """
        places = find_places(self.market, name)
        towns = [Town(place.name, place.region, (place.latitude, place.longitude), place.label) for place in places]
        stocked = [town for town in towns if any(place.in_stock for place in self.places_named(town))]
        if exact := [town for town in stocked if any(p.region == town.region for p in self.places_named(town))]:
            return _distinct(exact)
        city, _, region = name.partition(",")
        for place in self._places_by_city.get(fold(city), []):
            if (place.in_stock or not towns) and fold(region) in ("", fold(place.region)):
                return [Town(place.city, place.region, place.point, place.label)]
        rivals = [
            town
            for town, place in zip(towns, places, strict=True)
            if place.name == places[0].name
            and place.population >= min(RIVAL_POPULATION, RIVAL_SHARE * places[0].population)
        ]
        regions = {place.region for place in self.places if place.in_stock}
        return stocked[:1] or _distinct([town for town in rivals if town.region in regions] or rivals)

    def town(self, name: str) -> Town:
        """The town that a city in the constraints stands for."""
        towns = self.towns(name)
        labelled = [town for town in towns if town.label == name]
        return (labelled or towns or [Town(name, "", None, name)])[0]


def _distinct(towns: list[Town]) -> list[Town]:
    by_label: dict[str, Town] = {}
    for town in towns:
        by_label.setdefault(town.label, town)
    return list(by_label.values())
