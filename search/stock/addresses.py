"""A city and region, from a city's cell, a one-line address or a postcode."""

import re

from django.utils.translation import gettext as _

from search.markets import Market
from search.places import find_places, place_for_postcode, region_code
from search.stock.locations import namesakes
from search.stock.problems import Unusable
from search.text import fold

JSON_PART = r"""\b%s["']?\s*:\s*(?:"([^"]*)"|'([^']*)')"""
POSTCODE = re.compile(r"\b(?:\d{4,6}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2})\b")
COUNTRIES = frozenset(("us", "usa", "united states", "uk", "gb", "united kingdom", "india"))


def place_in(market: Market, city: str, region: str, address: str, postcode: str) -> tuple[str, str, bool]:
    """The city and the region, and whether the city was worked out from a postcode."""
    region = _region(market, region)
    if address.startswith("{"):
        city, region = city or _json_part(address, "city"), region or _region(market, _json_part(address, "region"))
    elif address and not city:
        city, found = _in_line(market, address, sure=False)
        region, postcode = region or found, postcode or "".join(POSTCODE.findall(address)[-1:])
    if city and ("," in city or not find_places(market, city, region)):
        city, found = _in_line(market, city, sure=True, region=region)
        region = region or found
    if not city and postcode and (place := place_for_postcode(market, postcode.split(".")[0].zfill(5))):
        return place.name, place.region, True
    return _spelled(market, city, region), region, False


def town_in(market: Market, text: str) -> tuple[str, str]:
    """The one town that a person means by "Omaha, NE". Raises Unusable if it is unknown, or could be several."""
    city, region, _derived = place_in(market, text.strip(), "", "", text.strip())
    towns = namesakes(market, city, region)
    if not towns:
        raise Unusable(_("We don't know the town “%s”. Check its spelling, or give the nearest larger one.") % text)
    if len(towns) > 1:
        choices = " / ".join(f"{town.name}, {town.region}" for town in towns[:6])
        raise Unusable(_("“%(name)s” could be several towns. Say which: %(all)s.") % {"name": text, "all": choices})
    return towns[0].name, towns[0].region


def _region(market: Market, text: str) -> str:
    if text.casefold() in COUNTRIES or (market.code == "in" and text.upper() == "IN"):
        return ""
    return region_code(market, text) or text


def _json_part(address: str, key: str) -> str:
    match = re.search(JSON_PART % key, address)
    return match[1] or match[2] or "" if match else ""


def _in_line(market: Market, line: str, *, sure: bool, region: str = "") -> tuple[str, str]:
    """The last part that is a town. When we are `sure` that the line names one, an unknown name will do."""
    parts = [part.strip() for part in POSTCODE.sub("", line).split(",")]
    parts = [part for part in parts if part and part.casefold() not in COUNTRIES]
    if not parts:
        return "", ""
    town, _space, last = parts[-1].rpartition(" ")
    if code := region_code(market, parts[-1]):
        if len(parts) > 1 or not find_places(market, parts[-1], region):
            region, parts, sure = code, parts[:-1], True
    elif len(last) == 2 and (code := region_code(market, last)):
        region, parts[-1] = code, town
    for part in reversed(parts):
        # "Omaha / Council Bluffs" names an area after its towns.
        for name in (part, *map(str.strip, re.split(r"[/(\d-]", part))):
            if find_places(market, name, region):
                return name, region
    if not (sure and parts) or parts[-1][0].isdigit():
        return "", region
    return parts[-1] if region else parts[0], region


def _spelled(market: Market, city: str, region: str) -> str:
    """As the gazetteer spells it, where only case, accents or punctuation differ."""
    known = (place.name for place in find_places(market, city, region) if fold(place.name) == fold(city))
    return next(known, city.title() if city.islower() or city.isupper() else city)
