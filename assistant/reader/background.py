"""Stage 6: tell wishes from what is merely mentioned, such as the car they own or the price a friend paid."""

from itertools import pairwise, takewhile

from assistant.reader.mention import BOUNDS, EDGE, Clause, Mention

# What one can own. "I have 20k" and "one that has a sunroof" are wishes.
_OWNED = ("make_model", "body", "colour", "fuel", "transmission", "drivetrain", "condition")
_SPOKEN_OF = ("make_model", "body", "fuel")
_PRONOUNS = ("those", "them", "one", "some", "another", "these")
_FILTER_WORDS = ("filter", "search", "requirement", "restriction", "preference", "budget", "limit", "rule")
_QUOTING = ("i said", "i wrote", "i typed", "i put")
_ADVERBS = ("just", "already", "recently", "finally", "really", "always", "once", "only", "also", "still")


def mark_background(clauses: list[Clause]) -> None:
    # A past tense alone makes a story only where the message has something else to say: "we agreed on 38k".
    plain = [clause for clause in clauses if clause.targets and not _is_told(clause) and not _is_past_tense(clause)]
    previous: Clause | None = None
    for clause in clauses:
        carried = previous is not None and previous.background and _carries_on(previous, clause)
        _mark(clause, carried or _is_told(clause) or (bool(plain) and _is_past_tense(clause)))
        previous = clause
    for label, reply in pairwise(clauses):
        _mark_form_label(label, reply)
    _yield_to_plain_wishes(clauses)
    _mark_slips_and_reasons([one for clause in clauses for one in clause.mentions])
    _rescue_budget(clauses)
    _follow_pronouns(clauses)


def _is_told(clause: Clause) -> bool:
    """Whether it is about what was bought or lost, how long it was kept, or somebody else."""
    kept_for = any(
        lead.text in ("for", "after") and span.amount and span.amount.unit == "years" and not span.text.endswith("old")
        for lead, span in pairwise(clause.mentions)
    )
    return clause.has_word("past", "stranger") or (kept_for and not clause.says("want", "firm"))


def _is_past_tense(clause: Clause) -> bool:
    return clause.has_word("was") or any(
        verb.kind == "content"
        and verb.text.endswith("ed")
        and (subject.is_word("person", "it") or subject.says("have"))
        for subject, verb in pairwise(one for one in clause.mentions if one.text not in _ADVERBS)
    )


def _mark_slips_and_reasons(mentions: list[Mention]) -> None:
    """“I said sixty, I meant fifty” quotes a slip, and “I can't drive stick, so automatic” gives a reason."""
    wanted = {one.field for one in mentions if one.kind == "value" and not one.has("not", "background")}
    for index, mention in enumerate(mentions):
        if mention.text in _QUOTING and any(one.is_word("correction") for one in mentions[index + 1 : index + 6]):
            for slip in takewhile(lambda one: not one.is_word("correction"), mentions[index:]):
                slip.roles.add("background")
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
    following = clause.mentions[clause.mentions.index(target) + 1 :][:3]
    verbal = clause.beside(target, 1).text not in ("no", "not", "without", "nothing", "never", "non")
    verbal &= clause.beside(target, 1).text not in ("that", "which")
    denial = next((one for one in following if one.is_cue or one.is_target), EDGE)
    named = clause.beside(target, -1).text == "the" or target.text.endswith("s")
    return (
        named and verbal and denial.says("not") and not denial.used and not target.cues and not clause.has_word("with")
    )


def _is_remark(clause: Clause) -> bool:
    """Prose in which nothing asks for its targets, or that tells what they wanted once."""
    if clause.has_word("formerly"):
        return True
    stated = any(one.kind == "value" and clause.beside(one, 1).text in ("is", "are") for one in clause.mentions)
    worded = len(clause.of_kind("content", "my")) + stated + clause.has_word("was") >= 2 or (
        stated and len(clause.targets) > 1
    )
    asks = clause.says("want", "soft", "firm", "also", "ok") or any(target.cues for target in clause.targets)
    return worded and not asks


def _is_overruled(clause: Clause, later: list[Clause]) -> bool:
    """A make with any word of prose about it, before a clause that names another or says what is wanted."""
    makes = [one for one in clause.of_kind("value") if one.field == "make_model"]
    if not makes or clause.says("want", "soft", "firm") or any(one.cues for one in makes):
        return False
    prose = bool(clause.of_kind("content")) or any(one.text in ("is", "been", "at work") for one in clause.mentions)
    return prose and any(
        not each.mentions[0].is_word("or", "and")
        and (each.says("want") or any(one.field == "make_model" and not one.cues for one in each.targets))
        for each in later
        if each.targets and (each.sentence != clause.sentence or each.opener == "but" or each.has_word("person"))
    )


def _yield_to_plain_wishes(clauses: list[Clause]) -> None:
    """A value in a passing remark gives way to one of the same field that is asked for outright."""
    remarks = [
        clause
        for index, clause in enumerate(clauses)
        if _is_remark(clause) or _is_overruled(clause, clauses[index + 1 : index + 6])
    ]
    wished = [one for clause in clauses if clause not in remarks for one in clause.targets if not one.has("background")]
    fields = {one.field for one in wished if one.kind == "value" and not one.has("also")} - {"features", "needs"}
    if fields & {"body", "make_model"}:
        fields.add("make_model")
    for clause in remarks:
        if any(one.kind == "value" and one.field in fields for one in clause.targets):
            for one in clause.targets:
                if one.field in (*fields, "make_model") or (one.amount and not one.cues):
                    one.roles.add("background")


