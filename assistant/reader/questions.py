"""Questions and requests about the vehicles on screen, and about the stock as a whole."""

from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from assistant.reader.bounds import bounds_of
from assistant.reader.contract import Context
from assistant.reader.drafts import field_of
from assistant.reader.mention import BOUNDS, EDGE, FORGETTING, UNKNOWN, Clause, Mention, mentions_in
from assistant.reader.references import FIELD_QUESTIONS, References, has_value
from assistant.tools.inputs import (
    PAGE_SIZE,
    AskShopper,
    ChangeSearch,
    DescribeVehicles,
    DraftEnquiry,
    Extreme,
    Recommend,
    Shortlist,
    SmallTalk,
    SummariseStock,
)
from assistant.tools.state import Facts
from search.changes import Change
from search.constraints import Frozen
from search.fields import FIELDS, RANGES, SORTS

MOST_REQUESTS = 4
_WHICH_ONE = ("which is", "which one", "which has")
# The field that each compares, and in which direction.
_COMPARED = {
    "cheaper than": ("price", -1),
    "more expensive than": ("price", 1),
    "pricier than": ("price", 1),
    "dearer than": ("price", 1),
    "less than": ("price", -1),
    "newer than": ("year", 1),
    "older than": ("year", -1),
}


class Request(NamedTuple):
    call: Frozen
    clauses: list[Clause]


