"""Stage 8: targets and their roles become changes to the search."""

from assistant.reader.afterthoughts import AfterthoughtWisher
from assistant.reader.drafts import Draft, field_of, radius_part
from assistant.reader.figure_wishes import FigureWisher
from assistant.reader.mention import BOUNDS, EDGE, FORGETTING, STRENGTHS, Clause, Mention, mentions_in
from assistant.reader.order_wishes import ORDERS, OrderWisher
from assistant.reader.value_wishes import ValueWisher
from search.change_request import wanted_part
from search.changes import Change
from search.fields import FIELDS, RANGES

_REVERSED = {"price_asc": "price_desc", "price_desc": "price_asc"}


class Wisher(ValueWisher, FigureWisher, OrderWisher, AfterthoughtWisher):
    def changes(self) -> list[Change]:
        for clause in self.clauses:
            for mention in clause.mentions if not clause.handled else ():
                if mention.is_word("correction") or (mention.text in ("no", "nahi") and not mention.used):
                    self.corrected_at = mention.start
                elif not mention.has("background"):
                    self._read(mention, clause)
        self._lift_unnamed_ends()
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
            self._keep_only(mention, clause)
        elif mention.kind == "intent" and mention.value == "reverse" and self.held.sort in _REVERSED:
            if not any(one.kind == "sort" for one in mentions_in(self.clauses)):
                self._draft("set", "sort", mention, values=[_REVERSED[self.held.sort]])
        elif mention.kind == "unlimited" and mention.text.startswith("later"):
            self._allow_later_years(mention)
        elif mention.text.startswith("no upper") and clause.of_kind("field"):
            self._draft("remove", field_of(clause.of_kind("field")[0].field), mention, part="max")
        elif mention.kind == "unlimited":
            self._unlimited(mention, clause)

    def _keep_only(self, mention: Mention, clause: Clause) -> None:
        """Forget every field that the message doesn't name, unless its "only" narrows or adds a wish."""
        narrows = any(map(self._is_one_of_several, clause.of_kind("value"))) or not clause.targets
        adds = any(not self._holds(field_of(one.field)) for one in clause.targets)
        if mention.text.endswith(("only", "keep")) and (narrows or adds):
            return
        kept = {field_of(one.field) for each in self.clauses for one in each.targets}
        for name in FIELDS:
            if self._holds(name) and name not in kept:
                self._draft("remove", name, mention)

    def _unlimited(self, mention: Mention, clause: Clause) -> None:
        mention.used = True
        # "Anywhere from 18 to 27k" is no place.
        ranging = clause.beside(mention, 1).text in ("from", "between") or clause.beside(mention, 1).says(*BOUNDS)
        if not (self._said(mention.value, "radius") or clause.says("not") or ranging):
            self._draft("remove", field_of(mention.value), mention, **radius_part(mention.value))

    def _field(self, mention: Mention, clause: Clause) -> None:
        name = mention.field
        if mention.has("sort", "rising", "falling") and (name in ORDERS or not mention.has(*FORGETTING, "not")):
            self._order_by(mention)
            return
        said = self._said(name, *(("location",) if name == "radius" else ()))
        if len(said) == 1 and mention.has("any") and said[0].has("ok", "also") and not said[0].amount:
            # "Manual is fine too, so either gearbox".
            said = []
        if mention.has(*FORGETTING) and said and not any(one.start > mention.start or one.amount for one in said):
            # "They are all white, never mind the colour".
            self._withdraw(name, [one.value for one in said])
            said = [one for one in said if one.has("not", "except", "soft")]
        if mention.has("any") and said and all(one.has("not", "except") for one in said) and self._wanted(name):
            # "Any fuel except electric" lets go of the diesel that was asked for.
            self._draft("remove", name, mention, part=wanted_part(name))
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
        if mention.has(*STRENGTHS) and not mention.has("not", "needless") and self._holds(name):
            self._draft("soften" if mention.has("soft") else "firm", name, mention, **part)
        elif (
            mention.has(*FORGETTING, "any", "tolerate")
            or clause.beside(mention, 1).text == clause.mentions[-1].text == "any"
            or (clause.beside(mention, -1).text == "both" and name == "transmission")
            or _welcomes_others(mention, clause)
            or (mention.has("not") and _denies_a_limit(mention, clause))
        ):
            self._draft("remove", name, mention, **part)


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
    cue = next((cue for cue in mention.cues if cue.value == "not"), EDGE)
    return (
        cue.text in ("no", "without")
        or clause.beside(cue, 1).text in ("restrict", "limit")
        or mention.has("max", "min")
        or clause.beside(cue, 1).text == "have"
    )
