"""Stage 6: tell wishes from what is merely mentioned, such as the car they own or the price a friend paid."""

from itertools import pairwise, takewhile

from assistant.reader.amounts import WEIGHT_UNITS
from assistant.reader.mention import BOUNDS, EDGE, UNKNOWN, Clause, Mention, mentions_in
from assistant.reader.pronouns import follow_pronouns
from assistant.reader.reach import is_weary_of
from assistant.reader.remarks import set_aside_remarks
from assistant.reader.rescues import rescue_from_stories

# What one can own. "I have 20k" and "one that has a sunroof" are wishes.
_OWNED = ("make_model", "body", "colour", "fuel", "transmission", "drivetrain", "condition")
_SPOKEN_OF = ("make_model", "body", "fuel")
_EXCHANGING = ("replac", "trade", "trading", "swap", "exchang", "part ex", "chang", "switch", "upgrad", "ditch", "sell")


def mark_background(clauses: list[Clause]) -> None:
    # A past tense alone makes a story only where the message has something else to say: "we agreed on 38k".
    plain = [
        one
        for one in clauses
        if any(map(_could_be_a_wish, one.targets)) and not _is_told(one) and not _is_past_tense(one)
    ]
    previous: Clause | None = None
    for clause in clauses:
        carried = previous is not None and previous.background and _carries_on(previous, clause)
        if not clause.is_request:
            _mark(clause, carried or _is_told(clause) or (bool(plain) and _is_past_tense(clause)))
        else:
            _mark_possessions(clause)
        previous = clause
    for label, reply in pairwise(clauses):
        _mark_form_label(label, reply)
    set_aside_remarks(clauses)
    _mark_slips_and_reasons(mentions_in(clauses))
    rescue_from_stories(clauses)
    follow_pronouns(clauses)


def _could_be_a_wish(target: Mention) -> bool:
    return (
        not target.amount
        or not (target.amount.rate or target.amount.unit in ("years", "time", "kids") or target.amount.is_bare)
        or bool(target.cues)
    )


def _is_told(clause: Clause) -> bool:
    """Whether it is about what was bought or lost, how long it was kept, or somebody else."""
    kept_for = any(
        lead.text in ("for", "after") and span.amount and span.amount.unit == "years" and not span.text.endswith("old")
        for lead, span in pairwise(clause.mentions)
    )
    # "For my instructor" says who it is for.
    strangers = [
        one
        for one in clause.mentions
        if one.is_word("stranger")
        and not any(clause.beside(one, step).is_word("for") for step in (-1, -2))
        and clause.beside(one, -2).text != "like"
    ]
    return bool(strangers) or clause.has_word("past", "advice") or (kept_for and not clause.says("want", "firm"))


def _is_past_tense(clause: Clause) -> bool:
    return clause.has_word("was") or any(
        verb.kind == "content"
        and verb.text.endswith("ed")
        and (subject.is_word("person", "it") or subject.says("have"))
        for subject, verb in pairwise(one for one in clause.mentions if not one.is_a("after_subject"))
    )


def _mark_slips_and_reasons(mentions: list[Mention]) -> None:
    """“I said sixty, I meant fifty” quotes a slip, and “I can't drive stick, so automatic” gives a reason."""
    wanted = {one.field for one in mentions if one.kind == "value" and not one.has("not", "background")}
    for index, mention in enumerate(mentions):
        if mention.is_a("quoting") and any(one.is_word("correction") for one in mentions[index + 1 : index + 6]):
            for slip in takewhile(lambda one: not one.is_word("correction"), mentions[index:]):
                slip.roles.add("background")
        elif mention.text in ("by mistake", "by accident") and index and mentions[index - 1].is_target:
            mentions[index - 1].roles.add("background")
            mention.value = "filler" if mention is mentions[-1] else mention.value
        elif mention.is_a("misquoting") and any(
            one.start == mention.end + 1 for one in mentions[index + 1 : index + 2]
        ):
            mentions[index + 1].roles.add("background")
        elif mention.field in wanted and any(cue.text == "can not drive" for cue in mention.cues):
            mention.roles.add("background")


def _mark_form_label(label: Clause, reply: Clause) -> None:
    """In "New or used: used", only the reply is a wish."""
    offered = {one.value for one in label.of_kind("value")}
    replied = reply.opener in (":", "?") and any(one.value in offered for one in reply.of_kind("value"))
    if label.has_word("or") and (replied or (reply.opener == ":" and not reply.targets)):
        for mention in label.mentions:
            mention.roles.add("background")


def _is_on_its_way_out(target: Mention, clause: Clause) -> bool:
    """“A Civic to trade”, or “the Civic isn't going to cut it”, where the denial denies nothing that we know."""
    if clause.beside(target, 1).is_word("to_sell"):
        return True
    following = clause.after(target)[:3]
    verbal = clause.beside(target, 1).text not in ("no", "not", "without", "nothing", "never", "non")
    verbal &= clause.beside(target, 1).text not in ("that", "which")
    denial = next((one for one in following if one.is_cue or one.is_target), EDGE)
    named = clause.beside(target, -1).text == "the" or target.text.endswith("s")
    return (
        named and verbal and denial.says("not") and not denial.used and not target.cues and not clause.has_word("with")
    )


