"""Values in prose that asks for nothing: "the Qashqai struggles", "the lads all run Camrys", "Mum is in Leeds"."""

from itertools import groupby, pairwise, takewhile

from assistant.reader.mention import BOUNDS, EDGE, SHIFTS, UNKNOWN, Clause, Mention, mentions_in
from assistant.reader.rivals import KINDS_OF_VEHICLE, weigh_advice, yield_to_plain_wishes, yield_to_the_speaker

SHORT_MESSAGE = 5
_ASKING = ("want", "soft", "firm", "also", "ok", "only", "instead", "tolerate")
_VISITING = ("visit", "finish", "playing", "camping", "hiking", "skiing", "holiday", "vacation")


def set_aside_remarks(clauses: list[Clause]) -> None:
    """The order matters: each rule sees what those before it left as wishes."""
    _set_aside_other_towns(clauses)
    yield_to_plain_wishes(clauses)
    _set_aside_other_vehicles(clauses)
    _set_aside_the_preamble(clauses)
    _set_aside_other_figures(clauses)
    _set_aside_reasons(clauses)
    _set_aside_echoes(clauses)
    _set_aside_premises(clauses)
    _restore_conclusions(clauses)
    weigh_advice(clauses)
    yield_to_the_speaker(clauses)


def _is_about_another(lead: list[Mention]) -> bool:
    """Whether the words before a value have a subject and a verb, and the subject is not the shopper."""
    words = [
        one
        for one in lead
        if not one.is_word("filler", "and", "but", "so") or one.text == "the" or one.is_a("finite_verb")
    ]
    if len(words) < 2 or any(one.is_a("speaker") or one.text.startswith(("i ", "we ")) for one in words):
        return False
    subject, rest = words[0], words[1:]
    if subject.kind == "my" or subject.text == "the":
        subject, rest = rest[0], rest[1:]
    elif subject.kind == "content":
        return any(one.is_a("finite_verb") or one.says("have") for one in rest)
    named = subject.is_word("person", "stranger") or subject.kind in UNKNOWN
    return named and any(one.kind == "content" or one.is_a("finite_verb") or one.says("have") for one in rest)


def _set_aside_other_towns(clauses: list[Clause]) -> None:
    """In a short message, or beside a distance, any town is where to look: "she's in Orlando"."""
    said = mentions_in(clauses)
    if (len(said) <= SHORT_MESSAGE and len(clauses) == 1) or any(
        one.field == "radius" or one.text == "there" for one in said
    ):
        return
    for clause in clauses:
        for place in clause.of_kind("value"):
            if place.field == "location" and _is_somewhere_else(place, clause):
                place.roles.add("background")


def _is_somewhere_else(place: Mention, clause: Clause) -> bool:
    """A town counts where the shopper or the vehicle is to be, and not where somebody else is or anybody went."""
    lead = clause.before(place)
    if clause.beside(place, 1).is_a("of_a_town"):
        # "Bangalore traffic is mad".
        return True
    if not lead or place.cues or clause.says(*_ASKING) or clause.question or any(one.text == "for" for one in lead):
        return False
    if any(one.is_word("vehicle") or one.is_target for one in lead if one.field not in ("location", "needs")):
        return False
    earlier = next((one for one in lead if one.field == "location"), None)
    if earlier:
        return earlier.has("background") and not (lead[-1].is_word("to") and clause.has_word("moving"))
    prose = [one for one in lead if one.kind == "content"]
    visited = any(one.text.startswith(_VISITING) for one in lead)
    return visited or _is_about_another(lead) or (len(prose) > 1 and clause.beside(place, -1).text in ("to", "the"))


def _is_asked_outright(clause: Clause) -> bool:
    wished = [one for one in clause.targets if not one.has("background") and one.field != "needs"]
    if not wished:
        return any(one.value in ("undo", "reset") for one in clause.of_kind("intent"))
    return clause.says(*_ASKING) or any(one.cues for one in wished) or not clause.of_kind("content", "my")


def _set_aside_other_vehicles(clauses: list[Clause]) -> None:
    """Beside a plain wish, "the Tahoe" is one that exists, and so is whatever somebody else has."""
    for clause in clauses:
        if clause.says(*_ASKING) or clause.question:
            continue
        vehicles = [one for one in clause.of_kind("value") if one.field in KINDS_OF_VEHICLE and not one.cues]
        existing = next((one for one in vehicles if _exists(one, clause)), None)
        theirs = existing and _is_about_another(clause.before(existing)) and clause.beside(existing, -1).text == "has"
        if theirs or (existing and any(_is_asked_outright(other) for other in clauses if other is not clause)):
            for one in clause.targets:
                if not one.cues and one.field != "needs" and not _is_their_budget(one, clause):
                    one.roles.add("background")


def _exists(vehicle: Mention, clause: Clause) -> bool:
    """Whether it is spoken of as one particular vehicle, and not as a kind to look for."""
    lead = clause.before(vehicle)
    described = list(takewhile(lambda one: one.is_target or one.text in ("same", "old", "company"), reversed(lead)))
    article = clause.beside(described[-1] if described else vehicle, -1)
    verb = clause.beside(vehicle, 1)
    if article.text == "the" or article.kind == "my":
        return bool(clause.of_kind("content")) or verb.is_a("finite_verb") or clause.has_word("past", "was")
    if clause.beside(vehicle, -2).text == "is" and any(one.text.endswith("car") for one in lead):
        # "The family car is a Kodiaq".
        return True
    owner = article is EDGE and vehicle.field == "make_model" and not vehicle.text.endswith("s")
    return _is_about_another(lead) or (owner and verb.is_a("finite_verb") and bool(clause.of_kind("content")))


