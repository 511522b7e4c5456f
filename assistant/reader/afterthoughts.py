"""A message that names nothing, and so speaks of the last change: "that is a must", "drop the low end"."""

from assistant.reader.drafts import Drafter
from assistant.reader.mention import EDGE, FORGETTING, STRENGTHS, UNKNOWN, Mention, mentions_in
from assistant.reader.order_wishes import ORDERS
from search.fields import FIELDS, NEARBY_RADIUS, RANGES

_TURNED = {"under": ("min", "max"), "max": ("min", "max"), "over": ("max", "min"), "min": ("max", "min")}


class AfterthoughtWisher(Drafter):
    def _lift_unnamed_ends(self) -> None:
        """“Scrap the lower limit”, “no minimum”."""
        for clause in self.clauses:
            end = next((one for one in clause.mentions if one.says("min", "max") and one.kind == "either"), None)
            plain = not (clause.handled or clause.targets or clause.of_kind(*UNKNOWN))
            if end and end.text in ("limit", "cap"):
                # It may be that of a field named earlier.
                plain &= not any(each.of_kind("field") for each in self.clauses)
            lifts = clause.says("not", *FORGETTING) or clause.mentions[-1].text == "off"
            if end and not end.used and plain and lifts:
                self._draft("remove", self._with_end(end.value), end, part=end.value)

    def _read_remark_on_last_change(self) -> None:
        mentions = mentions_in(clause for clause in self.clauses if not clause.handled)
        if direction := next((one for one in mentions if one.says("rising", "falling") and " " in one.text), None):
            self._draft("set", "sort", direction, values=[ORDERS["price"][direction.value]])
        wider = next((one for one in mentions if one.text in ("widen", "expand", "further", "farther")), None)
        near = next((one for one in mentions if one.says("near") and one.text not in ("way", "side")), None)
        near = near or (None if self.held.get("must", "location").radius else wider)
        if (
            near
            and self.held.cities
            and not any(one.kind in ("value", "amount", "strange", "wish", "content") for one in mentions)
        ):
            self._draft("set", "location", near, radius=NEARBY_RADIUS)
        later = next((one for one in mentions if one.says("from", "newer")), None)
        if later and self.held.get("must", "year").max and not any(one.amount or one.says("not") for one in mentions):
            # "Or anything later than that".
            self._allow_later_years(later)
        last = [name for name in self.context.state.last_changed if name in FIELDS]
        # "All three of those makes" names nothing new.
        counted = [
            one for one in mentions if one.field in last or (one.amount and one.amount.is_bare and one.amount.value < 6)
        ]
        if not last or any(one.is_target and (one not in counted or one.kind == "value") for one in mentions):
            return
        # A clause with words of its own gives a reason: "I can fit one myself, remove that".
        plain = [clause for clause in self.clauses if not clause.handled and not clause.of_kind(*UNKNOWN)]
        mentions = mentions_in(plain)
        pointing = any(one.includes("pointing") for one in mentions)
        if len(plain) < len(self.clauses) and not pointing:
            return
        self._act_on(last, mentions)
        for one in counted:
            one.used |= bool(self.drafts)

    def _act_on(self, last: list[str], mentions: list[Mention]) -> None:
        cue = next((one for one in reversed(mentions) if one.says(*STRENGTHS, "needless", "remove")), EDGE)
        banned = self._banned(last[-1])
        denied = any(one.says("not", *FORGETTING) for one in mentions)
        bound = next((one for one in mentions if one.says(*_TURNED)), None)
        if bound and not denied and any(one.text in ("i meant", "i mean", "meant") for one in mentions):
            self._turn_bound_round(last[-1], bound)
        elif banned and (allowing := next((one for one in mentions if one.says("tolerate")), None)):
            self._draft("allow", last[-1], allowing, values=list(banned))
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
            said = mentions_in(self.clauses)
            end = next((one.value for one in said if one.text in ("minimum", "maximum")), "")
            if end and cue.says("remove"):
                self._draft("remove", self._with_end(end), cue, part=end)
            else:
                self._draft({"soft": "soften", "firm": "firm"}.get(cue.value, "remove"), last[-1], cue)

    def _turn_bound_round(self, name: str, cue: Mention) -> None:
        """“Sorry, I meant under”."""
        wrong, right = _TURNED[cue.value]
        if (figure := getattr(self.held.get("must", name), wrong)) is not None:
            self._draft("remove", name, cue, part=wrong)
            self._draft("set", name, cue, **{right: figure})

    def _with_end(self, end: str) -> str:
        """The field whose "lower limit" or "top end" is meant."""
        last = [name for name in self.context.state.last_changed if name in RANGES]
        held = [name for name in ("price", *reversed(last)) if getattr(self.held.get("must", name), end) is not None]
        ranged = [
            name for name in held if None not in (self.held.get("must", name).min, self.held.get("must", name).max)
        ]
        return next(iter((*ranged, *(name for name in held if name in last), *held)), "price")
