"""Facts that a file leaves out, filled in only where one value is possible. Sales prose is never read."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from search.catalogue import Model
from search.stock.vocabulary import DATA, PATTERNS, plain, tables, words

BADGES = tables("badges")
# A second fuel in the same name is the engine that these are built on.
BUILT_ON_AN_ENGINE = ("plugin_hybrid", "hybrid", "cng", "lpg")
DERIVABLE = ("body", "fuel", "transmission", "drivetrain", "seats", "doors")
DISPLACEMENT = re.compile(r"\d[.,]\d ?d\b", re.IGNORECASE)


def settled_body(body: str, cell: str, listed: Model | None) -> str:
    """Americans call a pickup a truck, and a minivan a van."""
    if not listed or (body in listed.bodies and not (cell.lower() == "truck" and "pickup" in listed.bodies)):
        return body
    return next((other for other in DATA["loose_bodies"].get(body, ()) if other in listed.bodies), body)


def sold_as(listed: Model | None) -> dict[str, Any]:
    """The values that the catalogue allows a model, by field."""
    return {"body": listed.bodies, "fuel": listed.fuels, "seats": listed.seats} if listed else {}


@lru_cache(maxsize=20_000)
def facts_from(listed: Model | None, trim: str, engine: str, body_text: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """What the vehicle's own names say, and what its model says. A name that says two things gives None."""
    text = words(f"{trim} {engine}")
    said: dict[str, Any] = {}
    for name, badges in BADGES.items():
        found = set(badges.found(text if name == "fuel" else words(trim)))
        if name == "fuel" and DISPLACEMENT.search(trim):
            found.add("diesel")
        if found:
            said[name] = _one(name, found)
    # The "2.0 D" and "2.2d" of a diesel are not doors.
    counted = plain(DISPLACEMENT.sub("", f"{body_text} {trim}"))
    for name in ("seats", "doors"):
        if match := PATTERNS[name].search(counted):
            said[name] = int(match[1]) or None
    possible = sold_as(listed)
    # A "Gran Coupe" is a sedan and an "SUV Coupe" an SUV, so a body's word counts only if the model had that body.
    if possible.get("body") and said.get("body") not in possible["body"] | {"truck", "convertible"}:
        said.pop("body", None)
    return said, {name: next(iter(values)) for name, values in possible.items() if len(values) == 1}


def facts_from_options(items: Iterable[str]) -> dict[str, Any]:
    found: dict[str, set[Any]] = {}
    for item in items:
        for name, value in _in_option(item):
            found.setdefault(name, set()).add(value)
    return {name: _one(name, values) for name, values in found.items()}


def first_known(name: str, *sources: Mapping[str, Any]) -> Any:
    return next((source[name] for source in sources if name in source), None)


def _one(name: str, found: set[Any]) -> Any:
    if name == "fuel" and (special := [fuel for fuel in BUILT_ON_AN_ENGINE if fuel in found]):
        return special[0]
    return next(iter(found)) if len(found) == 1 else None


@lru_cache(maxsize=20_000)
def _in_option(item: str) -> tuple[tuple[str, Any], ...]:
    """Items such as "electric windows" and "automatic headlights" say nothing of the fuel or the gearbox."""
    text = tuple(item.split())
    found: list[tuple[str, Any]] = [("drivetrain", value) for value in BADGES["drivetrain"].found(text[:3])]
    if text in BADGES["fuel"].values or PATTERNS["engine"].search(item):
        found += [("fuel", fuel) for fuel in BADGES["fuel"].found(text) if fuel != "electric" or len(text) == 1]
    if item in ("automatic", "manual") or PATTERNS["gearbox"].search(item):
        found += [("transmission", value) for value in BADGES["transmission"].found(text)[:1]]
    if seats := PATTERNS["seats"].search(item):
        found.append(("seats", int(seats[1]) or None))
    return tuple(found)
