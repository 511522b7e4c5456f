"""Whether a value is wanted, added, ruled out, allowed or forgotten."""

from itertools import permutations

from assistant.reader.drafts import Draft, Drafter
from assistant.reader.mention import FORGETTING, Clause, Mention, mentions_in
from search.constraints import MAX_VALUES
from search.fields import FIELDS, NEARBY_RADIUS

# Features add up, except that one of these said "instead" replaces the other.
_RIVALS = {"apple_carplay": "android_auto", "android_auto": "apple_carplay"}


class ValueWisher(Drafter):
    def _wanted(self, name: str) -> tuple[str, ...]:
        conditions = (self.held.get("must", name), self.held.get("prefer", name))
        return tuple(value for one in conditions for value in (*one.any, *one.all, *one.cities))

    def _banned(self, name: str) -> tuple[str, ...]:
        return (*self.held.get("must", name).none, *self.held.get("prefer", name).none)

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
        listed = (*self._wanted(mention.field), *self._banned(mention.field))
        return mention.field != "features" and len(listed) > 1 and any(_related(mention.value, one) for one in listed)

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

    def _operation(self, mention: Mention, value: str, clause: Clause) -> str:
        name = mention.field
        is_held = any(_related(value, held) for held in self._wanted(name))
        is_banned = any(_related(value, held) for held in self._banned(name))
        replacements = [one for one in self._said(name) if not one.has("not", "except", "replaced", *FORGETTING)]
        if self._gives_way(mention) and not mention.has("remove"):
            return "remove" if not replacements or self._keeps_others(name) else ""
        lead = [clause.beside(mention, step).text for step in (-1, -2)]
        if is_held and len(self._said(name)) == 1 and not {"not just", "not only"}.isdisjoint(lead):
            return "remove"
        if (
            not self.held.must
            and "the" in lead
            and any(cue.kind == "after" and (" not " in cue.text or " too " in cue.text) for cue in mention.cues)
        ):
            # With no search yet, "the Qashqai won't cut it" is the one that they have.
            return ""
        if self._continues_ban(mention, clause):
            return "exclude"
        offered = clause.mentions[-1].text in ("either", "too") or clause.mentions[0].is_word("or")
        if (
            offered
            and self.held.get("must", name).any
            and any(cue.text.startswith(("would not", "is nice", "are nice")) for cue in mention.cues)
        ):
            # "Wouldn't say no to a Sportage either" widens the choice.
            mention.roles = mention.roles - {"soft"} | {"also"}
        if mention.has("tolerate") and not mention.has("firm"):
            if is_banned or (self._wanted(name) and name != "features"):
                return "allow" if is_banned and not (mention.has("also") and self._wanted(name)) else "add"
            if not any(cue.text == "would not mind" for cue in mention.cues):
                return "allow"
            mention.roles.add("soft")
        afterthought = any(
            cue.says("needless") and cue.text.startswith("not") and cue not in clause.mentions for cue in mention.cues
        )
        if afterthought and not is_held and not is_banned and name in ("features", "colour"):
            # "A sunroof, not compulsory".
            mention.roles.add("soft")
        welcomed = (
            mention.has("also", "ok") and mention.has("needless") and not (is_held or is_banned) and name != "features"
        )
        if mention.has(*FORGETTING) and not (mention.has("soft") or welcomed):
            stays_out = is_banned and any(cue.text == "out" for cue in mention.cues)
            names_a_wish = clause.beside(mention, 1).text in ("thing", "bit", "part", "filter", "requirement")
            rules_out = stays_out or (
                mention.has("remove") and not names_a_wish and not (is_held or is_banned) and name != "features"
            )
            narrower = any(value.startswith(f"{held} ") for held in self._wanted(name))
            return "exclude" if rules_out or (narrower and mention.has("remove")) else "remove"
        if mention.has("except") and is_held and any(one.has("also") for one in replacements):
            return ""
        if (
            mention.has("not")
            and mention.has("also")
            and mention.has("ok")
            and clause.beside(mention, -1).kind == "word"
        ):
            # "That is not a lot silver would be fine too".
            return "add"
        if mention.has("not", "except"):
            if (
                name == "needs"
                or (is_held and any(cue.text.startswith("is too") for cue in mention.cues))
                or (name == "tags" and not _is_plainly_refused(mention))
                or (is_held and name == "features" and any(cue.is_a("passing_on") for cue in mention.cues))
            ):
                return "remove"
            return "exclude"
        if self._keeps_others(name) and any(map(self._gives_way, self._said(name))) and not mention.has("firm", "only"):
            return "add"
        if mention.has("only", "instead") and not mention.has("also"):
            return "set"
        if mention.has("also") and is_banned and any(value.startswith(f"{held} ") for held in self._wanted(name)):
            return "allow"
        if mention.has("also") or self._opens_with_or(mention, clause):
            return "add"
        if mention.has("ok"):
            if is_banned:
                within = any(value.startswith(f"{held} ") for held in self._wanted(name))
                return "add" if self._wanted(name) and name != "features" and not within else "allow"
            return "add" if not mention.has("any") and self._wanted(name) else "set"
        # Unknown words about something that was ruled out more likely allow it than ask for it alone.
        relents = is_banned and clause.of_kind("content") and not clause.says("want", "firm") and not mention.cues
        return "allow" if relents and clause.beside(mention, 1).text in ("is", "are", "can") else "set"

    def _gives_way(self, mention: Mention) -> bool:
        """“Not X, Y” and “Y instead of X” replace X. “No X” and “any Toyota but not the Prius” rule it out."""
        name = mention.field
        if mention.has("replaced") or not mention.has("not", "drop", "needless"):
            return mention.has("replaced")
        wished = [one for one in self._said(name) if not one.has("not", "except", "replaced", *FORGETTING)]
        others = [one for one in wished if one.value != mention.value]
        is_held = any(_related(mention.value, held) for held in self._wanted(name))
        if not others or any(_related(one.value, mention.value) for one in others):
            return False
        if mention.has("drop", "needless"):
            return is_held and name != "features"
        chosen = mention.value in self._wanted(name) and not any(one.has("also") for one in others)
        if name not in ("features", "tags") and chosen and all(one.start > mention.start for one in others):
            return True
        flat = any(cue.text == "no" for cue in mention.cues)
        if name in ("transmission", "condition") and not any(one.has("soft") for one in others) and not flat:
            # Asking for one of two already rules out the other.
            return True
        plain = mention.has("not") and any(cue.text in ("not", "nahi") for cue in mention.cues)
        return plain and (is_held or (others[-1].start > mention.start and name not in ("features", "tags")))

    def _keeps_others(self, name: str) -> bool:
        """Whether something that is wanted would be left once the replaced values are gone."""
        gone = [one.value for one in self._said(name) if self._gives_way(one)]
        left = [held for held in self._wanted(name) if not any(_related(value, held) for value in gone)]
        return name == "features" or 0 < len(left) < len(self._wanted(name))

    def _continues_ban(self, mention: Mention, clause: Clause) -> bool:
        """After "no Fords", "or Chevys" and "same for Kia" rule out more."""
        name = mention.field
        if clause.mentions[0].text == "nor":
            return True
        within = all(_related(held, mention.value) for held in self._wanted(name))
        just_banned = self.context.state.last_changed[-1:] == (name,) and self._banned(name) and within
        continuing = mention.has("same") or clause.mentions[-1].text == "either" or clause.mentions[0].is_word("or")
        bare = clause.mentions[0].is_word("and") and all(
            one.kind != "content" and not one.says("want") for one in clause.mentions
        )
        if (
            just_banned
            and bare
            and not mention.has("ok", "tolerate", "soft")
            and clause.beside(mention, -1).text not in ("a", "an")
        ):
            return len(clause.targets) == 1 and name != "features" and mention.value not in self._banned(name)
        return (
            bool(just_banned)
            and continuing
            and not mention.has("ok", "also")
            and mention.value not in self._banned(name)
        )

    def _opens_with_or(self, mention: Mention, clause: Clause) -> bool:
        """“Or a Corsa” adds to what is held, and so does “and Leeds”."""
        before = [one for one in mentions_in(self.clauses) if one.end <= mention.start]
        if any(one.is_target for one in before):
            return False
        joints = [one for one in before if one.is_word("or", "and")]
        return any(
            one.value == "or"
            or one.text == "plus"
            or (
                not (clause.says("want", "firm") or clause.has_word("person", "was") or len(clause.targets) > 1)
                and mention.field != "transmission"
            )
            for one in joints
        )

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


def _related(one: str, other: str) -> bool:
    """The same value, or a make and its model, or a town with and without its state."""
    return one == other or any(a.startswith((f"{b} ", f"{b},")) for a, b in ((one, other), (other, one)))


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


def _is_plainly_refused(mention: Mention) -> bool:
    """“No tippers” rules them out. Being “sick of the ULEZ charge” is no dislike of vehicles that are exempt."""
    return any(cue.text in ("no", "not", "without", "do not", "nahi", "nahi chahiye") for cue in mention.cues)