def _carries_on(previous: Clause, clause: Clause) -> bool:
    if clause.sentence != previous.sentence:
        about_it = clause.mentions[0].is_word("it") and not clause.says("firm", "want")
        return about_it and not any(target.cues for target in clause.targets)
    if all(one.amount and one.amount.unit in WEIGHT_UNITS for one in clause.mentions):
        return False
    has_money = clause.says("have") and any(one.amount and one.amount.unit == "money" for one in clause.mentions)
    choosing = clause.has_word("or") and len(clause.of_kind("value")) > 1
    if has_money or choosing or (clause.mentions[0].text == "got" and clause.beside(clause.mentions[0], 1).amount):
        return False
    if clause.says("want") and not any(one.says("own") for one in clause.mentions):
        return False
    if clause.opener in ("so", "but") or any(
        target.cues and not target.has("about", "over") for target in clause.targets
    ):
        return False
    if any(one.text in ("please", "now", "this time") or one.field == "price" for one in clause.mentions):
        return False
    # A list of particulars goes on describing the same car. A new kind of vehicle is a new subject.
    return not any(one.field in ("body", "location") or one.kind in ("sort", "leaning") for one in clause.targets)


def _mark(clause: Clause, telling: bool) -> None:
    if any(cue.says("want") and cue.kind == "after" for cue in clause.mentions) and not clause.has_word("past"):
        telling = False
    owned = False
    for mention in clause.mentions:
        if _opens_story(mention, clause):
            telling, owned = True, not clause.has_word("stranger")
            mention.roles |= {"background"} if mention.kind == "value" else set()
        elif _opens_wish(mention, clause):
            telling = owned = False
        elif owned and mention.field in _SPOKEN_OF and not (mention.cues and clause.beside(mention, -1).is_cue):
            mention.roles |= {"background", "own"}
        elif (telling and not _survives(mention, clause)) or (
            mention.kind == "value" and _is_on_its_way_out(mention, clause)
        ):
            mention.roles.add("background")
    clause.background = telling


def _mark_possessions(request: Clause) -> None:
    """“Could I swap my Golf for a Polo?”"""
    if request.of_kind("my"):
        _mark(request, telling=False)


def _opens_story(mention: Mention, clause: Clause) -> bool:
    if mention.amount and mention.amount.unit == "years" and clause.beside(mention, 1).text in ("of", "with", "in"):
        # "After a decade of Corollas".
        return not mention.text.endswith("old") and not mention.has("max", "under", "min")
    if mention.text in ("old", "current", "existing", "last") and clause.beside(mention, 1).field == "make_model":
        stated = clause.beside(mention, 2).text in ("is", "has", "was", "needs", "made", "did", "went")
        return stated and not clause.says("want")
    if mention is clause.mentions[0] and mention.text == "the" and _is_described(clause.beside(mention, 1), clause):
        return True
    if mention.text == "the" and clause.beside(mention, 1).field == "make_model":
        # "The Fiesta won't take three child seats".
        return clause.beside(mention, 2).text in ("will not", "does not", "can not", "has to go")
    if mention.field == "location" and mention is clause.mentions[0] and not mention.cues and mention.kind == "value":
        # "NCR has a ten-year rule" gives a reason.
        return clause.beside(mention, 1).text in ("has", "gets", "does not", "bans")
    if mention.text == "had" and mention is clause.mentions[0]:
        return True
    if is_weary_of(mention, clause.beside(mention, 1)):
        return True
    if mention.kind == "topic":
        return mention.value == "trade_in" and not clause.question
    if mention.says("own"):
        willing = mention.text.endswith(" to") and clause.says("also", "ok", "want")
        willing |= any(one.text == "in mind" for one in clause.mentions)
        if mention.text == "replace the" and clause.has_word("with"):
            clause.beside(mention, 1).roles.add("replaced")
            return False
        return not willing and (mention.text != "since" or not clause.says("want", "firm"))
    dialect = mention.text == "me" and mention is clause.mentions[0] and clause.beside(mention, 1).kind == "value"
    return (mention.kind == "my" or mention.says("have") or dialect) and _introduces_a_possession(mention, clause)


