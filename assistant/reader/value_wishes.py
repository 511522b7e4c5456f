"""The changes that a value makes, merged with what the same message said of its field before."""

from itertools import permutations

from assistant.reader.drafts import Draft
from assistant.reader.mention import Clause, Mention
from assistant.reader.operations import OperationChooser
from search.constraints import MAX_VALUES
from search.fields import FIELDS, NEARBY_RADIUS

# Features add up, except that one of these said "instead" replaces the other.
_RIVALS = {"apple_carplay": "android_auto", "android_auto": "apple_carplay"}


class ValueWisher(OperationChooser):
    def _value(self, mention: Mention, clause: Clause) -> None:
        name = mention.field
        values = self._values_meant(mention, clause)
        op = self._operation(mention, values[0], clause)
        mention.used = True
        self._make_room_for(mention, clause, op)
        if op in ("set", "add") and self.corrected_at >= 0:
            self._take_back(name, ("set", "add"))
        elif op == "exclude" and clause.mentions[0].text in ("i mean", "i meant"):
            self._take_back(name, ("exclude",))
        if op in ("remove", ""):
            self._withdraw(name, values)
        if not op:
            return
        # A correction keeps the strength of what it corrects.
        corrects = 0 <= self.corrected_at < mention.start or any(one.has("replaced") for one in self._said(name))
        stays_soft = corrects and name in self.held.prefer and name not in self.held.must
        soft = mention.has("soft") or (stays_soft and op == "set" and not mention.cues and not clause.says("want"))
        strength = "prefer" if soft and not mention.has("firm") and op != "remove" else None
        if op == "add" and mention.has("firm") and not self.held.get("must", name).any:
            op = "set"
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

    def _make_room_for(self, mention: Mention, clause: Clause, op: str) -> None:
        """A wish may take away another that it doesn't name: "any pickup will do", "keep CarPlay only"."""
        name, value = mention.field, mention.value
        forgets = any(each.says("drop") and not each.of_kind("value", "field") for each in self.clauses)
        asking = clause.question or clause.says("want")
        widens = (mention.has("also", "ok") or forgets or not asking) and clause.beside(mention, -1).text == "any"
        if name == "body" and widens and self.held.get("must", "make_model").any:
            self._draft("remove", "make_model", mention, part="any")
        if name != "features":
            return
        others = [one for one in self._wanted(name) if one != value]
        if others and value in self._wanted(name) and len(self._said(name)) == 1 and _is_kept_alone(mention, clause):
            self._draft("remove", name, mention, values=others)
        elif op == "set" and _RIVALS.get(value) in others and (mention.has("instead") or self.corrected_at >= 0):
            self._draft("remove", name, mention, values=[_RIVALS[value]])

    def _is_one_of_several(self, mention: Mention) -> bool:
        name, value = mention.field, mention.value
        several = name != "features" and len(self._wanted(name)) + len(self._banned(name)) > 1
        return several and (self._is_held(name, value) or self._is_banned(name, value))

    def _values_meant(self, mention: Mention, clause: Clause) -> list[str]:
        """After "a CX-5 or a Forester", "the Mazda" is the CX-5."""
        if FIELDS[mention.field].values:
            return mention.value.split()
        chosen = [one for one in self._wanted(mention.field) if one.startswith(f"{mention.value} ")]
        definite = (
            clause.beside(mention, -1).text == "the" or clause.beside(mention, 1).text == "one"
        ) and not mention.has("any")
        return chosen if chosen and definite and mention.field == "make_model" else [mention.value]

    def _recognise_feature(self, mention: Mention) -> None:
        """Once adaptive cruise is wanted, "the cruise control" is that."""
        for feature in self._wanted("features"):
            if mention.text.split()[0] == feature.split("_")[-1]:
                mention.kind, mention.field, mention.value = "value", "features", feature

    def _widen_to_favourites(self) -> None:
        """“Ideally a Toyota, but Honda is fine” must not shut out the Toyota."""
        listed = [draft for draft in self.drafts if draft.op in ("set", "add") and "values" in draft.details]
        for liked, accepted in permutations(listed, 2):
            rivals = liked.field == accepted.field not in ("features", "tags", "needs", "sort")
            if (
                rivals
                and liked.details["strength"]
                and not accepted.details["strength"]
                and accepted.sources[0].has("ok", "also")
            ):
                accepted.details["values"] = [*liked.details["values"], *accepted.details["values"]]
                self.drafts.remove(liked)
                self.drafts.append(liked)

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


def _is_kept_alone(mention: Mention, clause: Clause) -> bool:
    return not mention.has("soft") and "only" in (clause.beside(mention, -1).text, clause.beside(mention, 1).text)


def _prefer_the_narrower(draft: Draft) -> None:
    """“A Toyota, maybe the Camry” asks for the Camry, unless it is “any Toyota”."""
    values = draft.details["values"]
    kept = {
        one.value
        for one in draft.sources
        if any(cue.says("any") and one.start - cue.end < len(" of the ") for cue in one.cues)
    }
    draft.details["values"] = [
        value for value in values if value in kept or not any(other.startswith(f"{value} ") for other in values)
    ]
