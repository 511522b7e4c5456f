"""What a figure with no unit measures, from its size and from the conversation so far."""

from dataclasses import dataclass, replace

from assistant.reader.amounts import Amount
from assistant.reader.bounds import CEILINGS, lowest_price, written_out
from assistant.reader.drafts import field_of
from assistant.reader.mention import BOUNDS, SHIFTS, Clause, Mention, mentions_in
from assistant.reader.sizes import LIKE_SIZE, WEIGHTS, could_be, nearest_in_size
from assistant.reader.surroundings import (
    LONGEST_JOURNEY,
    counts_luggage,
    counts_minutes,
    counts_something,
    is_a_date,
    is_a_sum,
    reaches_a_place,
)
from assistant.tools.inputs import PAGE_SIZE
from assistant.tools.state import ChatState
from search.constraints import STRENGTHS
from search.fields import RANGES
from search.markets import Market

# Between these, "mileage" in India is kilometres a litre.
LOWEST_ECONOMY, HIGHEST_ECONOMY = 8, 60
DISTANCES = ("range", "radius", "mileage")


def _may_be_a_position(mention: Mention, amount: Amount, clause: Clause) -> bool:
    """“Year of 4” and “what year is 12?”, as against “year 12” and “year of 04”."""
    small = amount.is_bare and max(amount.ends) <= PAGE_SIZE and not mention.text.startswith("0")
    joined = clause.question and clause.beside(mention, -1).kind != "field"
    return small and not mention.roles and (amount.value < 10 or joined or clause.beside(mention, -1).text == "of")


