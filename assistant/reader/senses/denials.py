"""A "no" or a "not" that denies a cue, or what was said before, and no value."""

from assistant.reader.mention import BOUNDS, EDGE, Mention, silence
from assistant.reader.senses.word import FILLER, Sense, Word

_REQUIRED = ("needed", "required", "necessary")


def of_a_denial(word: Word) -> Sense | None:
    """A denied cue is another cue: "not obligatory" softens, and "don't block it" allows."""
    if word.text in ("could not", "can not", "would not") and _is_polite(word):
        return FILLER
    denies = word.mention.is_a("denial") or (word.mention.says("not") and word.text.endswith(" not"))
    denied = next((one for one in word.rest[:3] if not one.is_word("filler")), EDGE) if denies else EDGE
    shuts_out = denied.kind == "after" or denied.opens_with("shutting_out")
    if denied.says("firm") and denied.kind != "before" and word.next_target.kind != "value":
        sense = "after", "needless" if denied.text.endswith(_REQUIRED) else "soft"
    elif denied.text == "optional":
        sense = "after", "firm"
    elif denied.says("not") and "dealbreaker" in denied.text.replace(" ", ""):
        sense = "after", "soft"
    elif denied.says("not", "remove") and shuts_out and word.text != "no":
        sense = denied.kind if word.next_target is not EDGE else "after", "tolerate"
    else:
        return None
    silence(denied)
    return sense


def _is_polite(denial: Word) -> bool:
    """“Couldn't we find a cheaper one?”, “you wouldn't have a Saab, would you?”"""
    return denial.after.text in ("i", "we", "you") or (denial.before.text == "you" and denial.after.text == "have")


def of_no(word: Word) -> Sense | None:
    if (
        word.text == "not"
        and not word.rest
        and word.before.text in ("is", "are")
        and word.last_target in word.earlier[-2:]
    ):
        # "Black is fine, red is not".
        return "after", "not"
    if word.text not in ("no", "nahi") or word.mention.has("heading"):
        return None
    if not word.earlier and _opens_a_correction(word):
        return "word", "correction"
    if word.text != "no":
        return None
    if _is_interjection(word.before, word.after):
        return "word", "correction"
    if word.rest and word.rest[-1].text in _REQUIRED:
        silence(word.rest[-1])
        return "before", "needless"
    if (
        not word.rest
        and word.last_target in word.earlier[-2:]
        and word.last_target.field in ("features", "colour", "fuel")
    ):
        return "after", "not"
    if word.after.text == "more":
        silence(word.after)
    return None


def _opens_a_correction(word: Word) -> bool:
    """“No man, diesel”, “no no diesel” and “no budget is 10k max” deny only what was said before."""
    if word.text == "nahi" and word.after.amount and not word.after.amount.is_bare:
        return True
    if word.after.text == "no" and word.rest[1:] and not any(one.is_target for one in word.rest[2:]):
        silence(word.after)
        return True
    addressed = word.after.text == "not" or word.after.is_a("address")
    restated = word.after.kind == "field" and word.figure_follows and not word.rest[1].says(*BOUNDS)
    restated &= all(one.kind in ("word", "amount") or one.says("max") for one in word.rest[1:])
    return restated or (addressed and word.next_target is not EDGE)


def _is_interjection(before: Mention, following: Mention) -> bool:
    if before.is_word("person") or before.says("not"):
        return before.text == "no" and not following.is_target
    if following.text in ("a", "an", "the", "actually") or following.text.startswith(("i ", "we ")):
        return True
    if following.says(*BOUNDS):
        return not following.text.endswith(("than", "then")) and following.kind == "before"
    starts_afresh = following.is_word("person", "it", "correction") or following.says(
        "want", "only", "firm", "soft", "have"
    )
    return starts_afresh or bool(before.amount and following.amount)
