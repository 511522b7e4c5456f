"""Stage 8: targets and their roles become changes to the search."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

from pydantic import ValidationError

from assistant.reader.contract import Context
from assistant.reader.figures import bounds_of, in_market_units, lowest_price, values_of, whole
from assistant.reader.mention import EDGE, Clause, Mention
from assistant.reader.roles import BOUNDS, SHIFTS, STRENGTHS
from search.changes import Change
from search.constraints import MAX_VALUES, Constraints
from search.fields import FIELDS, NEARBY_RADIUS, RANGES, SORTS

FORGETTING = ("drop", "remove", "needless")
# The order that "sort by X" gives, and the one for its other direction.
_ORDERS = {
    "price": {"": "price_asc", "rising": "price_asc", "falling": "price_desc"},
    "mileage": {"": "mileage_asc", "rising": "mileage_asc"},
    "year": {"": "year_desc", "falling": "year_desc"},
    "radius": {"": "distance", "rising": "distance"},
    "location": {"": "distance", "rising": "distance"},
    **{
        name: {"": f"{name}_desc", "falling": f"{name}_desc"}
        for name in ("payload", "towing", "range", "economy", "power")
    },
}


@dataclass
class Draft:
    """A change that later words of the same message may still add to or take back."""

    op: str
    field: str
    sources: list[Mention]
    details: dict[str, Any]


@dataclass
class Wisher:
    text: str
    clauses: list[Clause]
    context: Context
    held: Constraints
    drafts: list[Draft] = field(default_factory=list)
    # Where the latest "sorry" or "I mean" stands. What follows it replaces what was said of the same field before.
    corrected_at: int = -1

    def changes(self) -> list[Change]:
        for clause in self.clauses:
            for mention in clause.mentions if not clause.handled else ():
                if mention.is_word("correction") or (mention.text in ("no", "nahi") and not mention.used):
                    self.corrected_at = mention.start
                elif not mention.has("background"):
                    self._read(mention, clause)
        if not self.drafts:
            self._read_remark_on_last_change()
        self._widen_to_favourites()
        self.drafts = [_without_empty_choice(draft) for draft in self.drafts]
        return [change for draft in self.drafts if (change := self._finished(draft))]

    def _read(self, mention: Mention, clause: Clause) -> None:
        if mention.kind == "value":
            self._value(mention, clause)
        elif mention.amount and mention.field in (*RANGES, "radius"):
            self._amount(mention, clause)
        elif mention.kind == "field" and not mention.used:
            self._field(mention, clause)
        elif mention.kind in ("sort", "leaning"):
            self._order(mention)
        elif mention.kind == "unlimited":
            mention.used = True
            if not self._said(mention.value, "radius") and not clause.says("not"):
                self._draft("remove", _field_of(mention.value), mention, **_radius_part(mention.value))

    def _said(self, *names: str) -> list[Mention]:
        """The values and figures that this message gives for those fields."""
        return [
            one
            for clause in self.clauses
            for one in clause.mentions
            if one.field in names and one.kind in ("value", "amount") and not one.has("background")
        ]

    def _draft(self, op: str, name: str, source: Mention, **details: Any) -> None:
        source.used = True
        self.drafts.append(Draft(op, name, [source], details))

    def _finished(self, draft: Draft) -> Change | None:
        start, end = min(one.span[0] for one in draft.sources), max(one.span[1] for one in draft.sources)
        with suppress(ValidationError):
            return Change(op=draft.op, field=draft.field, quote=self.text[start:end], **draft.details)  # type: ignore[arg-type]
        for source in draft.sources:
            source.used = False
        return None

    def _wanted(self, name: str) -> tuple[str, ...]:
        conditions = (self.held.get("must", name), self.held.get("prefer", name))
        return tuple(value for one in conditions for value in (*one.any, *one.all, *one.cities))

    def _banned(self, name: str) -> tuple[str, ...]:
        return (*self.held.get("must", name).none, *self.held.get("prefer", name).none)

    def _value(self, mention: Mention, clause: Clause) -> None:
        name = mention.field
        values = mention.value.split() if FIELDS[name].values else [mention.value]
        op = self._operation(mention, values[0], clause)
        mention.used = True
        if op in ("set", "add") and self.corrected_at >= 0:
            self._take_back(name, ("set", "add"))
        if op in ("remove", ""):
            self._withdraw(name, values)
        if not op:
            return
        strength = "prefer" if mention.has("soft") and not mention.has("firm") and op != "remove" else None
        for draft in reversed(self.drafts):
            same = draft.op == op or {draft.op, op} == {"set", "add"}
            if same and draft.field == name and draft.details.get("strength") == strength and "values" in draft.details:
                draft.details["values"] = list(dict.fromkeys([*draft.details["values"], *values]))[:MAX_VALUES]
                draft.sources.append(mention)
                break
        else:
            self._draft(op, name, mention, values=values, strength=strength)
            draft = self.drafts[-1]
        if name == "location" and op in ("set", "add"):
            self._place(mention, draft)
        elif name == "make_model" and op in ("set", "add"):
            _prefer_the_narrower(draft)

    def _operation(self, mention: Mention, value: str, clause: Clause) -> str:
        name = mention.field
        is_held = any(_related(value, held) for held in self._wanted(name))
        is_banned = any(_related(value, held) for held in self._banned(name))
        replacements = [one for one in self._said(name) if not one.has("not", "except", "replaced", *FORGETTING)]
        if self._gives_way(mention) and not mention.has("remove"):
            return "remove" if not replacements or self._keeps_others(name) else ""
        if self._continues_ban(mention, clause):
            return "exclude"
        if mention.has("tolerate"):
            if is_banned or (self._wanted(name) and name != "features"):
                return "allow" if is_banned else "add"
            if not any(cue.text == "would not mind" for cue in mention.cues):
                return "allow"
            mention.roles.add("soft")
        if mention.has(*FORGETTING) and not mention.has("soft"):
            rules_out = mention.has("remove") and not (is_held or is_banned) and name != "features"
            narrower = any(value.startswith(f"{held} ") for held in self._wanted(name))
            return "exclude" if rules_out or (narrower and mention.has("remove")) else "remove"
        if mention.has("not", "except"):
            if (
                name == "needs"
                or (name == "tags" and not _is_plainly_refused(mention))
                or (is_held and name == "features" and any("nahi" in cue.text for cue in mention.cues))
            ):
                return "remove"
            return "exclude"
        if self._keeps_others(name) and any(map(self._gives_way, self._said(name))):
            return "add"
        if mention.has("only", "instead") and not mention.has("also"):
            return "set"
        if mention.has("also") or self._opens_with_or(mention, clause):
            return "add"
        if mention.has("ok"):
            if is_banned:
                return "add" if self._wanted(name) else "allow"
            return "add" if not mention.has("any") and self._wanted(name) else "set"
        return "set"

    def _gives_way(self, mention: Mention) -> bool:
        """ "Not X, Y" and "Y instead of X" replace X. "No X" and "any Toyota but not the Prius" rule it out."""
        name = mention.field
        if mention.has("replaced"):
            return True
        wished = [one for one in self._said(name) if not one.has("not", "except", "replaced", *FORGETTING)]
        others = [one for one in wished if one.value != mention.value]
        is_held = any(_related(mention.value, held) for held in self._wanted(name))
        if not others or any(_related(one.value, mention.value) for one in others):
            return False
        if mention.has("drop", "needless"):
            return is_held and name != "features"
        plain = mention.has("not") and any(cue.text in ("not", "nahi") for cue in mention.cues)
        return plain and (is_held or (others[-1].start > mention.start and name != "features"))

    def _keeps_others(self, name: str) -> bool:
        """Whether something that is wanted would be left once the replaced values are gone."""
        gone = [one.value for one in self._said(name) if self._gives_way(one)]
        left = [held for held in self._wanted(name) if not any(_related(value, held) for value in gone)]
        return name == "features" or 0 < len(left) < len(self._wanted(name))

    def _continues_ban(self, mention: Mention, clause: Clause) -> bool:
        """After "no Fords", "or Chevys" and "same for Kia" rule out more."""
        name = mention.field
        just_banned = self.context.state.last_changed[-1:] == (name,) and self._banned(name) and not self._wanted(name)
        continuing = mention.has("same") or clause.mentions[-1].text == "either" or clause.mentions[0].is_word("or")
        return (
            bool(just_banned)
            and continuing
            and not mention.has("ok", "also")
            and mention.value not in self._banned(name)
        )

    def _opens_with_or(self, mention: Mention, clause: Clause) -> bool:
        """ "Or a Corsa" adds to what is held, and so does "and Leeds"."""
        before = [one for each in self.clauses for one in each.mentions if one.end <= mention.start]
        if any(one.is_target for one in before):
            return False
        joints = [one for one in before if one.is_word("or", "and")]
        return any(one.value == "or" or not (clause.says("want", "firm") or len(clause.targets) > 1) for one in joints)

    def _widen_to_favourites(self) -> None:
        """ "Ideally a Toyota, but Honda is fine" must not shut out the Toyota."""
        listed = [draft for draft in self.drafts if draft.op in ("set", "add") and "values" in draft.details]
        for liked, accepted in permutations(listed, 2):
            if liked.field == accepted.field not in ("features", "tags", "needs", "sort") and liked.details["strength"]:
                if accepted.sources[0].has("ok", "also") and not accepted.details["strength"]:
                    accepted.details["values"] = [*liked.details["values"], *accepted.details["values"]]
                    self.drafts.remove(liked)
                    self.drafts.append(liked)

    def _take_back(self, name: str, ops: tuple[str, ...]) -> None:
        self.drafts = [
            draft
            for draft in self.drafts
            if not (draft.field == name and draft.op in ops and draft.sources[-1].start < self.corrected_at)
        ]

    def _withdraw(self, name: str, values: list[str]) -> None:
        """Take back what the same message asked for earlier."""
        for draft in list(self.drafts):
            if draft.field == name and draft.op in ("set", "add") and "values" in draft.details:
                draft.details["values"] = [one for one in draft.details["values"] if one not in values]
                if not draft.details["values"]:
                    self.drafts.remove(draft)

    def _place(self, mention: Mention, draft: Draft) -> None:
        if self._said("radius"):
            return
        if mention.has("near", "about"):
            draft.details["radius"] = NEARBY_RADIUS
        elif mention.has("only") and self.held.get("must", "location").radius:
            self.drafts.insert(0, Draft("remove", "location", [mention], {"part": "radius"}))

    def _amount(self, mention: Mention, clause: Clause) -> None:
        name, market = mention.field, self.context.names.market
        assert mention.amount
        if mention.has(*FORGETTING) and not mention.has(*SHIFTS, "soft"):
            self._draft("remove", _field_of(name), mention, **_radius_part(name))
        elif mention.has(*SHIFTS) and self._is_relative(mention, clause):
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

    def _bound(self, mention: Mention, clause: Clause) -> None:
        name, market = mention.field, self.context.names.market
        assert mention.amount
        if mention.has(*SHIFTS) and mention.amount.upper and any(one.text == "from" for one in clause.mentions):
            mention.amount = type(mention.amount)(mention.amount.upper, None, mention.amount.scale, mention.amount.unit)
        low, high = bounds_of(mention, market, self.context.today)
        if name == "year" and low == high and clause.beside(mention, -1).text in ("from", "since"):
            high = None
        if name == "price" and max(low or 0, high or 0) < lowest_price(market):
            return
        condition = self.held.get("must", name)
        if not mention.has(*BOUNDS) and name in ("year", "mileage") and self._restates_one_end(mention, clause):
            value = whole(values_of(mention.amount, name, market, self.context.today)[0])
            low, high = (value, None) if condition.min is not None else (None, value)
        if self.corrected_at >= 0:
            low, high = self._corrected_bounds(mention, low, high)
        strength = "prefer" if mention.has("soft") and not mention.has("firm") else None
        self._draft("set", name, mention, min=low, max=high, strength=strength)

    def _restates_one_end(self, mention: Mention, clause: Clause) -> bool:
        """ "Make that 2019" after "2018 or newer" keeps it a floor."""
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
        """ "Raise it by 3k" moves the bound, and "raise it to 13k" sets it."""
        amount, previous = mention.amount, clause.beside(mention, -1)
        assert amount
        if (
            amount.unit in ("percent", "years")
            or previous.is_word("by")
            or clause.beside(mention, 1).text in ("more", "extra", "higher", "less")
        ):
            return True
        lead = clause.mentions[: clause.mentions.index(mention)][-3:]
        if any(one.is_word("to") for one in lead[-2:]) or mention.has(*BOUNDS) or amount.upper or amount.is_year:
            return False
        if any(cue.kind == "after" or cue.text in ("add", "another", "an extra") for cue in mention.cues):
            return True
        condition = self.held.get("must", mention.field) if mention.field in FIELDS else None
        bound = condition and (condition.max or condition.min)
        return not bound or amount.value < bound * 0.6

    def _shift(self, mention: Mention, clause: Clause) -> None:
        amount, name = mention.amount, mention.field
        assert amount
        sign = -1 if mention.has("down") else 1
        details: dict[str, Any] = _radius_part(name)
        if clause.says("min") and name != "radius":
            details["part"] = "min"
        if amount.unit == "percent":
            details["percent"] = sign * whole(amount.value)
        elif amount.unit == "years":
            details["amount"] = sign * whole(amount.value)
        else:
            details["amount"] = sign * whole(values_of(amount, name, self.context.names.market, self.context.today)[0])
        self._draft("shift", _field_of(name), mention, **details)

    def _field(self, mention: Mention, clause: Clause) -> None:
        name = mention.field
        if mention.has("sort", "rising", "falling"):
            self._order_by(mention)
            return
        said = self._said(name, *(("location",) if name == "radius" else ()))
        if name == "monthly" or (said and not (mention.has(*FORGETTING) and said[0].start > mention.start)):
            mention.used = True
            return
        if name == "radius" and self.held.get("must", "location").radius is None:
            name = "location"
        part = _radius_part(name)
        if (
            name in RANGES
            and mention.has("min", "max")
            and not any(cue.text in ("limit", "cap") for cue in mention.cues)
        ):
            part = {"part": "min" if mention.has("min") else "max"}
        name = _field_of(name)
        if mention.has(*STRENGTHS) and not mention.has("not") and (name in self.held.must or name in self.held.prefer):
            self._draft("soften" if mention.has("soft") else "firm", name, mention, **part)
        elif (
            mention.has(*FORGETTING, "any", "tolerate")
            or _welcomes_others(mention, clause)
            or (mention.has("not") and _denies_a_limit(mention, clause))
        ):
            self._draft("remove", name, mention, **part)

    def _order_by(self, mention: Mention) -> None:
        direction = "falling" if mention.has("falling") else "rising" if mention.has("rising") else ""
        stated = any(one.kind == "sort" for clause in self.clauses for one in clause.mentions)
        if stated or (self._said(mention.field) and not mention.has("sort")):
            mention.used = True
        elif order := _ORDERS.get(mention.field, {}).get(direction):
            self._draft("set", "sort", mention, values=[order])

    def _order(self, mention: Mention) -> None:
        mention.used = True
        measured = self._said(SORTS[mention.value].field or "radius")
        if mention.value == "distance":
            measured += self._said("location")
        widens = mention.value == "distance" and mention.has("also", "ok") and mention.kind == "leaning"
        if widens or (mention.text in ("nearby", "close by") and self._said("location")):
            self._draft("set", "location", mention, radius=NEARBY_RADIUS)
        elif mention.has(*FORGETTING, "not", "replaced"):
            if self.held.sort == mention.value:
                self._draft("remove", "sort", mention)
        elif mention.kind == "sort":
            self._draft("set", "sort", mention, values=[mention.value])
        elif not measured and not any(draft.field == "sort" for draft in self.drafts):
            self._draft("set", "sort", mention, values=[mention.value])

    def _read_remark_on_last_change(self) -> None:
        """ "That's a must" and "only if possible" are about whatever was changed last."""
        mentions = [one for clause in self.clauses if not clause.handled for one in clause.mentions]
        if direction := next((one for one in mentions if one.says("rising", "falling") and " " in one.text), None):
            self._draft("set", "sort", direction, values=[_ORDERS["price"][direction.value]])
        elif self.held.cities and (near := next((one for one in mentions if one.says("near")), None)):
            if not any(one.kind in ("value", "strange", "wish") for one in mentions):
                self._draft("set", "location", near, radius=NEARBY_RADIUS)
        last = [name for name in self.context.state.last_changed if name in FIELDS]
        if not last or any(one.is_target or one.kind in ("content", "strange") for one in mentions):
            return
        cue = next((one for one in reversed(mentions) if one.says(*STRENGTHS, "needless", "remove")), EDGE)
        if cue is not EDGE and not (cue.value == "needless" and self.context.state.question):
            self._draft({"soft": "soften", "firm": "firm"}.get(cue.value, "remove"), last[-1], cue)


def _related(one: str, other: str) -> bool:
    """The same value, or a make and its model, or a town with and without its state."""
    return one == other or any(a.startswith((f"{b} ", f"{b},")) for a, b in ((one, other), (other, one)))


def _prefer_the_narrower(draft: Draft) -> None:
    """ "A Toyota, maybe the Camry" asks for the Camry, unless it is "any Toyota"."""
    values = draft.details["values"]
    kept = {one.value for one in draft.sources if one.has("any")}
    draft.details["values"] = [
        value for value in values if value in kept or not any(other.startswith(f"{value} ") for other in values)
    ]


def _without_empty_choice(draft: Draft) -> Draft:
    """ "Manual or automatic" rules nothing out."""
    everything = set(FIELDS[draft.field].values) if draft.field in FIELDS else set()
    if everything and draft.op in ("set", "add", "allow") and set(draft.details.get("values", ())) == everything:
        return Draft("remove", draft.field, draft.sources, {})
    return draft


def _is_plainly_refused(mention: Mention) -> bool:
    """ "No tippers" rules them out. Being "sick of the ULEZ charge" is no dislike of vehicles that are exempt."""
    return any(cue.text in ("no", "not", "without", "do not", "nahi", "nahi chahiye") for cue in mention.cues)


def _field_of(name: str) -> str:
    return "location" if name == "radius" else name


def _radius_part(name: str) -> dict[str, Any]:
    return {"part": "radius"} if name == "radius" else {}


def _welcomes_others(mention: Mention, clause: Clause) -> bool:
    """ "Other makes are fine too"."""
    return clause.beside(mention, -1).text in ("other", "different") and (
        mention.has("also", "ok") or clause.says("want")
    )


def _denies_a_limit(mention: Mention, clause: Clause) -> bool:
    """ "No budget" and "no mileage limit" lift one. "I can't pay much" does not."""
    cue = next(cue for cue in mention.cues if cue.value == "not")
    return cue.text in ("no", "without") or mention.has("max", "min") or clause.beside(cue, 1).text == "have"
