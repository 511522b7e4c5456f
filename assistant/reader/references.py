"""Which vehicles on screen a sentence points at: "#2", "the last one", "the red one", "it"."""

from itertools import takewhile

from assistant.reader.contract import Context
from assistant.reader.mention import BOUNDS, EDGE, Clause, Mention, mentions_in
from assistant.tools.inputs import MOST_COMPARED, PAGE_SIZE
from assistant.tools.state import Facts
from search.fields import RANGES, SORTS

_ABOUT_VEHICLES = {"describe", "compare", "save", "unsave", "test_drive", "question", "similar"}
# Words that name a field and ask for it at once.
FIELD_QUESTIONS = ("where", "how much", "how old")
_FOLLOWING_UP = ("what about", "how about", "same for")
# After a number, these are counted by it or make a search: "2 Hondas?".
_NOT_ASKED_TERSELY = ("make_model", "body", "needs", "location", *RANGES)
# A number past the end of the list is still a position, and is answered with the length of the list.
HIGHEST_NUMBERED = 99


class References:
    def __init__(self, clauses: list[Clause], context: Context, intents: set[str], earlier: list[int]) -> None:
        self.earlier = earlier
        self.context = context
        self.intents = intents
        self.mentions = mentions_in(clauses)
        self.question = clauses[-1].question
        leads = [one for one in self.mentions if one.is_word("and") or one.text in _FOLLOWING_UP]
        self.only_numbers = (self.question or bool(leads)) and all(
            one.amount or one.kind == "word" or one in leads or one.says("also", "ok") or one.is_a("nod")
            for one in self.mentions
        )
        self.follows_up = self.only_numbers or self._at(0) in leads
        self.used: list[Mention] = []
        self.positions: list[int] = []
        spared: list[int] = []
        for index, mention in enumerate(self.mentions):
            if not mention.has("background") or (mention.kind == "position" and clauses[0].question):
                self._note(mention, found := self._positions_at(index))
                spared += found if found and self._is_left_out(index) else []
        if spared:
            page = [facts.position for facts in context.shown if facts.position]
            kept = [one for one in self.positions if one not in spared]
            self.positions = kept or [one for one in self.compared() or page if one not in spared]
        pointers = [one for index, one in enumerate(self.mentions) if self._points_at_one(index)]
        # It says "it" or "that one", whether or not we can tell which that is.
        self.points = bool(pointers)
        if pointers and not self.positions:
            self._note(pointers[0], self.remembered())
        wishing = any(one.kind in ("value", "amount", "leaning") for one in self.mentions)
        asking = any(one.kind == "ask" for one in self.mentions)
        self.vague = self.points and not self.positions and (asking or not wishing)

    def remembered(self) -> list[int]:
        shown = self.context.shown
        talked_about = [facts for facts in shown if facts.stock_id in self.context.state.last_vehicles]
        return self.earlier or [
            facts.position for facts in (shown if len(shown) == 1 else talked_about) if facts.position
        ]

    def compared(self) -> list[int]:
        """The few vehicles that were just talked about together, if any."""
        positions = self.remembered()
        return positions if 2 <= len(positions) <= MOST_COMPARED else []

    def _note(self, mention: Mention, positions: list[int]) -> None:
        if positions:
            self.used.append(mention)
            self.positions = list(dict.fromkeys((*self.positions, *positions)))[:PAGE_SIZE]

    def _at(self, index: int) -> Mention:
        return self.mentions[index] if 0 <= index < len(self.mentions) else EDGE

    def _positions_at(self, index: int) -> list[int]:
        mention, before, after = self._at(index), self._at(index - 1), self._at(index + 1)
        if mention.kind == "position":
            if (
                before.kind == "my"
                or (
                    any(one.kind in ("sort", "leaning") for one in (before, self._at(index - 2)))
                    and mention.text[0].isdigit()
                )
                or (
                    (after.kind == "content" or after.text in ("kid", "child"))
                    and not self._is_asking()
                    and not mention.text.endswith("one")
                )
            ):
                return []
            if after.text in ("of", "time", "thing", "week", "month", "year") and not mention.text.endswith("one"):
                return []
            if not self._is_asking() and (
                after.kind in ("sort", "leaning") or (after.kind == "value" and " " in mention.value)
            ):
                # "The top 5 cheapest SUVs" is a search.
                return []
            count = len(self.context.shown)
            places = [int(place) for place in mention.value.split()]
            return [place if place > 0 else count + 1 + place for place in places if place > 0 or count + place >= 0]
        if mention.kind == "ordinal":
            joined = after.is_word("and", "or") and self._at(index + 2).kind in ("position", "ordinal")
            listed = joined or (before.is_word("and", "or") and bool(self.used))
            alone = len(self.mentions) <= 2 and not any(one.is_target for one in self.mentions)
            return (
                [int(mention.value)] if listed or alone or before.kind == "ask" or before.text in ("of", "that") else []
            )
        if mention.text == "one" and after.is_word("and", "or") and (other := self._at(index + 2).amount):
            return [1] if other.is_bare and other.value <= PAGE_SIZE and self.context.shown else []
        if mention.amount:
            return self._numbered(mention, before, after)
        if mention.kind in ("value", "sort", "leaning") and self.context.shown:
            return self._described(index)
        return []

    def _is_left_out(self, index: int) -> bool:
        """“All but the first”, and “save 1 but not 2 or 3”."""
        while (one := self._at(index)) in self.used or one.is_word("and", "or") or one.text in ("the", "#", "number"):
            index -= 1
        return one.says("except") or (one.text == "not" and self._at(index - 1).is_word("but", "and"))

    def _is_asking(self) -> bool:
        opened = self._at(0).text in FIELD_QUESTIONS
        return opened or bool(self.intents & _ABOUT_VEHICLES) or any(one.kind == "ask" for one in self.mentions)

    def _is_shopping(self) -> bool:
        """“What can I get for 12?”"""
        return any(one.says("want") and one.text.endswith((" get", " have", " got")) for one in self.mentions)

    def _answers_which(self) -> bool:
        question = self.context.state.question
        open_question = question and question.kind == "clarify" and not (question.field or question.options)
        return bool(open_question) and all(one.amount or one.kind == "word" for one in self.mentions)

    def _numbered(self, mention: Mention, before: Mention, after: Mention) -> list[int]:
        amount = mention.amount
        assert amount
        numbered = before.kind == "pointer" and before.value == "number"
        highest = HIGHEST_NUMBERED if numbered else PAGE_SIZE
        if not amount.is_bare or amount.rate or any(end % 1 or not 1 <= end <= highest for end in amount.ends):
            return []
        labelled = (
            numbered or before.text in ("car", "no", "vehicle") or (before.is_a("list_noun") and not mention.cues)
        )
        labelled |= self._opens_a_list(mention, before)
        seated = any(one.kind == "field" and one.field == "seats" for one in (before, after))
        if seated and not (labelled or self._follows_its_field(mention)):
            return []
        cues = {cue.value for cue in mention.cues if cue.is_cue}
        bounded = bool(cues - {"about", "not", "also", "same"}) and not self.used
        if not labelled and (bounded or not self.context.shown):
            return []
        listed = bool(self.used) and (
            before.is_word("and", "or", "with", "to") or before in self.used or before.text.endswith(("than", " about"))
        )
        asked = (
            before.kind == "ask"
            or (self._is_asking() and before.text in ("does", "is", "has", "can") and not after.says("want"))
            or self._answers_which()
            or (
                self._is_asking() and before.text in ("of", "on", "about", "for", "between") and not self._is_shopping()
            )
        )
        asked |= before is self._at(0) and before.text in ("do", "are", "have", "can", "will", "would", "did")
        asked |= not bounded and (self._follows_its_field(mention) or self._stands_for_a_question(mention))
        asked |= before.text in ("if", "whether") and after.text in ("has", "is", "comes with", "does")
        versus = after.text in ("versus", "v") or (amount.upper is not None and self._is_asking() and not mention.field)
        if labelled or listed or asked or versus or self.intents & _ABOUT_VEHICLES or after.text in ("number", "wala"):
            ends = [int(end) for end in amount.ends]
            return list(range(ends[0], ends[-1] + 1)) if " to " in mention.text else ends
        return []

    def _follows_its_field(self, number: Mention) -> bool:
        """“Price of 2”, “seats in 3” and “how much is 4”, but not “a budget of 10” or “how much will 4 buy”."""
        index = self.mentions.index(number)
        field, joint = self._at(index - 2), self._at(index - 1).text
        if field.text in FIELD_QUESTIONS and joint in ("is", "are", "was", "can", "does", "will"):
            return not self._at(index + 1).text.startswith(("get", "buy"))
        listed = field.kind == "field" and "budget" not in field.text
        return listed and (joint in ("on", "of", "for") or (joint == "in" and self.question))

    def _stands_for_a_question(self, number: Mention) -> bool:
        """“And 3?” asks the last question again. “2 AWD?” and “price 2?” leave out the verb."""
        if not self._is_on_screen(number):
            return False
        if self.only_numbers:
            return bool(self.remembered())
        facts = [one for one in self.mentions if one is not number and one.kind not in ("word", "ask")]
        if len(facts) == 1 and facts[0].kind == "field" and facts[0].field in ("price", "mileage", "year"):
            return (self.question or facts[0].text in FIELD_QUESTIONS) and "budget" not in facts[0].text
        plain = all(one.kind in ("value", "field") and one.field not in _NOT_ASKED_TERSELY for one in facts)
        return self.question and number is self._at(0) and bool(facts) and plain

    def _opens_a_list(self, number: Mention, before: Mention) -> bool:
        """“I like 1 and 3”, where “two boys, 1 and 3” gives ages."""
        following = self.mentions[self.mentions.index(number) :]
        opens = before is EDGE or before.kind == "intent"
        if opens and "recommend" in self.intents and " or " in number.text:
            # "Which is better, 1 or 2?", where "recommend 2 or 3" counts.
            return any(one.text.startswith("which") for one in self.mentions)
        run = list(takewhile(lambda one: self._is_on_screen(one) or one.is_word("and"), following))
        led = opens or self.question or before.is_cue or before.text in ("like", "love", "ok")
        return led and not number.has(*BOUNDS) and any(one.is_word("and") for one in run[:-1])

    def _is_on_screen(self, number: Mention) -> bool:
        return bool(number.amount and number.text.isdecimal() and number.amount.value <= len(self.context.shown))

    def _described(self, index: int) -> list[int]:
        """“The red one” anywhere, and “the Civic” in a question."""
        if self._at(index - 1).text not in ("the", "that", "this"):
            return []
        end = index
        while self._at(end).kind in ("value", "sort", "leaning"):
            end += 1
        run = self.mentions[index:end]
        opener = next((one for one in self.mentions[:index] if one.kind == "ask" or one.says("want")), EDGE)
        asking = opener.kind == "ask" or bool(self.intents & _ABOUT_VEHICLES) or self._at(0).text == "how much"
        if run[0].kind != "value":
            named = asking and self._at(end).text == "one" and opener.text not in ("what is", "which is")
        else:
            singular = self._at(end).text == "one" and not opener.says("want") and not run[0].cues
            named = singular or (asking and run[-1].field in ("make_model", "body") and not run[-1].text.endswith("s"))
        matching = list(self.context.shown) if named else []
        for mention in run:
            matching = _narrowed(matching, mention)
        if matching:
            self.used += run
        return [facts.position for facts in matching if facts.position]

    def _points_at_one(self, index: int) -> bool:
        mention, before = self._at(index), self._at(index - 1)
        if mention.kind == "pointer":
            return mention.value == "one" and not mention.has("background")
        if mention.kind == "ask":
            about_a_field = any(one.kind == "field" for one in self.mentions)
            if mention.text == "do both":
                return len(self.remembered()) == 2
            return about_a_field and (mention.text.endswith(" it") or bool(self.earlier))
        if mention.text not in ("it", "that", "this") or not self.context.shown:
            return False
        verb = before.kind == "ask" or (before.text in ("is", "does", "has", "did", "was") and self._is_asking())
        asked = (verb or (before.text == "on" and self._is_asking())) and any(one.is_target for one in self.mentions)
        asked |= verb and "describe" in self.intents
        return asked or (before.kind == "intent" and before.value in _ABOUT_VEHICLES)


def _narrowed(vehicles: list[Facts], mention: Mention) -> list[Facts]:
    if mention.kind == "value":
        return [facts for facts in vehicles if has_value(facts, mention)]
    order = SORTS[mention.value]
    known = [(value, facts) for facts in vehicles if isinstance(value := facts.values.get(order.field), int)]
    return [(max if order.descending else min)(known, key=lambda pair: pair[0])[1]] if known else []


def has_value(facts: Facts, mention: Mention) -> bool:
    if mention.field == "make_model":
        return f"{facts.make} {facts.model} ".startswith(f"{mention.value} ")
    return any(facts.lists(mention.field, value) for value in (mention.value, *mention.value.split()))
