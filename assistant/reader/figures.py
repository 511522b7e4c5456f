"""Stage 7: what each figure measures."""

from dataclasses import replace

from assistant.reader.amounts import WEIGHT_UNITS, Amount
from assistant.reader.mention import BOUNDS, EDGE, FORGETTING, SHIFTS, Clause, Mention, mentions_in
from assistant.reader.party import count_the_party
from assistant.reader.prices import add_up_funds, part_price_from_mileage
from assistant.reader.sizes import WEIGHTS, could_be
from assistant.reader.surroundings import (
    LONGEST_JOURNEY,
    field_word,
    is_another_cost,
    is_engine_size,
    is_no_load,
    is_terse,
    reaches_a_place,
)
from assistant.reader.unitless import DISTANCES, UnitlessMeasurer
from search.fields import RANGES

FIELD_OF_UNIT = {
    "money": "price",
    "odometer": "mileage",
    "seats": "seats",
    "people": "seats",
    "doors": "doors",
    "owners": "owners",
    "year": "year",
    "years": "year",
    "mpg": "economy",
    "km/l": "economy",
    "l/100km": "economy",
    "hp": "power",
    "kw": "power",
}


def _widens(mention: Mention) -> bool:
    return any(cue.text.startswith(("widen", "expand", "extend", "broaden")) for cue in mention.cues)


