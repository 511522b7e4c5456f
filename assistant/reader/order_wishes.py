"""Whether a word such as "cheap" or "newest" asks for an order."""

from assistant.reader.drafts import Drafter
from assistant.reader.mention import FORGETTING, Clause, Mention, mentions_in
from search.fields import NEARBY_RADIUS, SORTS

# The order that "sort by X" gives, and the one for its other direction.
ORDERS = {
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
_COMPLAINTS = ("expensive", "pricey", "dear", "costly", "mehenga")


class OrderWisher(Drafter):
    def _order_by(self, mention: Mention) -> None:
        directions = sorted((cue for cue in mention.cues if cue.says("rising", "falling")), key=lambda cue: cue.start)
        direction = directions[0].value if directions else ""
        stated = any(one.kind == "sort" for one in mentions_in(self.clauses))
        if stated or (self._said(mention.field) and not mention.has("sort")):
            mention.used = True
        elif order := ORDERS.get(mention.field, {}).get(direction):
            self._draft("set", "sort", mention, values=[order])

    def _order(self, mention: Mention, clause: Clause) -> None:
        mention.used = True
        lifts_a_limit = mention.text == "newer" and mention.has("ok") and self.held.get("must", "year").max
        if lifts_a_limit:
            self._allow_later_years(mention)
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
        lead = clause.before(leaning)
        if leaning.text == "local" and clause.beside(leaning, 1).kind == "content":
            # "For local drops".
            return True
        asked = clause.says("want", "soft", "firm") or leaning.cues or leaning.text.endswith("er")
        others = [
            one
            for one in self._said("make_model", "fuel", "body", "location", "condition", "year")
            if one.cues or one not in clause.mentions
        ]
        if leaning.text.endswith(_COMPLAINTS) and not leaning.text.startswith(("no", "less")):
            # A complaint, answered by the rest of the message.
            undone = any(one.value == "undo" for each in self.clauses for one in each.of_kind("intent"))
            return not asked and (bool(others) or undone)
        stated = any(one.kind in ("content", "value") for one in lead) and any(
            one.text in ("is", "are", "very", "for") for one in lead
        )
        stated |= clause.beside(leaning, 1).text == "hai" or leaning.text.endswith(" hai")
        return not asked and stated and any(one.cues for one in others)