@dataclass
class Sentence:
    """The clauses of one sentence, read as a question or a request. Those that it takes are marked as handled."""

    text: str
    clauses: list[Clause]
    context: Context
    # The vehicles that an earlier sentence of the message named.
    earlier: list[int]
    # What was last asked about vehicles, in this message or before it.
    last_asked: DescribeVehicles
    # The message asks for an order, so "which is cheapest?" in it is no question about the page.
    sorting: bool

    def __post_init__(self) -> None:
        self.mentions = mentions_in(self.clauses)
        self.targets = [one for one in self.mentions if one.is_target]
        self.opener = next((one for one in self.mentions if one.kind == "ask"), EDGE)
        self.points_at_all = any(one.kind == "pointer" and one.value == "all" for one in self.mentions)
        self.intents = {one.value for one in self.mentions if one.kind == "intent"}
        self.question = any(clause.question or clause.of_kind("ask") for clause in self.clauses)
        self.asks = self.question or bool(self.intents & {"describe", "compare", "recommend"})
        self.asks |= self.mentions[0].text in FIELD_QUESTIONS
        self.references = References(self.clauses, self.context, self.intents, self.earlier)

    def request(self) -> Frozen | None:
        positions = self.references.positions
        if action := self._action(positions):
            return action
        if positions:
            return self._about_vehicles(positions)
        if self.references.vague:
            self._take(self.clauses)
            return AskShopper(topic="which_vehicle")
        if self.context.shown and (self._weighs_a_need() or self._is_about_the_page()):
            return self._describe(self.references.compared(), self.clauses)
        return self._about_stock() if self.question and not self.sorting else None

    def _take(self, clauses: list[Clause]) -> list[Mention]:
        for clause in clauses:
            clause.handled = True
        return [one for one in mentions_in(clauses) if one not in self.references.used]

    def _own_clauses(self) -> list[Clause]:
        """“The first is too dear, keep it under 15k” asks nothing in its second half."""
        return [
            clause
            for clause in self.clauses
            if any(one in self.references.used for one in clause.mentions)
            or (clause.question and not clause.says("want"))
            or (clause.mentions[0].text == "any" and all(one.field == "features" for one in clause.targets))
            or not any(one.kind in ("value", "amount", "sort", "leaning") or one.cues for one in clause.targets)
        ]

    def _action(self, positions: list[int]) -> Frozen | None:
        if not self.intents:
            return None
        chosen = positions or self.references.remembered()
        request: Frozen | None = None
        if "saved" in self.intents and not positions:
            request = Shortlist(action="show")
        elif self.intents & {"save", "unsave", "saved"} and (positions or self.references.points):
            removing = "unsave" in self.intents or any(one.says("remove") for one in self.mentions)
            removing |= any(one.text == "do not" and verb.value == "save" for one, verb in pairwise(self.mentions))
            request = Shortlist(action="remove" if removing else "add", positions=chosen)
            request = request if chosen else AskShopper(topic="which_vehicle")
        elif "test_drive" in self.intents:
            request = DraftEnquiry(kind="test_drive", positions=chosen[:1])
        elif self.intents & {"callback", "question"}:
            request = DraftEnquiry(kind="callback" if "callback" in self.intents else "question", positions=chosen[:1])
        if request:
            self._take(self._own_clauses())
        return request

    def _about_vehicles(self, positions: list[int]) -> Frozen | None:
        own = self._own_clauses()
        if any(one.amount and one.has("down") for one in mentions_in(own)):
            self._take(own)
            return SmallTalk(topic="price_promise")
        vehicle = next((facts for facts in self.context.shown if facts.position == positions[0]), None)
        if vehicle and len(positions) == 1 and (changes := self._relative_to(vehicle)):
            self._take(own)
            return ChangeSearch(changes=changes)
        wishes = any(clause.targets for clause in self.clauses if clause not in own)
        if not self.asks and (wishes or any(one.kind == "leaning" for one in self.mentions)):
            return None
        if not self.asks and any(one.says("not", "except", "remove") for one in mentions_in(own)):
            # "I don't like the first one".
            self._take(own)
            return SmallTalk(topic="acknowledge")
        if "recommend" in self.intents and len(positions) > 1 and "compare" not in self.intents:
            self._take(own)
            return DescribeVehicles(positions=positions)
        return self._describe(positions, own)

    def _relative_to(self, vehicle: Facts) -> list[Change]:
        """“Cheaper than the second” and “more like that one”."""
        quote = self.text[self.mentions[0].start : self.mentions[-1].end]
        if self.mentions[0].kind == "ask" and self.mentions[0].value == "whether":
            return []
        changes = _alike(vehicle, quote) if "similar" in self.intents else []
        for mention, following in zip(self.mentions, [*self.mentions[1:], EDGE], strict=True):
            name, step = _COMPARED.get(mention.text, ("", 0))
            if mention.kind == "leaning" and (following.text == "than" or changes):
                order = SORTS[mention.value]
                name, step = order.field, 1 if order.descending else -1
            if isinstance(value := vehicle.values.get(name), int) and FIELDS[name].low < value < FIELDS[name].high:
                low, high = (value + 1, None) if step > 0 else (None, value - 1)
                return [*changes, Change(op="set", field=name, min=low, max=high, quote=quote)]
        return changes

    def _describe(self, positions: list[int], clauses: list[Clause]) -> Frozen:
        mentions = self._take(clauses)
        for mention in mentions:
            if (mention.field, mention.value) == ("needs", "cheap_to_run"):
                mention.kind, mention.value, mention.field = "sort", "economy_desc", ""
        fields, values = _asked_fields(mentions), _asked_values(mentions)
        if not (fields or values):
            # The listings hold no such fact, and the answer says so.
            values = [one.value for one in mentions if one.field == "needs"]
        for mention in mentions if not fields else ():
            if mention.kind == "wish":
                mention.roles.add("unanswered")
        pick: Extreme | None = None
        if len(positions) != 1 and (extreme := _extreme(mentions)):
            fields, pick = list(dict.fromkeys([extreme[0], *fields])), extreme[1]
        if any(one.kind in ("sort", "leaning") and _is_denied(one) for one in mentions):
            # "Which is not the cheapest?" gets the figures.
            pick = None
        # The tool knows only wanted values, so the other conditions choose the vehicles that it is asked about.
        sifting = pick is not None or self.opener.text.startswith("which")
        named = [one for one in mentions if one.kind in ("value", "amount")]
        conditions = [one for one in named if _is_denied(one) or (sifting and _is_beyond_the_tool(one))]
        # "No, it's automatic" would answer "is it not a manual?" both ways, so a choice is just stated.
        stated = _asked_values([one for one in conditions if pick or one.field not in ("features", "tags")])
        if sifting and conditions:
            meeting = self._meeting(conditions, positions)
            # Where none will do, the facts of them all show that.
            positions, pick = (meeting, pick) if meeting else (positions, None)
            stated = [one for one in stated if meeting or one not in FIELDS["features"].values]
        values = [value for value in values if value not in stated]
        if self.references.follows_up and not fields and not self.intents:
            fields, values = list(self.last_asked.fields), list(self.last_asked.values)
        return DescribeVehicles(positions=positions[:PAGE_SIZE], fields=fields[:30], values=values[:30], pick=pick)

    def _meeting(self, conditions: list[Mention], positions: list[int]) -> list[int]:
        """Those of the vehicles, or else of the page, that meet the conditions."""
        vehicles = [one for one in self.context.shown if one.position in positions or not positions]
        makes = [one for one in conditions if one.field == "make_model" and not _is_denied(one)]
        for mention in conditions:
            if bounds := self._bounds(mention):
                vehicles = [one for one in vehicles if _is_within(one.values.get(mention.field), *bounds)]
            elif mention in makes:
                vehicles = [one for one in vehicles if any(has_value(one, make) for make in makes)]
            elif mention.kind == "value" and mention.field not in ("location", "trim", "needs"):
                vehicles = [one for one in vehicles if not has_value(one, mention)]
            else:
                mention.roles.add("unanswered")
        return [one.position for one in vehicles if one.position]

    def _bounds(self, figure: Mention) -> tuple[int | None, int | None] | None:
        """“Not over 20k” is a bound. “Not 2020” is none."""
        if not figure.amount or figure.field not in RANGES or (_is_denied(figure) and not figure.has(*BOUNDS)):
            return None
        return bounds_of(figure, self.context.names.market, self.context.today)

    def _weighs_a_need(self) -> bool:
        """“Which is more reliable?” asks about the list, and adds no wish."""
        opener = self.opener
        singular = opener.text in _WHICH_ONE or (opener.text == "which" and self.points_at_all)
        singular |= opener.text.startswith("which") and bool(self.references.compared())
        needs_only = all(one.field == "needs" or one.kind == "wish" for one in self.targets)
        return singular and bool(self.targets) and needs_only

    def _is_about_the_page(self) -> bool:
        wishing = self.sorting or any(one.says("want", "only", "remove") for one in self.mentions)
        opener = self.opener
        if "compare" in self.intents and not any(one.kind == "value" or one.amount for one in self.mentions):
            return True
        if opener is EDGE or wishing or opener.value == "count" or "recommend" in self.intents:
            return False
        verb = self.mentions[self.mentions.index(opener) + 1 :][:1]
        one_of_them = opener.text == "which" and any(one.text.split()[0].endswith("s") for one in verb)
        singular = one_of_them or opener.text in _WHICH_ONE
        if singular and not _asked_values(self.mentions) and _extreme(self.mentions):
            return True
        return self.points_at_all or opener.text in ("do they", "do these", "do any", "do both", "do all", "do either")

    def _about_stock(self) -> Frozen | None:
        opener, targets = self.opener, self.targets
        if opener is EDGE or opener.value == "whether" or any(one.has("background") for one in self.mentions):
            return None
        if any(one.has(*FORGETTING, "any") and one.kind == "field" for one in targets):
            # "Never mind the number of owners".
            return None
        named = {one.field for one in targets if one.kind in ("value", "amount")}
        fields = _asked_fields(targets)
        summary = None
        bounded = opener.text == "number of" and any(one.has(*BOUNDS) for one in targets)
        if opener.value == "count" and len(named) <= 1 and not bounded and named <= FIELDS.keys() - {"needs"}:
            summary = self._count(fields[0] if fields else None, targets)
        elif named or any(one.cues for one in targets):
            return None
        elif (extreme := _extreme(targets)) and any(one.text == "your" for one in self.mentions):
            summary = SummariseStock(field=extreme[0], pick=extreme[1])
        elif len(fields) == 1 and all(one.kind == "field" for one in targets) and self._is_plain():
            summary = SummariseStock(field=fields[0])
        if summary:
            self._take(self.clauses)
        return summary

    def _is_plain(self) -> bool:
        return not any(one.kind in (*UNKNOWN, "topic", "talk") for one in self.mentions)

    def _count(self, name: str | None, targets: list[Mention]) -> Frozen | None:
        if not targets and any(one.kind in UNKNOWN for one in self.mentions):
            return None
        bounds = {one: found for one in targets if (found := self._bounds(one))}
        values = [one for one in targets if one.kind == "value"]
        wanted = [one for one in values if not _is_denied(one)]
        counted = wanted or [one for one in values if one.field != "location"]
        for one in targets:
            if one.kind == "wish" or (one.kind in ("value", "amount") and one not in (*counted, *bounds)):
                one.roles.add("unanswered")
        if bounds:
            lows, highs = ([end for end in ends if end is not None] for ends in zip(*bounds.values(), strict=True))
            field = next(iter(bounds)).field
            return SummariseStock(field=field, min=max(lows, default=None), max=min(highs, default=None))
        return SummariseStock(field=name, values=_asked_values(counted)[:30], without=bool(counted and not wanted))


