"""Towns and postcodes, and when an ordinary word such as "reading" is one."""

from assistant.reader.name_spotting import Found
from assistant.reader.tokens import text_at
from assistant.reader.vehicle_names import VehicleNamer
from assistant.reader.vocabulary import WELL_KNOWN_POPULATION, Meaning, english
from search.places import Place, place_for_postcode, place_names, region_code, region_names

# A town whose name is an ordinary word needs this many people, or a capital letter, to be read as one.
SIZEABLE_POPULATION = 50_000
_INTRODUCTIONS = (["this", "is"], ["name", "is"], ["i", "am"], ["call", "me"])


class TownNamer(VehicleNamer):
    def _leads_to_place(self, start: int) -> bool:
        previous = text_at(self.tokens, start - 1)
        if previous == "in" and text_at(self.tokens, start - 2) in ("interested", "trading", "trade"):
            return False
        if previous in ("or", "and", "/", ",", "&", "plus") and len(self.earlier) > 1:
            return next((one.field for one in reversed(self.earlier[-3:-1]) if one.kind != "mark"), "") == "location"
        if any(one.kind == "field" and one.field == "location" for one in self.earlier[-2:]):
            return previous in (":", "-", "is", "=", "location", "city")
        travelling = text_at(self.tokens, start - 2) in ("drive", "travel", "go", "come", "up", "down", "out")
        if previous == "to" and travelling:
            return bool(self.wishes.cities)
        if previous in ("of", "from", "to"):
            return any(one.amount or one.says("near", "about") or one.is_word("moving") for one in self.earlier[-2:])
        return self.words.is_a("before_place", previous)

    def _adds_a_town(self, start: int) -> bool:
        """“Plus Tacoma”, straight after Seattle."""
        return self.just_placed and text_at(self.tokens, start - 1) in ("plus", "and", "or", "add", "also", "include")

    def _follows_place(self, end: int) -> bool:
        return self.words.is_a("after_place", text_at(self.tokens, end))

    def _town(self, start: int) -> Found | None:
        market = self.words.language.market
        if self.tokens[start].kind == "number":
            return self._zip_code(start)
        if postcode := self._postcode(start):
            return postcode
        if self.tokens[start].text in ("or", "and"):
            # "Or Ford" is no Orford.
            return None
        for key, end in self._keys(start):
            places = place_names(market).get(key, ())
            if key in region_names(market) and key not in self.words.cities and not self._is_large(places):
                if self._leads_to_place(start) or not (self.words.language.is_ordinary(key) or key in self.words.names):
                    return Meaning("wish", "region"), end
            elif places or key in self.words.cities:
                region, after = self._region(end, places)
                if region or self._is_used_as_town(key, places, start, end):
                    return Meaning("value", self._label(key, places, region), "location"), after
        return None

    @staticmethod
    def _is_large(places: tuple[Place, ...]) -> bool:
        return bool(places) and places[0].population >= WELL_KNOWN_POPULATION

    def _is_used_as_town(self, key: str, places: tuple[Place, ...], start: int, end: int) -> bool:
        language, tokens = self.words.language, self.tokens[start:end]
        stocked = key in self.words.cities or any(place.name in self.words.cities.values() for place in places[:1])
        sizeable = stocked or tokens[0].capital or places[0].population >= WELL_KNOWN_POPULATION
        cued = self._leads_to_place(start) or (sizeable and self._follows_place(end)) or self.asked_for_place
        named = [text_at(self.tokens, start - back) for back in (2, 1)] in _INTRODUCTIONS
        named |= [one.kind for one in self.earlier[-2:]] == ["my", "word"] and self.earlier[-1].is_word("person")
        if (named and not self._follows_place(end)) or self.words.is_a("abroad", key):
            return False
        capital = tokens[0].capital and start > 0 and self.tokens[start - 1].kind != "mark"
        if all(token.text in language.words for token in tokens) and not stocked:
            return self._is_large(places) and (cued or capital) and (len(tokens) > 1 or capital)
        if len(tokens) == 1 and key in english():
            if cued:
                return stocked or capital or places[0].population >= SIZEABLE_POPULATION
            known = stocked or self._is_large(places)
            listed = (
                start and self.tokens[start - 1].text in (",", "sale") and text_at(self.tokens, end) in ("", ",", ".")
            )
            if stocked and listed:
                return True
            if (
                stocked
                and self.wishes.cities
                and text_at(self.tokens, end) in ("too", "also", "as", "instead", "would", "is", "works")
            ):
                return True
            if (
                known
                and text_at(self.tokens, end) in ("or", "and", "/")
                and any(key in self.words.cities for key, _end in self._keys(end + 1))
            ):
                return True
            return known and (capital or (len(self.tokens) <= 5 and self._stands_as_noun(key, start, end, stocked)))
        if text_at(self.tokens, start - 1) in ("my", "your", "our") and not (stocked or self._is_large(places)):
            return False
        moving_on = bool(self.wishes.cities) and len(self.tokens) <= 6
        return stocked or cued or self._is_large(places) or (len(key) > 3 and (moving_on or len(self.tokens) <= 3))

    def _region(self, end: int, places: tuple[Place, ...]) -> tuple[str, int]:
        """The state or county after a town, where a town of that name lies in it."""
        market = self.words.language.market
        start = end + (text_at(self.tokens, end) == ",")
        for key, after in self._keys(start):
            code = region_code(market, key)
            if code and any(place.region == code for place in places):
                token = self.tokens[start]
                shouted = token.capital and text_at(self.tokens, after) in ("", ".", ",", "\n", "?")
                if len(key) > 2 or shouted or key not in self.words.language.words:
                    return code, after
        return "", end

    def _label(self, key: str, places: tuple[Place, ...], region: str) -> str:
        if region:
            return next(place.label for place in places if place.region == region)
        name = self.words.cities.get(key) or places[0].name
        towns = self.words.stock.towns(name)
        return towns[0].label if len(towns) == 1 else name

    def _postcode(self, start: int) -> Found | None:
        """A whole British postcode, or its first half where a place is expected."""
        town = self.words.language.postcode_areas.get(self.tokens[start].written)
        rest = self.tokens[start + 1 : start + 5]
        if not town or not rest or not (rest[0].glued and rest[0].kind == "number" and len(rest[0].text) <= 2):
            return None
        shape = "".join("9" if one.kind == "number" else "a" * len(one.written) or "." for one in rest)
        whole = next((length for length, form in ((4, "9a9aa"), (3, "99aa")) if shape.startswith(form)), 0)
        if whole or self._leads_to_place(start) or self.asked_for_place:
            return Meaning("value", town, "location"), start + 1 + (whole or 1)
        return None

    def _zip_code(self, start: int) -> Found | None:
        token = self.tokens[start]
        if token.end - token.start != 5 or not (place := place_for_postcode(self.words.language.market, token.text)):
            return None
        recent = [text_at(self.tokens, start - back) for back in (1, 2, 3)]
        round_figure = token.text.endswith("00")
        named = any(word in ("zip", "zipcode", "postcode") for word in recent) or self.asked_for_place
        placed = self._leads_to_place(start) or len(self.tokens) == 1 or self._follows_place(start + 1)
        after_town = bool(self.earlier) and self.earlier[-1].field == "location"
        if named or (not round_figure and (placed or after_town)):
            return Meaning("value", place.label, "location"), start + 1
        return None