@dataclass
class UnitlessMeasurer:
    clauses: list[Clause]
    state: ChatState
    market: Market

    def _holds(self, name: str) -> bool:
        return name in self.state.constraints.must or name in self.state.constraints.prefer

    def _shiftable(self) -> str:
        recent = [name for name in self._recent_fields() if name in ("mileage", "radius")]
        if self.state.constraints.get("must", "location").radius is None:
            recent = [name for name in recent if name != "radius"]
        return "price" if self._holds("price") or not recent else recent[0]

    def _unitless(self, mention: Mention, amount: Amount, clause: Clause, label: str, last: str) -> str:
        if (
            label == "mileage"
            and self.market.code == "in"
            and amount.is_bare
            and LOWEST_ECONOMY <= amount.value <= HIGHEST_ECONOMY
        ):
            return "economy"
        if label == "year" and _may_be_a_position(mention, amount, clause):
            return ""
        if (
            amount.is_bare
            and max(amount.ends) < 40
            and (mention.has("from", "until", "newer", "older") or label == "year")
        ):
            mention.amount = replace(amount, value=2000 + amount.value, upper=amount.upper and 2000 + amount.upper)
            dated = clause.beside(mention, -1).is_word("month") or clause.beside(mention, -1).text == "of"
            return "aside" if dated else "year" if amount.value >= 10 or mention.text.startswith("0") else ""
        if amount.is_bare and mention.has("max") and reaches_a_place(mention, clause):
            return "radius"
        if amount.is_bare and not label and not self.state.last_changed and counts_minutes(mention, clause):
            return "aside"
        if amount.is_year and not label and is_a_sum(mention, clause):
            mention.amount = amount = replace(amount, scale=1000)
        if amount.is_year and not (label in ("price", "mileage", *WEIGHTS) and amount.value % 50 == 0):
            if self._is_price_not_year(mention, amount):
                return "price"
            return "year" if label or not is_a_date(mention, clause) else "aside"
        if label == "seats" and counts_luggage(mention, clause):
            mention.kind = "wish"
            return ""
        if label == "mileage" and mention.has(*SHIFTS) and amount.is_bare and amount.value < LONGEST_JOURNEY:
            # "20 more miles".
            label = next((name for name in self._recent_fields() if name in DISTANCES), label)
        if label == "mileage" and amount.is_bare and counts_something(mention, clause) and not mention.has(*BOUNDS):
            return ""
        if label and could_be(amount, label, self.market):
            return label
        if mention.text in ("one", "two", "three") and mention.has(*SHIFTS) and len(self.clauses) > 1:
            # "Two more: no Jeeps, and..."
            return "aside"
        if not mention.has(*SHIFTS):
            return self._from_the_conversation(mention, amount, clause, last)
        shifted = self._shifted(amount)
        if shifted == "radius" and clause.beside(mention, -1).is_word("to"):
            # A town with no radius has nothing to raise, so "up it to 10" is about the budget.
            return nearest_in_size(amount, shifted, self.state.constraints, self.market)
        return shifted

    def _from_the_conversation(self, mention: Mention, amount: Amount, clause: Clause, last: str) -> str:
        if quoted := self._held_at(amount) or self._loosens_mileage(mention, amount) or self._revises(mention, clause):
            return quoted
        if last == "mileage" and mention.has("ok") and amount.scale > 1:
            return last
        if amount.value >= 5000 and self._explains_low_mileage(mention):
            return "mileage"
        corrected = self._follows_a_correction(clause) or any(
            one.text in ("actually", "now") for one in clause.mentions
        )
        recent = [name for name in (last, *self._recent_fields()) if name in (*RANGES, "radius")]
        if amount.scale > 1 or amount.value >= lowest_price(self.market):
            if self._asked() in ("mileage", *WEIGHTS):
                return self._asked()
            if recent and self._restates(amount, recent[0], clause):
                return (
                    last
                    if last == recent[0]
                    else nearest_in_size(amount, recent[0], self.state.constraints, self.market)
                )
            return (
                "price"
                if self._reads_as_price(mention, clause) and not self._is_sliver(mention, amount, clause)
                else ""
            )
        if self._asked() and could_be(amount, self._asked(), self.market) and self._may_answer():
            if self._asked() == "seats":
                # Asked how many people, "2" is no wish for a two-seater.
                mention.amount = replace(amount, unit="people")
            return self._asked()
        if last == "mileage" and mention.has("under", "max") and not corrected and not self._holds("price"):
            # "50k miles and under 20" has given its mileage already.
            recent = ["price"]
        moved = bool(recent) and (mention.has("ok") or clause.beside(mention, -1).text in ("to", "like", "say"))
        corrected |= moved and not clause.of_kind("content") and recent[0] in ("price", "mileage", "radius")
        if (corrected or clause.says("want") or mention.has(*BOUNDS)) and not counts_something(mention, clause):
            likely = [name for name in recent if could_be(amount, name, self.market)]
            if likely and (corrected or likely[0] in ("price", "mileage", "radius") or not mention.has(*BOUNDS)):
                said = last in RANGES
                return likely[0] if said else nearest_in_size(amount, likely[0], self.state.constraints, self.market)
        if clause.beside(mention, 1).text.startswith("of ") or clause.beside(mention, 1).text == "of":
            return ""
        if mention.has(*BOUNDS, "about") or amount.rough or (amount.upper and len(clause.targets) > 1):
            return "price" if could_be(amount, "price", self.market) and not counts_something(mention, clause) else ""
        return ""

    def _follows_a_correction(self, clause: Clause) -> bool:
        before = self.clauses[max(self.clauses.index(clause) - 1, 0)]
        return clause.has_word("correction") or (before.has_word("correction") and not before.targets)

    def _held_at(self, amount: Amount) -> str:
        """A figure that repeats a bound names that bound's field: "the 60k is firm". So does one that replaces it."""
        amounts = [one for one in mentions_in(self.clauses) if one.amount and not one.amount.unit]
        denied = [
            one.amount for one in amounts if one.amount and one.has("not", "drop", "replaced") and not one.has(*BOUNDS)
        ]
        for said in (*denied, *(() if amount.is_bare and amount.value < 100 else (amount,))):
            for _strength, name, condition in self.state.constraints.conditions():
                if name in (*CEILINGS, *WEIGHTS) and written_out(said.value, name, self.market) in (
                    condition.min,
                    condition.max,
                ):
                    return name
        return ""

    def _loosens_mileage(self, mention: Mention, amount: Amount) -> str:
        """“80k is OK”, straight after a limit of 60,000 miles."""
        limit = self.state.constraints.get("must", "mileage").max
        near = limit is not None and self.state.last_changed == ("mileage",) and limit < amount.value <= 2 * limit
        return (
            "mileage"
            if near and (mention.has("ok", "max") or amount.value >= 50_000) and self.market.code != "in"
            else ""
        )

    def _revises(self, mention: Mention, clause: Clause) -> str:
        """A plain figure in a sentence, near in size to a bound that is set: "260 is plenty"."""
        amount = mention.amount
        assert amount
        lone = sum(len(each.mentions) for each in self.clauses) == 1
        if (
            not amount.is_bare
            or amount.upper
            or lone
            or len(clause.of_kind("content")) > 1
            or counts_something(mention, clause)
        ):
            return ""
        if any(one.kind != "amount" for one in clause.targets) or mention.has(*BOUNDS, "about"):
            return ""
        priced = amount.value <= 200 and not clause.of_kind("content") and (bool(mention.cues) or clause.says("want"))
        counts = self._held_counts(mention, clause)
        for name in (*counts[:1], *self._recent_fields()[:1], *counts, *(("price",) if priced else ())):
            held = [self.state.constraints.get(strength, field_of(name)) for strength in STRENGTHS]
            bounds = [bound for one in held for bound in (one.min, one.max, one.radius) if bound]
            value = written_out(amount.value, name, self.market)
            reach = LIKE_SIZE * (2 if name == "radius" else 1)
            if name != "year" and any(bound / reach <= value <= bound * reach for bound in bounds):
                return name
        return ""

    def _held_counts(self, mention: Mention, clause: Clause) -> tuple[str, ...]:
        """“Seven would do” and “try 240” may go back to a field that was set earlier."""
        return (
            ("seats", "range", "towing", "payload", "radius")
            if mention.has("ok") or clause.says("want") or clause.beside(mention, -1).text == "say"
            else ()
        )

    def _explains_low_mileage(self, mention: Mention) -> bool:
        """“Low miles, say under 40k”, where the budget is known already."""
        mentions = [*clause.targets for clause in self.clauses]
        before = mentions[: mentions.index(mention)]
        priced = self._holds("price") or any(one.amount and one.field == "price" for one in before)
        lead = [one for one in mentions_in(self.clauses) if one.end <= mention.start][-2:]
        priced |= any(one.text in ("say", "like", "meaning", "ie") for one in lead)
        return priced and bool(before) and before[-1].value == "mileage_asc"

    def _is_price_not_year(self, mention: Mention, amount: Amount) -> bool:
        return mention.has("under", "max", "about") and amount.value % 50 == 0 and self.market.currency != "INR"

    def _recent_fields(self) -> list[str]:
        return ["radius" if name == "location" else name for name in reversed(self.state.last_changed)]

    def _asked(self) -> str:
        question = self.state.question
        if not question:
            return ""
        return "radius" if question.field == "location" else question.field if question.field in RANGES else ""

    def _may_answer(self) -> bool:
        """A hint takes a bare figure only at face value, so that a lone "30" is still asked about."""
        if self.state.question and self.state.question.kind != "suggest":
            return True
        short = sum(len(clause.mentions) for clause in self.clauses) <= 4
        return short and (self.state.choosing or (self._asked() not in ("price", "mileage", "radius")))

    def _restates(self, amount: Amount, name: str, clause: Clause) -> bool:
        """“Make that 60k” right after a mileage is still the mileage."""
        pointing = any(one.text in ("make that", "make it", "that", "i meant", "i mean") for one in clause.mentions)
        pointing &= len(clause.of_kind("amount")) == 1
        pointing |= clause.opener == "correction"
        return pointing and amount.value > 0 and name != "year" and could_be(amount, name, self.market)

    def _shifted(self, amount: Amount) -> str:
        recent = self._recent_fields()
        journey = recent[:1] in (["range"], ["radius"]) and amount.value < lowest_price(self.market)
        if recent[:1] == ["radius"] and self.state.constraints.get("must", "location").radius is None:
            journey &= could_be(amount, "radius", self.market)
        if amount.is_bare and (journey or (recent and recent[0] in WEIGHTS and not self._holds("price"))):
            return recent[0]
        return self._shiftable()

    def _is_sliver(self, mention: Mention, amount: Amount, clause: Clause) -> bool:
        """A tenth of the budget, among words we don't know, is likelier a step up or down than the new budget."""
        budget = self.state.constraints.get("must", "price").max or 0
        return amount.value <= budget / 5 and not mention.has(*BOUNDS, "about") and len(clause.mentions) > 2

    def _reads_as_price(self, mention: Mention, clause: Clause) -> bool:
        amount = mention.amount
        assert amount
        if mention.cues or amount.scale > 1 or amount.upper or amount.rough:
            return True
        return amount.value % 50 in (0, 45, 49) and not counts_something(mention, clause)