def read_requests(text: str, clauses: list[Clause], context: Context) -> list[Request]:
    requests: list[Request] = []
    named: list[int] = []
    state = context.state
    last_asked = DescribeVehicles(fields=state.last_asked_fields, values=state.last_asked_values)
    # The overview of a vehicle that was only mentioned.
    unasked = None
    sorting = any(
        one.says("sort") or one.field == "sort" or one.is_word("to_the_top")
        for clause in clauses
        for one in clause.mentions
    )
    for _number, grouped in groupby(clauses, key=lambda clause: clause.sentence):
        if open_clauses := [clause for clause in grouped if not clause.handled]:
            sentence = Sentence(text, open_clauses, context, named, last_asked, sorting)
            if request := sentence.request():
                # "I like the first. Does it tow?" gets one answer.
                requests = [one for one in requests if one.call not in (request, unasked)]
                requests.append(Request(request, [clause for clause in open_clauses if clause.handled]))
                unasked = None if sentence.asks else DescribeVehicles(positions=sentence.references.positions)
                last_asked = request if isinstance(request, DescribeVehicles) else last_asked
            named = sentence.references.positions or named
    for extra in requests[MOST_REQUESTS:]:
        for clause in extra.clauses:
            clause.unanswered = True
    del requests[MOST_REQUESTS:]
    if any(one.value == "recommend" for clause in clauses if not clause.handled for one in clause.of_kind("intent")):
        requests.append(Request(Recommend(), []))
    return requests


