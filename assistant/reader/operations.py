"""Whether a value is wanted, added, ruled out, allowed or forgotten."""

from assistant.reader.drafts import Drafter
from assistant.reader.mention import FORGETTING, Clause, Mention, mentions_in


class OperationChooser(Drafter):
    def _operation(self, mention: Mention, value: str, clause: Clause) -> str:
        """The `op` of the change, or "" where the value calls for none. The first rule that applies wins."""
        name = mention.field
        is_held, is_banned = self._is_held(name, value), self._is_banned(name, value)
        if self._gives_way(mention) and not mention.has("remove"):
            return "remove" if not self._wished(name) or self._keeps_others(name) else ""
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
        if self._widens_the_choice(mention, clause):
            mention.roles = mention.roles - {"soft"} | {"also"}
        if mention.has("tolerate") and not mention.has("firm"):
            if is_banned or (self._wanted(name) and name != "features"):
                return "allow" if is_banned and not (mention.has("also") and self._wanted(name)) else "add"
            if not any(cue.text == "would not mind" for cue in mention.cues):
                return "allow"
            mention.roles.add("soft")
        is_new = not (is_held or is_banned)
        if is_new and _is_an_optional_extra(mention, clause):
            mention.roles.add("soft")
        welcomed = is_new and mention.has("also", "ok") and mention.has("needless") and name != "features"
        if mention.has(*FORGETTING) and not (mention.has("soft") or welcomed):
            return self._when_forgotten(mention, value, clause)
        if mention.has("not", "except"):
            return self._when_refused(mention, value, clause)
        return self._when_wanted(mention, value, clause)

    def _when_forgotten(self, mention: Mention, value: str, clause: Clause) -> str:
        """“Take out the Fords” forgets them if they were asked for, and otherwise rules them out."""
        name = mention.field
        is_banned = self._is_banned(name, value)
        if is_banned and any(cue.text == "out" for cue in mention.cues):
            return "exclude"
        names_a_wish = clause.beside(mention, 1).text in ("thing", "bit", "part", "filter", "requirement")
        unasked = not (names_a_wish or self._is_held(name, value) or is_banned) and name != "features"
        return "exclude" if mention.has("remove") and (unasked or self._is_within_a_wish(name, value)) else "remove"

    def _when_refused(self, mention: Mention, value: str, clause: Clause) -> str:
        name = mention.field
        is_held = self._is_held(name, value)
        if mention.has("except") and is_held and any(one.has("also") for one in self._wished(name)):
            return ""
        if mention.roles >= {"not", "also", "ok"} and clause.beside(mention, -1).kind == "word":
            # "That is not a lot silver would be fine too".
            return "add"
        if (
            name == "needs"
            or (is_held and any(cue.text.startswith("is too") for cue in mention.cues))
            or (name == "tags" and not _is_plainly_refused(mention))
            or (is_held and name == "features" and any(cue.is_a("passing_on") for cue in mention.cues))
        ):
            return "remove"
        return "exclude"

    def _when_wanted(self, mention: Mention, value: str, clause: Clause) -> str:
        name = mention.field
        is_banned, within = self._is_banned(name, value), self._is_within_a_wish(name, value)
        if self._keeps_others(name) and any(map(self._gives_way, self._said(name))) and not mention.has("firm", "only"):
            return "add"
        if mention.has("only", "instead") and not mention.has("also"):
            return "set"
        if mention.has("also") and is_banned and within:
            return "allow"
        if mention.has("also") or self._opens_with_or(mention, clause):
            return "add"
        if mention.has("ok"):
            if is_banned:
                return "add" if self._wanted(name) and name != "features" and not within else "allow"
            return "add" if not mention.has("any") and self._wanted(name) else "set"
        # Unknown words about something that was ruled out more likely allow it than ask for it alone.
        relents = is_banned and clause.of_kind("content") and not clause.says("want", "firm") and not mention.cues
        return "allow" if relents and clause.beside(mention, 1).text in ("is", "are", "can") else "set"

    def _is_held(self, name: str, value: str) -> bool:
        return any(_related(value, held) for held in self._wanted(name))

    def _is_banned(self, name: str, value: str) -> bool:
        return any(_related(value, held) for held in self._banned(name))

    def _is_within_a_wish(self, name: str, value: str) -> bool:
        """Whether it is a model of a make that is wanted."""
        return any(value.startswith(f"{held} ") for held in self._wanted(name))

    def _wished(self, name: str) -> list[Mention]:
        """The values of that field that this message asks for."""
        return [one for one in self._said(name) if not one.has("not", "except", "replaced", *FORGETTING)]

    def _widens_the_choice(self, mention: Mention, clause: Clause) -> bool:
        """“Wouldn't say no to a Sportage either”."""
        offered = clause.mentions[-1].text in ("either", "too") or clause.mentions[0].is_word("or")
        liked = any(cue.text.startswith(("would not", "is nice", "are nice")) for cue in mention.cues)
        return offered and liked and bool(self.held.get("must", mention.field).any)

    def _gives_way(self, mention: Mention) -> bool:
        """“Not X, Y” and “Y instead of X” replace X. “No X” and “any Toyota but not the Prius” rule it out."""
        name = mention.field
        if mention.has("replaced") or not mention.has("not", "drop", "needless"):
            return mention.has("replaced")
        others = [one for one in self._wished(name) if one.value != mention.value]
        is_held = self._is_held(name, mention.value)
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


def _related(one: str, other: str) -> bool:
    """The same value, or a make and its model, or a town with and without its state."""
    return one == other or any(a.startswith((f"{b} ", f"{b},")) for a, b in ((one, other), (other, one)))


def _is_an_optional_extra(mention: Mention, clause: Clause) -> bool:
    """“A sunroof, not compulsory”."""
    return mention.field in ("features", "colour") and any(
        cue.says("needless") and cue.text.startswith("not") and cue not in clause.mentions for cue in mention.cues
    )


def _is_plainly_refused(mention: Mention) -> bool:
    """“No tippers” rules them out. Being “sick of the ULEZ charge” is no dislike of vehicles that are exempt."""
    return any(cue.text in ("no", "not", "without", "do not", "nahi", "nahi chahiye") for cue in mention.cues)