def _introduces_a_possession(mention: Mention, clause: Clause) -> bool:
    """Whether a "my" or a "have" leads to a vehicle that they own: "my old Civic", but not "my budget"."""
    rest = clause.after(mention)
    if clause.beside(mention, 1).text == "own" and any(one.says("want") for one in clause.mentions):
        return False
    following = clause.beside(mention, 1).text.partition(" ")[0]
    if mention.text == "her" and following in ("a", "an", "in", "into", "away", "off", "something"):
        # "Get her a Polo".
        return False
    for one in rest[:5]:
        if one.text.endswith(("licence", "license")) or (
            one.kind == "value" and clause.beside(one, -1).is_word("person")
        ):
            return False
        if (one.field in _OWNED and one.kind == "value") or (one.amount and one.amount.is_year):
            if mention.kind != "my" and one.has("not"):
                return False
            return not one.has("soft", "firm", "needless", "drop", "remove", *BOUNDS) and not _names_a_wish(one, clause)
        if (
            one.text in ("old", "last", "last one", "other", "current", "previous", "existing", "present")
            and mention.kind == "my"
        ):
            return True
        given = mention.kind == "my" and one.text in ("a", "an") and clause.beside(one, -1).is_word("person")
        if given or (one.text in ("in", "at", "about") and mention.kind != "my"):
            break
        if not (one.is_word("filler", "person") or one.kind in ("wish", "ask", "my") or _is_adjective(one, rest)):
            break
    return False


def _is_described(vehicle: Mention, clause: Clause) -> bool:
    """“The van has done 200k” states a fact, where “the van has to be white” makes a wish."""
    stated = clause.beside(vehicle, 1).text in ("is", "has", "has done", "was") and not clause.question
    stated &= clause.beside(vehicle, 3).text != "one"
    return vehicle.field in ("body", "make_model") and stated and not any(one.is_cue for one in clause.mentions[:5])


def _names_a_wish(value: Mention, clause: Clause) -> bool:
    """“My Honda filter” is about the search."""
    return clause.beside(value, 1).is_a("filter_noun")


def _is_adjective(mention: Mention, rest: list[Mention]) -> bool:
    if mention.amount:
        return mention.amount.unit in ("years", "doors") or (mention.amount.is_bare and mention.amount.value < 10)
    if mention is rest[0] and mention.text.endswith("ed"):
        # "I have shortlisted".
        return False
    return mention.kind in UNKNOWN and (mention is rest[0] or (mention is rest[1] and rest[0].kind == "word"))


def _opens_wish(mention: Mention, clause: Clause) -> bool:
    if (
        mention.is_word("and")
        and clause.beside(mention, 1).kind == "content"
        and clause.beside(mention, 1).text.endswith("ing")
    ):
        return True
    if mention.text == "back to" or clause.beside(mention, -1).text in ("i was", "were"):
        return not clause.has_word("was", "past")
    if mention.text in ("wants", "wanted", "needs", "needed"):
        # "The garage wants £900" and "it needs a clutch" go on with the story.
        subject = clause.beside(mention, -1)
        return subject is EDGE or subject.is_word("person", "and", "but", "so") or subject.is_a("after_subject")
    if mention.is_word("to", "with", "for") and clause.beside(mention, 1).text in ("a", "an", "something"):
        # "Downsizing from a Tahoe to a sedan", "trading my truck for a hybrid".
        said = [one.text for one in clause.mentions if one.start < mention.start]
        return any(text.endswith("from") or text.startswith(_EXCHANGING) for text in said) and not clause.has_word(
            "past"
        )
    return mention.text == "it should" or (mention.says("want", "soft", "firm") and mention.kind != "after")


def _survives(mention: Mention, clause: Clause) -> bool:
    """What is a wish even in the middle of a story."""
    if mention.field == "needs":
        return not clause.has_word("past")
    if (mention.kind == "field" and mention.has("needless")) or (
        mention.field == "transmission" and mention.has("only")
    ):
        return True
    if mention.kind in ("value", "field") and any(
        cue.kind == "after" for cue in mention.cues if cue.says("soft", "firm")
    ):
        return True
    if mention.has("not", "except") and mention.kind == "value" and not clause.has_word("stranger"):
        return any(cue.text not in ("not", "never", "could not", "would not") for cue in mention.cues)
    if mention.kind == "value" and mention.field == "location":
        lead = clause.mentions[max(clause.mentions.index(mention) - 2, 0) :]
        return (
            len(lead) > 1
            and lead[1].is_word("to")
            and any(one.text.startswith(("mov", "reloc")) for one in clause.mentions)
        )
    if not mention.amount:
        return False
    if any(cue.says("max", "min", "from") and cue.kind != "before" for cue in mention.cues) or mention.has("max"):
        return not clause.has_word("stranger")
    capped = mention.has("under") or (mention.has("not") and mention.has("over"))
    if (mention.has("up", "down") or (capped and not clause.has_word("past"))) and not clause.has_word("stranger"):
        return True
    budgeted = any(
        one.field == "price" and not one.text.startswith(("cost", "pay", "pric", "money"))
        for one in clause.of_kind("field")
    )
    spendable = clause.beside(mention, -1).text in ("spend", "afford") or not clause.has_word("past")
    return mention.amount.unit == "people" or (budgeted and spendable and not mention.amount.is_year)