class Measurer(UnitlessMeasurer):
    """Settles the field of every amount in a message.

    Besides the search's own fields, that may be "radius", "monthly" for a payment, "aside" for a figure that is no wish
    (an age, a rent), or "" for one that may be a wish, and so is asked about or named as unused.
    """

    def settle(self) -> None:
        last = ""
        for clause in self.clauses:
            for mention in clause.mentions:
                if mention.amount and not mention.has("background"):
                    mention.field = self._field(mention, mention.amount, clause, last)
                    last = mention.field or last
        add_up_funds(self.clauses)
        part_price_from_mileage(self.clauses, self.market)
        count_the_party(self.clauses, asked=self._asked() == "seats")

    def _field(self, mention: Mention, amount: Amount, clause: Clause, last: str) -> str:
        # The field that the words beside the figure name, if any.
        label = field_word(mention, clause) or self._field_named_alone_before(clause)
        if amount.rate or label == "monthly":
            paid = (
                amount.rate != "other"
                and amount.unit in ("", "money", "pounds")
                and not is_another_cost(mention, clause)
            )
            return "monthly" if (paid and not amount.is_year) or label == "monthly" else "aside"
        if is_engine_size(mention, amount, clause):
            return ""
        if amount.unit == "pounds":
            weighed = label in WEIGHTS
            mention.amount = amount = replace(amount, unit="lb" if weighed else "money")
        if amount.unit == "years" and amount.upper and mention.text.endswith("model years") and amount.value >= 10:
            # "19-23 model years".
            mention.amount = replace(amount, value=2000 + amount.value, upper=2000 + amount.upper, unit="year")
            return "year"
        if amount.unit == "years":
            return "year" if self._is_vehicle_age(mention, clause) else "aside"
        if (
            amount.unit in ("", "money")
            and not label
            and not mention.has(*BOUNDS, *SHIFTS, "about")
            and is_another_cost(mention, clause)
        ):
            return "aside"
        if (
            clause.beside(mention, -1).is_word("by")
            and not mention.has(*SHIFTS)
            and amount.unit in ("", "money")
            and not amount.is_year
        ):
            # A shift, and we can't tell which way.
            return ""
        if amount.unit == "people" and (
            clause.beside(mention, -2).text == "between"
            or (amount.value <= 2 and mention.text.endswith("of us") and self._asked() != "seats")
        ):
            return "aside"
        if amount.unit in FIELD_OF_UNIT:
            return FIELD_OF_UNIT[amount.unit]
        if amount.unit in ("mi", "km"):
            return self._distance(mention, amount, clause, label)
        if amount.unit in WEIGHT_UNITS:
            return mention.field or self._weight(mention, label, clause)
        if amount.unit == "percent":
            return (label or self._shiftable()) if mention.has(*SHIFTS) else ""
        if amount.unit == "time" and clause.beside(mention, 1).text in ("of", "from", "drive"):
            places = [one for one in clause.of_kind("value") if one.field == "location" and mention.has(*BOUNDS)]
            for place in places:
                place.roles.add("near")
            return "" if places else "aside"
        if (
            amount.unit == "kids"
            and clause.says("want")
            and any(one.field in ("seats", "payload") for one in clause.mentions)
        ):
            return ""
        if amount.unit:
            return "" if amount.unit in ("spec", "down") else "aside"
        return self._unitless(mention, amount, clause, label, last)

    def _field_named_alone_before(self, clause: Clause) -> str:
        """“Mileage, 50 thousand at most”."""
        index = self.clauses.index(clause)
        before = self.clauses[index - 1].mentions if index else []
        said = [one for one in before if one.kind != "word" and not one.is_cue]
        named = next((one for one in reversed(said) if one.kind != "pointer"), EDGE)
        if named.kind != "field" or named.used or named.field not in RANGES or named.has(*FORGETTING, "any", "not"):
            return ""
        figures = [one.amount for one in clause.targets if one.amount]
        fits = (
            len(figures) == len(clause.targets) == 1
            and (figures[0].is_bare or (named.field == "mileage" and not figures[0].unit and self._holds("price")))
            and could_be(figures[0], named.field, self.market)
        )
        named.used = fits and named.field != "price"
        return named.field if len(said) == 1 or named.used else ""

    def _is_vehicle_age(self, mention: Mention, clause: Clause) -> bool:
        if any(clause.beside(mention, step).is_word("person") for step in (-1, -2, 1)) and not (
            mention.has(*SHIFTS) or clause.is_request
        ):
            return False
        if clause.beside(mention, -1).text == "after" or (
            clause.beside(mention, 1).text == "of" and not clause.says("want")
        ):
            return False
        if clause.beside(mention, 1).kind == "content" and not mention.text.endswith("old"):
            # "The ten year rule".
            return False
        if mention.has(*BOUNDS, *SHIFTS):
            return not any(one.kind == "topic" for one in clause.mentions)
        if self._holds("year") and (
            mention.has("ok") or clause.beside(mention, -1).text in ("make it", "make that", "say", "try", "ok")
        ):
            return True
        described = clause.beside(mention, 1).kind == "value" or clause.beside(mention, 1).is_word("vehicle")
        alone = not clause.has_word("person", "for") and not clause.says("have") and not clause.of_kind("my")
        return mention.text.endswith(("old", "purana")) and (described or (alone and len(self.clauses) <= 3))

    def _distance(self, mention: Mention, amount: Amount, clause: Clause, label: str) -> str:
        if max(amount.ends) > LONGEST_JOURNEY:
            travelled = clause.beside(mention, -1).text in ("drive", "do", "cover", "travel", "put", "clock")
            return "aside" if travelled and not mention.has(*BOUNDS) else "mileage"
        if reaches_a_place(mention, clause):
            return "radius"
        if label in DISTANCES and not (label == "mileage" and amount.value < LONGEST_JOURNEY):
            return label
        placed = any(one.field == "location" and one.text != "place" for one in clause.mentions)
        if mention.has("ok") and not placed and self._recent_fields()[:1] == ["range"]:
            return "range"
        if placed or any(cue.text in ("within", "inside") for cue in mention.cues):
            return "radius"
        fuels = [one.value for one in mentions_in(self.clauses) if one.field == "fuel"]
        electric = "electric" in (*fuels, *self.state.constraints.get("must", "fuel").any)
        ranged = any(one.field == "range" for one in mentions_in(self.clauses)) or self._holds("range")
        willing = (
            clause.has_word("ought")
            or clause.is_request
            or mention.has(*SHIFTS)
            or any(one.text in ("would", "could", "will", "shall", "happy", "willing") for one in clause.mentions)
        )
        if not mention.has(*BOUNDS, "about") and not amount.or_more and not is_terse(clause) and not willing:
            return "aside"
        if self.state.constraints.cities and (
            mention.has(*SHIFTS) or _widens(mention) or clause.beside(mention, -1).text == "drive"
        ):
            return "range" if self._recent_fields()[:1] == ["range"] else "radius"
        if (electric or ranged) and not mention.has("max", "under"):
            return "range"
        somewhere = any(one.field == "location" for one in mentions_in(self.clauses))
        if self.state.constraints.cities or somewhere:
            return "radius"
        if clause.has_word("ought") and mention.has("min", "over"):
            return "range"
        return "mileage" if mention.has("max", "under") else "aside"

    def _weight(self, mention: Mention, label: str, clause: Clause) -> str:
        if label in WEIGHTS:
            return label
        if is_no_load(mention, clause):
            return "aside"
        for near in (clause, *self.clauses):
            for named in near.of_kind("field"):
                if named.field in WEIGHTS:
                    named.used = True
                    return named.field
        held = [name for name in (*self.state.last_changed, *WEIGHTS) if name in WEIGHTS and self._holds(name)]
        return held[0] if held else "payload"
