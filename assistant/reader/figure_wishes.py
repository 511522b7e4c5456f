"""Whether a figure sets a bound, moves one or corrects one."""

from typing import Any

from assistant.reader.amounts import Amount
from assistant.reader.bounds import bounds_of, in_market_units, lowest_price, values_of, whole
from assistant.reader.drafts import Drafter, field_of, radius_part
from assistant.reader.mention import BOUNDS, FORGETTING, SHIFTS, Clause, Mention
from search.fields import FIELDS

# Where the words leave it open, a figure below this share of the bound is a step, and a larger one is the new bound.
LARGEST_STEP = 0.6


class FigureWisher(Drafter):
    def _amount(self, mention: Mention, clause: Clause) -> None:
        name, market = mention.field, self.context.names.market
        assert mention.amount
        if mention.has(*FORGETTING) and not mention.has(*SHIFTS, "soft", "not"):
            end = next((cue.value for cue in mention.cues if cue.says("min", "max") and cue.kind == "either"), "")
            self._draft("remove", field_of(name), mention, **radius_part(name) or {"part": end or None})
        elif mention.has(*SHIFTS) and self._is_relative(mention, clause) and not self._is_first_radius(mention):
            self._shift(mention, clause)
        elif mention.has("not", "except", "replaced") and not mention.has(*BOUNDS) and not mention.amount.or_more:
            mention.used = len(self._said(name)) > 1
            if not mention.used and name == "seats" and name in self.held.must:
                self._draft("remove", name, mention)
        elif name == "radius":
            radius = whole(in_market_units(max(mention.amount.ends), mention.amount.unit, market))
            self._draft("set", "location", mention, radius=radius)
        else:
            self._bound(mention, clause)

    def _is_first_radius(self, mention: Mention) -> bool:
        """“+30 miles” around a town that had none."""
        return mention.field == "radius" and self.held.get("must", "location").radius is None and mention.has("up")

    def _bound(self, mention: Mention, clause: Clause) -> None:
        name, market = mention.field, self.context.names.market
        assert mention.amount
        if mention.has(*SHIFTS) and mention.amount.upper and any(one.text == "from" for one in clause.mentions):
            mention.amount = Amount(mention.amount.upper, scale=mention.amount.scale, unit=mention.amount.unit)
        low, high = bounds_of(mention, market, self.context.today)
        if name == "year" and low == high and clause.beside(mention, -1).text in ("from", "since"):
            high = None
        if name == "price" and max(low or 0, high or 0) < lowest_price(market):
            return
        if self._is_outranked(mention, clause):
            mention.used = True
            return
        condition = self.held.get("must", name)
        moved = not mention.has(*BOUNDS) or (mention.has(*SHIFTS) and clause.beside(mention, -1).text == "up to")
        if name == "year" and low == high and mention.has(*SHIFTS) and None not in (condition.min, condition.max):
            # "Let it go up to 2024".
            low, high = (None, high) if mention.has("up") else (low, None)
        elif moved and name in ("year", "mileage") and self._restates_one_end(mention, clause):
            value = whole(values_of(mention.amount, name, market, self.context.today)[0])
            low, high = (value, None) if condition.min is not None else (None, value)
        if clause.says("min") and mention.has(*SHIFTS) and not mention.has(*BOUNDS):
            # "Bring the bottom end down to 14".
            low, high = low or high, None
        if self.corrected_at >= 0:
            low, high = self._corrected_bounds(mention, low, high)
            self._drop_mistaken_bound(mention)
        elif name == "year" and low and high:
            low, high = self._span_of_years(low, high)
        if name == "year" and high is None and condition.max is not None and condition.max == condition.min:
            # "2021 or newer" after "a 2023" lifts that one year.
            self._allow_later_years(mention)
        strength = "prefer" if mention.has("soft") and not mention.has("firm") else None
        self._draft("set", name, mention, min=low, max=high, strength=strength)

    def _is_outranked(self, mention: Mention, clause: Clause) -> bool:
        """After "27k is our ceiling", a sum in passing is no new budget."""
        stated = any(
            draft.field == mention.field == "price" and draft.sources[0].has(*BOUNDS, "about") for draft in self.drafts
        )
        passing = not mention.has(*BOUNDS, *SHIFTS, "about", "soft", "ok") and not clause.says("want")
        return (
            stated
            and passing
            and self.corrected_at < 0
            and bool(clause.of_kind("content", "my"))
            and not clause.of_kind("field")
        )

    def _drop_mistaken_bound(self, mention: Mention) -> None:
        """“I meant 20k miles” moves the figure that was just taken for a price."""
        for name in {"price", "mileage"}.intersection(self.context.state.last_changed):
            if not self._said(name) and mention.amount and self.held.get("must", name).max == mention.amount.value:
                self._draft("remove", name, mention, part="max")

    def _span_of_years(self, low: int, high: int) -> tuple[int, int]:
        """“2018, 2019 or 2020” is one range."""
        ends = [(one.details.get("min"), one.details.get("max")) for one in self.drafts if one.field == "year"]
        listed = [end for pair in ends if all(pair) for end in pair if end]
        return min([low, *listed]), max([high, *listed])

    def _restates_one_end(self, mention: Mention, clause: Clause) -> bool:
        """“Make that 2019” after “2018 or newer” keeps it a floor."""
        condition = self.held.get("must", mention.field)
        one_end = (condition.min is None) != (condition.max is None) and mention.amount and not mention.amount.upper
        pointing = (
            mention.has(*SHIFTS)
            or self.corrected_at >= 0
            or any(one.text in ("that", "make it") for one in clause.mentions)
        )
        pointing |= mention.has("ok") or any(one.text == "go back" for one in clause.mentions)
        pointing &= clause.beside(mention, -1).text not in ("a", "an") and not mention.has("only")
        return bool(one_end) and pointing and not mention.has("about")

    def _corrected_bounds(self, mention: Mention, low: int | None, high: int | None) -> tuple[int | None, int | None]:
        earlier = [draft for draft in self.drafts if draft.field == mention.field and draft.op == "set"]
        if earlier and not mention.has(*BOUNDS) and mention.amount and not mention.amount.upper:
            value = low or high
            low, high = (value if earlier[-1].details[end] is not None else None for end in ("min", "max"))
        self._take_back(mention.field, ("set",))
        return low, high

    def _is_relative(self, mention: Mention, clause: Clause) -> bool:
        """“Raise it by 3k” moves the bound, and “raise it to 13k” sets it."""
        amount, previous = mention.amount, clause.beside(mention, -1)
        assert amount
        if clause.beside(mention, 1).says(*SHIFTS) and clause.beside(mention, 1).kind == "after":
            return True
        if previous.is_word("to") and amount.unit != "percent":
            return False
        if (
            amount.unit in ("percent", "years")
            or previous.is_word("by")
            or clause.beside(mention, 1).text in ("more", "extra", "higher", "less")
        ):
            return True
        if clause.beside(mention, 1).text in ("off", "on top", "from") and not amount.upper:
            return True
        if previous.text in ("up", "down", "another", "an extra") or previous.text.endswith(" by"):
            return True
        lead = clause.before(mention)[-2:]
        if (
            (any(one.is_word("to") for one in lead) and not previous.says(*SHIFTS))
            or mention.has(*BOUNDS)
            or amount.upper
            or amount.is_year
        ):
            return False
        if any((cue.kind == "after" and cue.start > mention.start) or cue.is_a("adding") for cue in mention.cues):
            return True
        condition = self.held.get("must", mention.field) if mention.field in FIELDS else None
        bound = condition and (condition.max or condition.min)
        if bound:
            return amount.value < bound * LARGEST_STEP
        return not any(one.text == "budget" for one in lead) or (
            mention.cues[0].kind == "before" and mention.cues[0].start < lead[0].start
        )

    def _shift(self, mention: Mention, clause: Clause) -> None:
        amount, name = mention.amount, mention.field
        assert amount
        sign = -1 if mention.has("down") else 1
        details: dict[str, Any] = radius_part(name)
        if clause.says("min") and name != "radius":
            details["part"] = "min"
        if amount.unit == "percent":
            details["percent"] = sign * whole(amount.value)
        elif amount.unit == "years":
            details["amount"] = sign * whole(amount.value)
        else:
            details["amount"] = sign * whole(values_of(amount, name, self.context.names.market, self.context.today)[0])
        self._draft("shift", field_of(name), mention, **details)
