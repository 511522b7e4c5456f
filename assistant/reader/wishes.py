"""Stage 8: targets and their roles become changes to the search."""

from assistant.reader.drafts import FORGETTING, Draft, field_of, radius_part
from assistant.reader.figure_wishes import FigureWisher
from assistant.reader.mention import EDGE, Clause, Mention
from assistant.reader.roles import STRENGTHS
from assistant.reader.value_wishes import ValueWisher
from search.changes import Change
from search.fields import FIELDS, NEARBY_RADIUS, RANGES, SORTS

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
_TURNED = {"under": ("min", "max"), "max": ("min", "max"), "over": ("max", "min"), "min": ("max", "min")}
POINTING = ("it", "that", "those", "them")
_REVERSED = {"price_asc": "price_desc", "price_desc": "price_asc"}


class Wisher(ValueWisher, FigureWisher):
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
        if mention.kind == "wish" and mention.has(*FORGETTING, *STRENGTHS):
            self._recognise_feature(mention)
        if mention.kind == "value":
            self._value(mention, clause)
        elif mention.amount and mention.field in (*RANGES, "radius"):
            self._amount(mention, clause)
        elif mention.kind == "field" and not mention.used:
            self._field(mention, clause)
        elif mention.kind in ("sort", "leaning"):
            self._order(mention, clause)
        elif mention.kind == "intent" and mention.value == "keep_only":
            if mention.text.endswith(("only", "keep")) and any(map(self._is_one_of_several, clause.of_kind("value"))):
                return
            kept = {field_of(one.field) for each in self.clauses for one in each.targets}
            for name in [name for name in FIELDS if name in {*self.held.must, *self.held.prefer} - kept]:
                self._draft("remove", name, mention)
        elif mention.kind == "intent" and mention.value == "reverse" and self.held.sort in _REVERSED:
            if not any(one.kind == "sort" for each in self.clauses for one in each.mentions):
                self._draft("set", "sort", mention, values=[_REVERSED[self.held.sort]])
        elif mention.kind == "unlimited" and mention.text.startswith("later"):
            self._draft("remove", "year", mention, part="max")
        elif mention.text.startswith("no upper") and clause.of_kind("field"):
            self._draft("remove", field_of(clause.of_kind("field")[0].field), mention, part="max")
        elif mention.kind == "unlimited":
            mention.used = True
            if not self._said(mention.value, "radius") and not clause.says("not"):
                self._draft("remove", field_of(mention.value), mention, **radius_part(mention.value))

    def _field(self, mention: Mention, clause: Clause) -> None:
        name = mention.field
        if mention.has("sort", "rising", "falling") and (name in _ORDERS or not mention.has(*FORGETTING, "not")):
            self._order_by(mention)
            return
        said = self._said(name, *(("location",) if name == "radius" else ()))
        said = [one for one in said if not (mention.has("any") and one.has("ok", "also") and not one.amount)]
        if mention.has(*FORGETTING) and said and not any(one.start > mention.start or one.amount for one in said):
            # "They are all white, never mind the colour".
            self._withdraw(name, [one.value for one in said])
            said = [one for one in said if one.has("not", "except", "soft")]
        if name == "monthly" or (said and not (mention.has(*FORGETTING) and said[0].start > mention.start)):
            mention.used = True
            return
        # "Distance is no object" widens the search, where taking the radius off would narrow it.
        unbounded = mention.text == "distance" and mention.has("needless", "any")
        if name == "radius" and (unbounded or self.held.get("must", "location").radius is None):
            name = "location"
        part = radius_part(name)
        if (
            name in RANGES
            and mention.has("min", "max")
            and not any(cue.text in ("limit", "cap") for cue in mention.cues)
        ):
            part = {"part": "min" if mention.has("min") else "max"}
        name = field_of(name)
        if (
            mention.has(*STRENGTHS)
            and not mention.has("not", "needless")
            and (name in self.held.must or name in self.held.prefer)
        ):
            self._draft("soften" if mention.has("soft") else "firm", name, mention, **part)
        elif (
            mention.has(*FORGETTING, "any", "tolerate")
            or clause.beside(mention, 1).text == clause.mentions[-1].text == "any"
            or (clause.beside(mention, -1).text == "both" and name == "transmission")
            or _welcomes_others(mention, clause)
            or (mention.has("not") and _denies_a_limit(mention, clause))
        ):
            self._draft("remove", name, mention, **part)

    def _order_by(self, mention: Mention) -> None:
        directions = sorted((cue for cue in mention.cues if cue.says("rising", "falling")), key=lambda cue: cue.start)
        direction = directions[0].value if directions else ""
        stated = any(one.kind == "sort" for clause in self.clauses for one in clause.mentions)
        if stated or (self._said(mention.field) and not mention.has("sort")):
            mention.used = True
        elif order := _ORDERS.get(mention.field, {}).get(direction):
            self._draft("set", "sort", mention, values=[order])

    def _order(self, mention: Mention, clause: Clause) -> None:
        mention.used = True
        lifts_a_limit = mention.text == "newer" and mention.has("ok") and self.held.get("must", "year").max
        if lifts_a_limit:
            self._draft("remove", "year", mention, part="max")
        if lifts_a_limit or (mention.kind == "leaning" and self._is_a_reason(mention, clause)):
            return
        measured = self._said(SORTS[mention.value].field or "radius")
        if mention.value == "distance":
            measured += self._said("location")
        widens = mention.value == "distance" and mention.has("also", "ok") and mention.kind == "leaning"
        if widens or (mention.text in ("nearby", "close by") and self._said("location")):
            self._draft("set", "location", mention, radius=NEARBY_RADIUS)
        elif mention.has(*FORGETTING, "not", "replaced"):
            if self.held.sort == mention.value or mention.value == "best":
                self._draft("remove", "sort", mention)
        elif mention.kind == "sort" or (not measured and not any(draft.field == "sort" for draft in self.drafts)):
            self._draft("set", "sort", mention, values=[mention.value])

    def _is_a_reason(self, leaning: Mention, clause: Clause) -> bool:
        """“Drop the Innova, it is pricey” and “Tata too, service is nearby” ask for no order."""
        lead = clause.mentions[: clause.mentions.index(leaning)]
        asked = clause.says("want", "soft", "firm") or leaning.cues or leaning.text.endswith("er")
        others = [
            one
            for one in self._said("make_model", "fuel", "body", "location", "condition", "year")
            if one.cues or one not in clause.mentions
        ]
        if leaning.text.split()[-1] in (
            "expensive",
            "pricey",
            "dear",
            "costly",
            "mehenga",
        ) and not leaning.text.startswith(("no", "less")):
            # A complaint, answered by the rest of the message.
            undone = any(one.value == "undo" for each in self.clauses for one in each.of_kind("intent"))
            return not asked and (bool(others) or undone)
        stated = any(one.kind in ("content", "value") for one in lead) and any(
            one.text in ("is", "are", "very", "for") for one in lead
        )
        stated |= clause.beside(leaning, 1).text == "hai" or leaning.text.endswith(" hai")
        return not asked and stated and any(one.cues for one in others)

    def _read_remark_on_last_change(self) -> None:
        """“That's a must” and “only if possible” are about whatever was changed last."""
        mentions = [one for clause in self.clauses if not clause.handled for one in clause.mentions]
        if direction := next((one for one in mentions if one.says("rising", "falling") and " " in one.text), None):
            self._draft("set", "sort", direction, values=[_ORDERS["price"][direction.value]])
        wider = next((one for one in mentions if one.text in ("widen", "expand", "further", "farther")), None)
        near = next((one for one in mentions if one.says("near") and one.text not in ("way", "side")), None)
        near = near or (None if self.held.get("must", "location").radius else wider)
        if (
            near
            and self.held.cities
            and not any(one.kind in ("value", "strange", "wish", "content") for one in mentions)
        ):
            self._draft("set", "location", near, radius=NEARBY_RADIUS)
        last = [name for name in self.context.state.last_changed if name in FIELDS]
        # "All three of those makes" names nothing new.
        counted = [
            one for one in mentions if one.field in last or (one.amount and one.amount.is_bare and one.amount.value < 6)
        ]
        if not last or any(one.is_target and (one not in counted or one.kind == "value") for one in mentions):
            return
        # A clause with words of its own gives a reason: "I can fit one myself, remove that".
        plain = [clause for clause in self.clauses if not clause.handled and not clause.of_kind("content", "strange")]
        mentions = [one for clause in plain for one in clause.mentions]
        pointing = any(word in POINTING for one in mentions for word in one.text.split())
        if len(plain) < len(self.clauses) and not (pointing or any(one.says("min", "max") for one in mentions)):
            return
        cue = next((one for one in reversed(mentions) if one.says(*STRENGTHS, "needless", "remove")), EDGE)
        end = next((one.value for one in mentions if one.says("min", "max")), "")
        banned = self._banned(last[-1])
        denied = any(one.says("not", *FORGETTING) for one in mentions)
        bound = next((one for one in mentions if one.says(*_TURNED)), None)
        if bound and not denied and any(one.text in ("i meant", "i mean", "meant") for one in mentions):
            self._turn_bound_round(last[-1], bound)
        elif end and denied:
            self._draft("remove", self._with_end(end, last), mentions[-1], part=end)
        elif banned and (allowing := next((one for one in mentions if one.says("tolerate")), None)):
            self._draft("allow", last[-1], allowing, values=list(banned))
            for one in counted:
                one.used = True
        elif (softly := [name for name, held in self.held.prefer.items() if held.none]) and any(
            one.says("not") and one.kind == "after" for one in mentions
        ):
            self._draft("firm", softly[-1], mentions[-1])
        elif any(one.text == "either" for one in mentions) and last[-1] in ("transmission", "fuel", "condition"):
            self._draft("remove", last[-1], mentions[0])
        elif (both := next((one for one in mentions if one.text in ("both", "neither")), None)) and (
            both.text == "neither" or any(one.says(*FORGETTING) for one in mentions)
        ):
            for name in last:
                self._draft("remove", name, both)
        elif cue is not EDGE and not (cue.value == "needless" and self.context.state.question):
            self._draft({"soft": "soften", "firm": "firm"}.get(cue.value, "remove"), last[-1], cue)

    def _turn_bound_round(self, name: str, cue: Mention) -> None:
        """“Sorry, I meant under”."""
        wrong, right = _TURNED[cue.value]
        if (figure := getattr(self.held.get("must", name), wrong)) is not None:
            self._draft("remove", name, cue, part=wrong)
            self._draft("set", name, cue, **{right: figure})

    def _with_end(self, end: str, last: list[str]) -> str:
        """The field whose "lower limit" or "top end" is meant."""
        held = [name for name in ("price", *reversed(last)) if getattr(self.held.get("must", name), end) is not None]
        ranged = [
            name for name in held if None not in (self.held.get("must", name).min, self.held.get("must", name).max)
        ]
        return next(iter((*ranged, *(name for name in held if name in last), *held)), "price")


def _without_empty_choice(draft: Draft) -> Draft:
    """“Manual or automatic” rules nothing out."""
    everything = set(FIELDS[draft.field].values) if draft.field in FIELDS else set()
    if everything and draft.op in ("set", "add", "allow") and _covers(draft) == everything:
        return Draft("remove", draft.field, draft.sources, {})
    return draft


def _covers(draft: Draft) -> set[str]:
    return set(FIELDS[draft.field].with_covered(draft.details.get("values", ())))


def _welcomes_others(mention: Mention, clause: Clause) -> bool:
    """“Other makes are fine too”."""
    return clause.beside(mention, -1).text in ("other", "different") and (
        mention.has("also", "ok") or clause.says("want")
    )


def _denies_a_limit(mention: Mention, clause: Clause) -> bool:
    """“No budget” and “no mileage limit” lift one. “I can't pay much” does not."""
    cue = next(cue for cue in mention.cues if cue.value == "not")
    return cue.text in ("no", "without") or mention.has("max", "min") or clause.beside(cue, 1).text == "have"