def _set_aside_the_preamble(clauses: list[Clause]) -> None:
    """A long message tells of the old car before it asks for the next."""
    asking = next((one for one in clauses if one.says("want", "firm") and _is_asked_outright(one)), None)
    named = [
        one for one in clauses if _is_asked_outright(one) and any(each.field == "make_model" for each in one.targets)
    ]
    turn = min((one.sentence for one in (asking, *named[-1:]) if one), default=0)
    before = (one for one in clauses if one.sentence < max(turn, asking.sentence if asking else 0))
    for number, grouped in groupby(before, key=lambda one: one.sentence):
        sentence = list(grouped)
        said = mentions_in(sentence)
        if any(clause.says("soft", "firm") or _wants_a_vehicle(clause) for clause in sentence):
            continue
        told = any(one.has("background") or one.is_word("past", "was") for one in said)
        if number >= turn and not (told and said[0].kind != "value" and not any(one.is_word("or") for one in said)):
            continue
        for index, one in enumerate(said):
            particular = one.amount and (one.amount.is_year or one.amount.unit in ("odometer", "mi", "km"))
            described = one.kind == "value" and one.field in ("make_model", "drivetrain")
            in_prose = sum(each.kind in ("content", "ordinal") or each.is_word("person") for each in said[:index]) > 1
            if (particular or described) and not one.cues and (told or in_prose):
                one.roles.add("background")


def _set_aside_other_figures(clauses: list[Clause]) -> None:
    """“My bike cost 6 grand, so I want an SUV”."""
    for clause in clauses if any(map(_wants_a_vehicle, clauses)) else ():
        for one in clause.of_kind("amount"):
            if clause.beside(one, -1).text in ("cost", "costs", "on") and not one.cues and not clause.says(*_ASKING):
                one.roles.add("background")


def _set_aside_reasons(clauses: list[Clause]) -> None:
    """After a change that was asked for in so many words, "because..." or news of somebody else only explains it."""
    asked = False
    for clause in clauses:
        first = next((one for one in clause.targets), EDGE)
        lead = clause.before(first) if first is not EDGE else []
        explains = clause.mentions[0].opens_with("because") and not clause.mentions[0].text.endswith("long as")
        explains |= _is_about_another(lead) or (clause.opener == "and" and any(one.is_word("says") for one in lead))
        if (
            asked
            and explains
            and not clause.question
            and not clause.says("want", "firm", "soft", "ok", "also", "tolerate")
        ):
            for one in clause.targets:
                if one.field != "needs" and not one.has(*BOUNDS, *SHIFTS) and not _is_their_budget(one, clause):
                    one.roles.add("background")
        asked |= (
            any(one.cues and not one.has("background") for one in clause.of_kind("value", "field"))
            or any(one.has(*BOUNDS, "about") for one in clause.targets)
            or any(one.value == "undo" for one in clause.of_kind("intent"))
        )


def _is_their_budget(mention: Mention, clause: Clause) -> bool:
    return bool(mention.amount) and any(
        one.text in ("budget", "afford", "spend", "to spend") for one in clause.mentions
    )


def _wants_a_vehicle(clause: Clause) -> bool:
    return clause.says("want") and any(not one.has("background") for one in clause.of_kind("value"))


def _set_aside_echoes(clauses: list[Clause]) -> None:
    """After their own Golf, "the Golf" is that one. After "not white", "everyone has white" says why."""
    owned: set[str] = set()
    refused: set[str] = set()
    for clause in clauses:
        for one in clause.of_kind("value"):
            if one.has("own"):
                owned.add(one.value)
            elif one.has("not", "except"):
                refused.add(one.value)
            elif (
                one.value in refused
                and len(clause.mentions) > 2
                and not (clause.says(*_ASKING) or clause.has_word("correction"))
            ) or (one.value in owned and clause.beside(one, -1).text == "the" and not clause.says("want")):
                one.roles.add("background")


def _set_aside_premises(clauses: list[Clause]) -> None:
    """“We spend a lot on gas, so we want a hybrid”, “why so many manuals? Automatic only”."""
    for clause, following in pairwise(clauses):
        leads_on = following.mentions[0].text in ("so", "isliye") or clause.mentions[0].text.startswith("why")
        if leads_on and not clause.says(*_ASKING) and len(clause.mentions) > len(clause.targets):
            concluded = {one.field for one in following.of_kind("value") if not one.has("background", "not", "also")}
            for one in clause.of_kind("value"):
                if not one.cues and one.field in concluded - {"features", "needs"}:
                    one.roles.add("background")


def _restore_conclusions(clauses: list[Clause]) -> None:
    """What follows "so" is the point of the story: "we had solar put in, so a plug-in seems the smart move"."""
    wished = {one.field for clause in clauses for one in clause.of_kind("value") if not one.has("background")}
    for clause in clauses[1:]:
        if (
            clause.mentions[0].text == "so"
            and not clause.has_word("past", "was", "stranger")
            and not clause.of_kind("my")
        ):
            for one in [one for one in clause.mentions[:3] if one.kind == "value"]:
                if one.field not in (*wished, "make_model", "location") and not one.has("own"):
                    one.roles.discard("background")