def _carries_on(previous: Clause, clause: Clause) -> bool:
    if clause.sentence != previous.sentence:
        about_it = clause.mentions[0].is_word("it") and not clause.says("firm", "want")
        return about_it and not any(target.cues for target in clause.targets)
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


def _opens_story(mention: Mention, clause: Clause) -> bool:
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
    if mention.kind == "topic":
        return mention.value == "trade_in" and not clause.question
    if mention.says("own"):
        return mention.text != "since" or not clause.says("want")
    dialect = mention.text == "me" and mention is clause.mentions[0] and clause.beside(mention, 1).kind == "value"
    if mention.kind != "my" and not mention.says("have") and not dialect:
        return False
    rest = clause.mentions[clause.mentions.index(mention) + 1 :]
    for one in rest[:5]:
        if (one.field in _OWNED and one.kind == "value") or (one.amount and one.amount.is_year):
            if mention.kind != "my" and one.has("not"):
                return False
            return not one.has("soft", "firm", "needless", "drop", "remove", *BOUNDS) and not _names_a_wish(one, clause)
        if one.text in ("old", "last", "current", "previous", "existing", "present") and mention.kind == "my":
            return True
        if not (one.is_word("filler", "person") or one.kind in ("wish", "ask", "my") or _is_adjective(one, rest)):
            break
    return False


def _is_described(vehicle: Mention, clause: Clause) -> bool:
    """“The van has done 200k” states a fact, where “the van has to be white” makes a wish."""
    stated = clause.beside(vehicle, 1).text in ("is", "has", "has done", "was") and not clause.question
    return vehicle.field in ("body", "make_model") and stated and not any(one.is_cue for one in clause.mentions[:5])


def _names_a_wish(value: Mention, clause: Clause) -> bool:
    """“My Honda filter” is about the search."""
    return clause.beside(value, 1).text in _FILTER_WORDS


def _is_adjective(mention: Mention, rest: list[Mention]) -> bool:
    if mention.amount:
        return mention.amount.unit == "years"
    return mention.kind in ("content", "strange") and (
        mention is rest[0] or (mention is rest[1] and rest[0].kind == "word")
    )


def _opens_wish(mention: Mention, clause: Clause) -> bool:
    if mention.text in ("wants", "wanted", "needs", "needed"):
        # "The garage wants £900" and "it needs a clutch" go on with the story.
        subject = clause.beside(mention, -1)
        return subject is EDGE or subject.is_word("person", "and", "but", "so") or subject.text in _ADVERBS
    if mention.is_word("to", "with") and clause.beside(mention, 1).text in ("a", "an", "something"):
        # "Downsizing from a Tahoe to a sedan".
        return any(one.text.endswith("from") or "replac" in one.text for one in clause.mentions)
    return mention.text == "it should" or (mention.says("want", "soft", "firm") and mention.kind != "after")


def _survives(mention: Mention, clause: Clause) -> bool:
    """What is a wish even in the middle of a story."""
    if mention.field == "needs":
        return not clause.has_word("past")
    if mention.has("not", "except") and mention.kind == "value" and not clause.has_word("stranger"):
        return any(cue.text not in ("not", "never", "did not", "could not", "would not") for cue in mention.cues)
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
    if mention.has("up", "down") and not clause.has_word("stranger"):
        return True
    budgeted = any(one.text in ("budget", "to spend", "spend", "afford") for one in clause.of_kind("field"))
    return mention.amount.unit == "people" or (budgeted and not mention.amount.is_year and not clause.has_word("past"))


def _rescue_budget(clauses: list[Clause]) -> None:
    """“Insurance gave me 17k, so that is my budget” points back at a figure in the story."""
    money: Mention | None = None
    for clause in clauses:
        amounts = [one for one in clause.mentions if one.amount and one.amount.unit in ("", "money")]
        pointing = any(one.text in ("that", "which", "it", "this") for one in clause.mentions)
        named = [one for one in clause.mentions if one.field == "price" or one.says("max")]
        if money and named and pointing and not amounts:
            money.roles.discard("background")
            named[0].used = True
        money = next((one for one in reversed(amounts) if one.amount and not one.amount.is_year), money)


def _follow_pronouns(clauses: list[Clause]) -> None:
    """“I tried a CX-5, show me those” wants it after all, and “Kias get stolen, skip those” rules it out."""
    vehicles = [one for clause in clauses for one in clause.of_kind("value") if one.field in _SPOKEN_OF]
    for clause in clauses:
        for cue, pronoun in pairwise(one for one in clause.mentions if one.text not in ("of", "me", "at", "to")):
            earlier = [one for one in vehicles if one.end <= cue.start]
            if not earlier or len(earlier) < len(vehicles) or clause.beside(pronoun, 1).kind in ("content", "field"):
                continue
            subject = earlier[-1]
            if subject.has("ok", "also", "tolerate", "soft") or clause.beside(pronoun, 1).text in _FILTER_WORDS:
                continue
            if cue.says("not", "except", "remove") and pronoun.text in ("those", "them", "that", "one", "another"):
                subject.roles = {"not"}
                subject.cues = [cue]
                cue.used = True
            elif cue.says("want") and pronoun.text in _PRONOUNS and (pronoun.text != "one" or not subject.has("own")):
                for one in _listed_with(subject, earlier, clauses):
                    one.roles.discard("background")


def _listed_with(last: Mention, vehicles: list[Mention], clauses: list[Clause]) -> list[Mention]:
    """After "a Honda or a Toyota", "those" means both."""
    clause = next(one for one in clauses if last in one.mentions)
    listed = [last]
    for one in reversed(clause.mentions[: clause.mentions.index(last)]):
        if one in vehicles and one.field == last.field:
            listed.append(one)
        elif not (one.is_word("or", "and") or one.text in ("a", "an", "the")):
            break
    return listed
