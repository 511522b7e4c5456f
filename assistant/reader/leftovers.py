"""Stage 9: the wishes that nothing could hold. Filler and the telling of a story are not reported."""

from itertools import takewhile, zip_longest

from assistant.reader.contract import Span
from assistant.reader.mention import BOUNDS, SHIFTS, UNKNOWN, Clause, Mention

# A run of this many unknown words or fewer, standing alone among wishes, is taken for one more.
LONGEST_FRAGMENT = 3
MAX_QUOTES = 20


def unused_spans(clauses: list[Clause]) -> list[Span]:
    spans: list[Span] = []
    # Stray words before the first wish are a preamble.
    begun = False
    acted = any(one.used for clause in clauses for one in clause.targets)
    for clause, following in zip_longest(clauses, clauses[1:]):
        first_item = _first_item(clause, following)
        if any(one.kind == "talk" and one.value == "goodbye" for one in clause.mentions) and not clause.targets:
            # What follows is a signature.
            break
        if clause.unanswered:
            spans.append((clause.mentions[0].start, clause.mentions[-1].end))
        elif clause.handled:
            spans += [one.span for one in clause.mentions if one.has("unanswered")]
        elif acted and not first_item and _is_beside_the_point(clause, begun):
            continue
        elif lost := [one for one in clause.mentions if one in first_item or _is_lost(one, clause, begun)]:
            spans += _spans(lost, clause)
        begun |= bool(clause.targets)
    return spans


def _is_beside_the_point(clause: Clause, begun: bool) -> bool:
    """An introduction or a reason, next to a wish that was used: "Carnatic vocalist", "traffic is mad"."""
    if (
        clause.targets
        or any(one.is_cue and one.text != "no" for one in clause.mentions)
        or clause.has_word("with", "ought")
    ):
        return False
    stated = any(one.text in ("is", "are") or one.is_a("hindi_verb") for one in clause.mentions[1:])
    return stated or not (begun or clause.says("not"))


def _first_item(clause: Clause, following: Clause | None) -> list[Mention]:
    """In "washable mats and under 20k", the first item is a wish like the second."""
    mentions = [*clause.mentions, *(following.mentions if following and following.opener == "and" else ())]
    item = list(takewhile(lambda one: one.kind in UNKNOWN or one.is_word("filler", "to"), mentions))
    rest = mentions[len(item) : len(item) + 3]
    listed = any(one.is_target and one.used for one in rest) and rest[0].text.split()[:1] == ["and"]
    unknown = [one for one in item if one.kind in UNKNOWN]
    return unknown if listed and len(unknown) > 1 and not any(one.is_word("person") for one in rest) else []


def _is_lost(mention: Mention, clause: Clause, begun: bool) -> bool:
    if mention.used or mention.has("background", "needless", "drop"):
        return False
    if mention.says("not") and mention.kind == "before":
        return _hangs_over_a_value(mention, clause)
    if mention.kind == "wish":
        verdict = clause.beside(mention, 1).text.split(" ")[0] in ("is", "are")
        remark = (
            verdict and not mention.has("firm", "not") and not any(cue.text.startswith("is a") for cue in mention.cues)
        )
        return _is_wished(mention, clause) or not (remark or _tells_a_story(clause))
    if mention.amount:
        bounded = mention.has(*BOUNDS, *SHIFTS, "about", "not")
        # In brackets it is an age or a number in a list.
        alone = clause.opener != "(" and all(one is mention or one.text == "please" for one in clause.mentions)
        return mention.field != "aside" and (bounded or alone or not mention.amount.is_bare or bool(mention.field))
    if mention.kind == "field":
        return mention.field not in ("make_model", "sort", "monthly") and _is_open_field(mention, clause)
    if mention.kind == "strange":
        # A stray "sry" or "rn" is chat shorthand, but "RAV4 XSE" names a trim.
        named = clause.beside(mention, -1).field == "make_model"
        stray = (
            len(mention.text) <= 4
            or clause.beside(mention, -1).kind == "my"
            or _tells_a_story(clause)
            or clause.has_word("for")
        )
        stray |= clause.beside(mention, -1).text in ("myself", "am", "is") or clause.has_word("says")
        stray |= clause.beside(mention, 1).text == "here" or clause.beside(mention, 1).has("heading")
        return named or _is_wished(mention, clause) or not stray
    listed_use = clause.beside(mention, -1).is_word("and") and clause.beside(mention, -2).field == "needs"
    if mention.kind == "content" and listed_use and not _tells_a_story(clause):
        return True
    return mention.kind == "content" and (_is_wished(mention, clause) or (begun and _is_fragment(clause)))