def _alike(vehicle: Facts, quote: str) -> list[Change]:
    model = f"{vehicle.make} {vehicle.model}"
    changes = [Change(op="set", field="make_model", strength="prefer", values=[model], quote=quote)]
    for name in ("body", "fuel"):
        if isinstance(value := vehicle.values.get(name), str):
            strength = "must" if name == "body" else "prefer"
            changes.append(Change(op="set", field=name, strength=strength, values=[value], quote=quote))
    return changes


def _is_denied(mention: Mention) -> bool:
    return mention.has("not", "except")


def _is_beyond_the_tool(mention: Mention) -> bool:
    return bool(mention.amount and mention.field in RANGES) or (mention.kind, mention.field) == ("value", "make_model")


def _is_within(figure: object, low: int | None, high: int | None) -> bool:
    return isinstance(figure, int) and (low is None or low <= figure) and (high is None or figure <= high)


def _asked_fields(mentions: list[Mention]) -> list[str]:
    names = [SORTS[one.value].field if one.kind in ("sort", "leaning") else one.field for one in mentions]
    names = list(map(field_of, names))
    if len(set(names) - {""}) > 1 and any(one.text == "how much" for one in mentions):
        names.remove("price")
    return list(dict.fromkeys(name for name in names if name in FIELDS and name != "needs"))


def _asked_values(mentions: list[Mention]) -> list[str]:
    asked = [one for one in mentions if one.kind == "value" and one.field != "needs"]
    return [value for one in asked for value in (one.value.split() if FIELDS[one.field].values else [one.value])]


def _extreme(mentions: list[Mention]) -> tuple[str, Extreme] | None:
    for mention in mentions:
        if mention.kind in ("sort", "leaning") and (order := SORTS[mention.value]).field:
            return order.field, "highest" if order.descending else "lowest"
    measured = next((one for one in mentions if one.kind == "field" and one.field in RANGES), None)
    words = {one.text for one in mentions}
    if "oldest" in words or "older" in words:
        return "year", "lowest"
    if measured and (measured.has("falling") or words & {"most", "more", "best", "better"}):
        return measured.field, "highest"
    if measured and (measured.has("rising") or words & {"least", "less", "fewest", "fewer"}):
        return measured.field, "lowest"
    return None
