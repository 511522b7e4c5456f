"""What trails a wish and changes it: a particle, a hedge or a rival."""

from assistant.reader.mention import EDGE, UNKNOWN, is_substance, silence
from assistant.reader.senses.word import FILLER, Sense, Word

_PARTICLES = {"in": "also", "on": "also", "back": "tolerate", "through": "tolerate"}
_PARTICLES |= dict.fromkeys(("out", "off", "away"), "remove")


def after_a_wish(word: Word) -> Sense | None:
    if word.text == "too" and (
        word.after.kind in ("content", "wish", "strange") or word.after.text in ("much", "many")
    ):
        word.after.kind = "content"
        return FILLER
    if word.last_target is not EDGE:
        return _of_a_rival(word) or _of_a_particle(word) or _of_a_verdict(word)
    if word.before.is_a("pointing") and _ends_phrasal_verb(word):
        # "Rule it out", "let them in".
        silence(*[one for one in word.earlier if one.is_a("phrasal_verb")])
        return "after", {"in": "tolerate", "out": "not"}.get(word.text, _PARTICLES[word.text])
    return FILLER if word.text in ("ok", "fine") or (word.text == "a bonus" and word.earlier) else None


def _of_a_rival(word: Word) -> Sense | None:
    """“Change diesel to petrol”, “swap the Mazda out for a Kia”, “Hilux over Ranger”."""
    wish, rival = word.last_target, word.next_target
    if not (wish.kind == rival.kind == "value" and wish.field == rival.field != "needs" and rival in word.rest[:2]):
        return None
    if word.before is wish and (
        word.text == "over" or (word.text == "to" and any(one.says("soft") for one in word.earlier))
    ):
        wish.roles.add("soft")
        return "before", "replaced"
    # "I cover from Leeds to Hull" is a journey, and "change from Leeds to Hull" is not.
    journey = any(one.kind == "content" for one in word.earlier) and not any(
        one.is_word("moving") for one in word.earlier
    )
    if (
        wish.field == "location"
        and [one.text for one in word.earlier[-2:-1]] == ["from"]
        and word.text == "to"
        and journey
    ):
        wish.roles.add("background")
        rival.roles.add("background")
    replacing = word.mention.is_word("with", "by") and any(one.text == "replace" for one in word.earlier)
    adjacent = word.before is wish or (word.before.text in ("out", "over") and word.earlier[-2] is wish)
    if (replacing or word.mention.is_word("to", "for")) and adjacent and word.after.kind not in UNKNOWN:
        wish.roles.add("replaced")
    return None


def _of_a_particle(word: Word) -> Sense | None:
    if _ends_phrasal_verb(word):
        denials = [one for one in word.earlier[-4:] if one.says("not") and word.text == "out"]
        # "You need not rule pickups out".
        silence(*denials)
        return "after", "tolerate" if denials else _PARTICLES[word.text]
    goes_somewhere = any(
        is_substance(one) or one.text in ("in", "on") or (one.is_cue and not one.says("also")) for one in word.rest
    )
    if word.text in ("can go", "could go") and word.before is word.last_target and not goes_somewhere:
        return "after", "remove"
    listed = word.text == "on the list" and not any(one.kind == "ask" for one in word.earlier)
    joined = word.text == "along with" and word.after.is_a("pointing")
    return ("after", "also") if word.last_target.kind == "value" and (listed or joined) else None


def _ends_phrasal_verb(particle: Word) -> bool:
    """As in "take the sunroof off", "leave Fords out" and "stick Leeds on"."""
    if (
        particle.text not in _PARTICLES
        or particle.after.text in ("out", "off")
        or any(map(is_substance, particle.rest))
    ):
        return False
    verbs = "putting" if particle.text == "on" else "phrasal_verb"
    return particle.follows(verbs) and not any(one.amount for one in particle.earlier)


def _of_a_verdict(word: Word) -> Sense | None:
    cue = word.mention
    if word.text in ("if", "would be") and _is_a_hedge(word):
        silence(*word.rest)
        return "after", "soft"
    if cue.says("not") and "dealbreaker" in word.text.replace(" ", "") and word.before.field == "features":
        return "after", "firm"
    if (
        word.text.startswith("preference")
        and word.last_target in word.earlier[-3:]
        and any(one.says("drop", "remove") for one in word.earlier)
    ):
        return FILLER
    if cue.says("ok") and cue.kind == "after" and word.after.text == "better":
        return "after", "instead"
    if word.after is EDGE and word.text == "either" and word.before.says("ok"):
        return "after", "also"
    if word.after is EDGE and word.text == "best" and any(one.includes("liking") for one in word.earlier):
        return "after", "soft"
    return None


def _is_a_hedge(word: Word) -> bool:
    """Any condition or verdict after a wish softens it: "if the price is right", "would be the cherry on top"."""
    goes_on = any(
        (one.kind in ("value", "position", "sort") and one.field != "needs")
        or (one.amount and one.amount.unit != "time")
        or (one.says("ok", "also") and one.text not in ("work", "welcome") and word.last_target.field != "features")
        or (one.says("want") and not one.text.startswith("after"))
        for one in word.rest
    )
    settled = word.before.says("ok", "tolerate") or any(one.text == "would not" for one in word.earlier)
    settled |= word.after.is_word("person") and word.after.text in ("she", "he")
    return not (goes_on or settled) and any(one.kind in ("value", "amount") for one in word.earlier)