def _hangs_over_a_value(denial: Mention, clause: Clause) -> bool:
    """A denial that reached nothing, before a value that was then taken as wanted."""
    later = clause.after(denial)
    first = next((one for one in later if one.is_target or one.says("want") or one.is_word("and")), denial)
    return first.kind == "value" and first.used and not first.cues and denial.text != "no"


def _is_open_field(mention: Mention, clause: Clause) -> bool:
    """“Good towing” and “more seats” ask for something, and give no figure."""
    if mention.has("sort", "rising", "falling", "up", "down", *BOUNDS):
        return True
    measured = mention.field in ("towing", "payload", "range", "economy", "power")
    served = any(
        one.used and (one.amount or one.kind in ("sort", "leaning") or one.field == "needs") for one in clause.targets
    )
    return measured and not served and clause.beside(mention, 1).kind != "value" and not _tells_a_story(clause)


def _tells_a_story(clause: Clause) -> bool:
    has_subject = clause.has_word("person", "it") or bool(clause.of_kind("my")) or clause.says("have")
    has_subject |= any(one.is_a("hindi_verb") for one in clause.mentions)
    return (has_subject or clause.opener == "so") and not clause.says("want", "firm", "soft")


def _is_wished(mention: Mention, clause: Clause) -> bool:
    """Whether it is the object of "with", "must have" or "no", or of "want" where nothing else is."""
    index = clause.mentions.index(mention)
    if any(one.says("soft", "firm") and one.kind == "after" and not one.used for one in clause.mentions[index:]):
        return True
    if clause.beside(mention, 1).says("want") and clause.beside(mention, 1).kind == "after":
        return True
    passed_target = False
    before = clause.beside(mention, -1)
    listed = before.is_word("and") or (before.text in ("a", "an") and clause.beside(mention, -2).is_word("and"))
    for one in reversed(clause.mentions[:index]):
        if one.is_word("for", "person", "so", "to") or one.kind == "my" or one.text in ("in", "at", "on", "from", "as"):
            return False
        if (one.is_word("with") and _is_idle_with(one, clause)) or (one.text == "no" and _tells_a_story(clause)):
            return False
        if (
            one.is_word("with", "ought")
            or (one.says("firm") and one.kind != "after")
            or one.text in ("no", "without", "should", "as long as")
        ):
            # In "the price should fall under 20k", the verb only leads up to the figure.
            leads_up = (
                mention.kind == "content"
                and one.text == "should"
                and any(t.used for t in clause.mentions[index:] if t.amount)
            )
            return (not passed_target or listed) and not leads_up
        if one.says("want", "soft"):
            return not any(target.used for target in clause.targets) or listed
        passed_target |= one.is_target
    return False


def _is_idle_with(word: Mention, clause: Clause) -> bool:
    """“A must with all the bikes about” and “wouldn't touch it with a bargepole” ask for nothing more."""
    judged = any(one.kind in ("after", "either") or one.says("not") for one in clause.before(word))
    return judged or any(one.text == "the" for one in clause.after(word)[:2])


def _is_fragment(clause: Clause) -> bool:
    unknown = clause.of_kind(*UNKNOWN)
    plain = all(one in unknown or one.is_word("filler", "and", "vehicle") for one in clause.mentions)
    nouns = not any(one.text.endswith(("ed", "ly", "ing")) for one in unknown)
    return plain and nouns and len(clause.mentions) <= LONGEST_FRAGMENT and clause.opener == "," and len(unknown) > 1


def _spans(lost: list[Mention], clause: Clause) -> list[Span]:
    """Each lost word is widened to its phrase, so that the shopper reads "red brake calipers" and not "brake"."""
    spans: list[Span] = []
    for mention in lost:
        first = last = clause.mentions.index(mention)
        while first and _is_same_phrase(clause.mentions[first - 1]):
            first -= 1
        while last + 1 < len(clause.mentions) and _is_same_phrase(clause.mentions[last + 1]):
            last += 1
        while clause.mentions[first].kind in ("word", "ask"):
            first += 1
        while last > first and (clause.mentions[last].kind in ("word", "ask", "my") or clause.mentions[last].is_cue):
            last -= 1
        start, end = min(clause.mentions[first].start, mention.span[0]), clause.mentions[last].end
        if spans and start <= spans[-1][1]:
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _is_same_phrase(mention: Mention) -> bool:
    if mention.kind in (*UNKNOWN, "wish", "my") or mention.is_word("filler", "to", "for") or mention.text == "no":
        return True
    return mention.kind in ("amount", "field") and not (mention.amount and mention.used)
