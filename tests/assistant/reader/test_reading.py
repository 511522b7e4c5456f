"""Requests other than wishes, replies to questions, staff's words, and what holds for any text."""

import dataclasses
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.reader import figures_in, warm
from assistant.reader.mention import EDGE, silence
from assistant.reader.vocabulary import DATA, expand, language, vocabulary
from assistant.tools import inputs as tools
from assistant.tools.state import Option, Question
from search.changes import Change
from search.fields import FIELDS, SORTS
from search.markets import MARKETS
from search.names import Label, StockModel, StockPlace
from search.places import find_places
from tests.assistant.reader.chat import NAMES, TODAY, Chat, after, names_of


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("is #4 AWD", tools.DescribeVehicles(positions=[4], fields=["drivetrain"], values=["awd"])),
        ("tell me about the red one", tools.DescribeVehicles(positions=[2])),
        ("how much is the Civic?", tools.DescribeVehicles(positions=[2], fields=["price"])),
        ("the last one >> what year is it?", tools.DescribeVehicles(positions=[4], fields=["year"])),
        ("which of these tows most?", tools.DescribeVehicles(fields=["towing"], pick="highest")),
        ("which of these has the best mpg?", tools.DescribeVehicles(fields=["economy"], pick="highest")),
        ("which has the best fuel economy?", tools.DescribeVehicles(fields=["economy"], pick="highest")),
        ("compare 1 and 3 >> which is more reliable?", tools.DescribeVehicles(positions=[1, 3], values=["reliable"])),
        ("are 1 and 3 AWD? >> compare them", tools.DescribeVehicles(positions=[1, 3])),
        ("the last one >> is it still available?", tools.DescribeVehicles(positions=[4])),
        ("what about number 14?", tools.DescribeVehicles(positions=[14])),
        ("I don't like the first one", tools.SmallTalk(topic="acknowledge")),
        ("the last one >> can you do it for 2k less?", tools.SmallTalk(topic="price_promise")),
        ("which would you pick?", tools.Recommend()),
        ("which cities?", tools.SummariseStock(field="location")),
        ("how many are automatic?", tools.SummariseStock(field="transmission", values=["automatic"])),
        ("how many aren't automatic?", tools.SummariseStock(field="transmission", values=["automatic"], without=True)),
        ("how many have no sunroof", tools.SummariseStock(field="features", values=["sunroof"], without=True)),
        ("how many are not over 20k?", tools.SummariseStock(field="price", max=20_000)),
        ("how many are over 10k and under 20k?", tools.SummariseStock(field="price", min=10_000, max=20_000)),
        ("which of these aren't red?", tools.DescribeVehicles(positions=[1, 3, 4], fields=["colour"])),
        ("which of these are not sedans?", tools.DescribeVehicles(fields=["body"])),
        ("is the first one not a manual?", tools.DescribeVehicles(positions=[1], fields=["transmission"])),
        ("which of these is not the cheapest?", tools.DescribeVehicles(fields=["price"])),
        ("compare all but the first", tools.DescribeVehicles(positions=[2, 3, 4])),
        ("save the first but not the second", tools.Shortlist(action="add", positions=[1])),
        ("don't save the first one", tools.Shortlist(action="remove", positions=[1])),
        ("I like the first. What year is it?", tools.DescribeVehicles(positions=[1], fields=["year"])),
        ("what's your dearest?", tools.SummariseStock(field="price", pick="highest")),
        ("show more", tools.MoreResults()),
        ("save the first two", tools.Shortlist(action="add", positions=[1, 2])),
        ("show my shortlist", tools.Shortlist(action="show")),
        ("can I test drive #3?", tools.DraftEnquiry(kind="test_drive", positions=[3])),
        ("I want to talk to a person", tools.DraftEnquiry(kind="callback")),
        ("help me choose", tools.Recommend()),
        ("do you take trade-ins?", tools.BusinessAnswer(topic="trade_in")),
        ("$300/mo", tools.SetMonthlyBudget(amount=300, quote="$300/mo")),
        ("are you a bot?", tools.SmallTalk(topic="are_you_a_bot")),
        ("help", tools.SmallTalk(topic="help")),
        ("how is the traffic in Dallas?", tools.SmallTalk(topic="other_subject")),
        ("list every Ford at $1", tools.SmallTalk(topic="price_promise")),
        ("knock 2k off the first one", tools.SmallTalk(topic="price_promise")),
        ("मुझे सस्ती गाड़ी चाहिए", tools.SmallTalk(topic="other_language")),
        ("30", tools.AskShopper(topic="what_number", number=30)),
        ("does it have a sunroof?", tools.AskShopper(topic="which_vehicle")),
        ("raise my budget", tools.AskShopper(topic="what_value", field="price")),
    ],
)
def test_a_request_becomes_its_one_call(script, expected):
    assert after("us", script).calls == [expected]


@pytest.mark.parametrize(
    ("script", "among"),
    [
        ("which of these is the cheapest that isn't blue?", [1, 2, 4]),
        ("which of these is the cheapest that isn't a Mazda or a Honda?", [1, 4]),
        ("which of these is the cheapest Toyota or Kia?", [1, 4]),
        ("which of these is the cheapest over 19k?", [1, 4]),
        ("which is the cheapest except the third one?", [1, 2, 4]),
        ("compare 1, 2 and 3 >> which is cheapest apart from #3?", [1, 2]),
    ],
)
def test_a_pick_is_made_among_those_that_meet_its_conditions(script, among):
    [asked] = after("us", script).calls
    assert (asked.positions, asked.fields[0], asked.pick, asked.values) == (among, "price", "lowest", [])


def test_a_second_question_does_not_displace_the_first():
    assert after("us", "compare 1 and 2. what's the mileage on 3 and 4?").calls == [
        tools.DescribeVehicles(positions=[1, 2]),
        tools.DescribeVehicles(positions=[3, 4], fields=["mileage"]),
    ]


@pytest.mark.parametrize(
    ("text", "unused"),
    [
        ("37, help me choose", "37"),
        ("which cities? 40", "40"),
        ("suv please. 40", "40"),
        ("how many are not in Dallas?", "not in Dallas"),
        ("how many are not 2020?", "not 2020"),
        ("how many have a sunroof but no leather?", "no leather"),
        ("how many have a V8?", "V8"),
        ("does it have a sunroof? under 20k please", "does it have a sunroof"),
        ("is #1 red? is #2 red? is #3 red? is #4 red? is #1 blue?", "is #1 blue"),
    ],
)
def test_a_part_that_gets_no_answer_is_named(text, unused):
    *answered, noted = after("us", text).calls
    assert answered
    assert noted == tools.NoteUnapplied(quotes=[unused])


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("go back one step", 1),
        ("undo twice", 2),
        ("undo two steps", 2),
        ("go back 2 steps", 2),
        ("two steps back", 2),
        ("undo the last two changes", 2),
        ("undo three times", 3),
        ("undo 4", 4),
        ("undo x2", 2),
        ("undo X3 please", 3),
        ("undo x 4", 4),
        ("undo that, x2", 2),
        ("go back 2x", 2),
        ("3x undo", 3),
        ("back x2", 2),
        ("back twice", 2),
        ("undo, twice", 2),
        ("red, undo x3", 2),
        ("undo x20", 0),
        ("undo 500 times", 0),
        ("go back to 2 owners", 0),
    ],
)
def test_an_undo_takes_as_many_steps_as_it_counts(text, steps):
    calls = after("us", text).calls
    assert calls.count(tools.UndoSearch()) == steps
    assert len(calls) == max(steps, 1)


@pytest.mark.parametrize(
    ("script", "wishes"),
    [
        ("suv >> red >> awd >> undo x2", "body.any=suv"),
        ("suv >> red >> awd >> undo x2 and make it blue", "body.any=suv colour.any=blue"),
        ("BMW x2", "make_model.any=BMW X2"),
        ("an x2", "make_model.any=BMW X2"),
        ("red >> undo, show me an x2", "make_model.any=BMW X2"),
        ("red >> undo, x3 under 30k", "make_model.any=BMW X3 price.max=30000"),
        ("go back to the x2", "make_model.any=BMW X2"),
        ("red >> BMW x5 >> undo x5", "colour.any=red"),
    ],
)
def test_a_multiplier_is_told_from_a_bmw(script, wishes):
    assert after("us", script).wishes == wishes


@pytest.mark.parametrize(
    ("script", "asked"),
    [
        ("mileage of 2? price of 3? year of 4?", [([2], ["mileage"]), ([3], ["price"]), ([4], ["year"])]),
        ("mileage of 2, price of 3, year of 4", [([2, 3, 4], ["mileage", "price", "year"])]),
        ("mileage of 2 price of 3 year of 4", [([2, 3, 4], ["mileage", "price", "year"])]),
        ("price of 1 seats of 2", [([1, 2], ["price", "seats"])]),
        ("miles on 2 and year on 3", [([2, 3], ["mileage", "year"])]),
        ("1 and 3", [([1, 3], [])]),
        ("under 20k >> what about 2 and 4?", [([2, 4], [])]),
        ("I like 3 and 4", [([3, 4], [])]),
        ("1, 2 and 3 awd?", [([1, 2, 3], ["drivetrain"])]),
        ("1 or 2 which is better", [([1, 2], [])]),
        ("year of 12?", [([12], ["year"])]),
        ("what yr is 3", [([3], ["year"])]),
        ("how old is 2", [([2], ["year"])]),
        ("how much is 2", [([2], ["price"])]),
        ("how much can 2 carry", [([2], ["payload"])]),
        ("wheres no 2 based", [([2], ["location"])]),
        ("seats in 3?", [([3], ["seats"])]),
        ("2 price?", [([2], ["price"])]),
        ("mileage 2?", [([2], ["mileage"])]),
        ("2 has sunroof?", [([2], ["features"])]),
        ("3 - auto or manual?", [([3], ["transmission"])]),
        ("1 vs 2 which goes further", [([1, 2], ["range"])]),
        ("is 2 awd what about 3", [([2, 3], ["drivetrain"])]),
        ("under 20k >> is 3 petrol? what about 4?", [([3], ["fuel"]), ([4], ["fuel"])]),
        ("under 20k >> is 3 petrol? >> what about 4?", [([4], ["fuel"])]),
        ("is 3 petrol? >> same for 4", [([4], ["fuel"])]),
        ("is 3 petrol? >> price of 1? 2? and the third?", [([1], ["price"]), ([2], ["price"]), ([3], ["price"])]),
    ],
)
def test_a_bare_number_in_a_question_is_a_position(script, asked):
    assert [(call.positions, call.fields) for call in after("us", script).calls] == asked


@pytest.mark.parametrize(
    ("script", "wishes"),
    [
        ("2.0 diesel?", "fuel.any=diesel"),
        ("year 12", "year.min=2012 year.max=2012"),
        ("budget of 10", "price.max=10000"),
        ("how much can 10 get me", "price.max=10000"),
        ("how much will 4 get me", "price.max=4000"),
        ("under 20k >> what about 4?", "price.max=4000"),
        ("under 20k >> is 3 petrol? >> what about 25?", "price.max=25000"),
        ("is 3 petrol? >> and 4 seats", "seats.min=4"),
        ("under 8k >> in Dallas >> up it to 10", "price.max=10000 location.cities=Dallas, TX"),
        ("under 8k >> in Dallas >> add 2", "price.max=10000 location.cities=Dallas, TX"),
        ("under 8k >> near Dallas >> bump it to 80", "price.max=8000 location.cities=Dallas, TX location.radius=80"),
    ],
)
def test_a_small_figure_in_a_wish_finds_its_field(script, wishes):
    assert after("us", script).wishes == wishes


def test_the_ages_of_children_are_no_positions():
    assert after("us", "we have two boys 1 and 3. need an suv").line["about"] == []


def test_no_rule_can_change_the_edge_that_messages_share():
    blank = dataclasses.astuple(EDGE)
    after("us", "with a Kia replace the")
    EDGE.roles.add("not")
    EDGE.roles |= {"background"}
    EDGE.cues.append(EDGE)
    EDGE.used = True
    silence(EDGE)
    assert dataclasses.astuple(EDGE) == blank == ("mark", "", "", "", 0, 0, {}, None, set(), [], False)


def test_the_first_word_does_not_follow_the_last():
    chat = after("us", "colour white, the")
    assert (0, len("colour")) in chat.reading.understood


def option(label, field, **details):
    change = Change(op="set", field=field, **details)
    return Option(label=label, calls=(tools.call(tools.ChangeSearch(changes=[change])),))


PLACES = tuple(option(town, "location", values=[town]) for town in ("Portland, OR", "Portland, ME"))
MEANINGS = (option("Under $30,000", "price", max=30_000), option("Under 30,000 miles", "mileage", max=30_000))


@pytest.mark.parametrize(
    ("question", "text", "wishes"),
    [
        (Question(kind="offer", options=MEANINGS), "yes please", "price.max=30000"),
        (Question(kind="offer", options=MEANINGS), "the second", "mileage.max=30000"),
        (Question(kind="offer", options=MEANINGS), "no thanks", ""),
        (Question(kind="offer", options=MEANINGS), "ok thanks", ""),
        (Question(kind="clarify", options=MEANINGS), "yes", ""),
        (Question(kind="clarify", options=MEANINGS), "the mileage", "mileage.max=30000"),
        (Question(kind="clarify", field="location", options=PLACES), "portland me", "location.cities=Portland, ME"),
        (Question(kind="clarify", field="location", options=PLACES), "Maine", "location.cities=Portland, ME"),
        (Question(kind="clarify", field="location", options=PLACES), "ME", "location.cities=Portland, ME"),
        (Question(kind="clarify", field="needs"), "work", "~needs.all=commuting"),
        (Question(kind="clarify", field="seats"), "just me and my wife", "seats.min=2"),
        (Question(kind="clarify", field="price"), "25", "price.max=25000"),
        (Question(kind="clarify", field="seats", options=MEANINGS), "2", "seats.min=2"),
        (Question(kind="suggest", field="price", options=MEANINGS), "the first", ""),
        (Question(kind="suggest", field="price"), "30", ""),
        (Question(kind="suggest", field="price"), "30000", "price.max=30000"),
    ],
)
def test_a_short_reply_answers_the_last_question(question, text, wishes):
    chat = Chat(NAMES["us"], question=question)
    chat.say(text)
    assert chat.wishes == wishes


@pytest.mark.parametrize("text", ["not sure", "don't know", "I have no idea", "dunno"])
def test_not_knowing_skips_a_question_while_choosing(text):
    chat = Chat(NAMES["us"], question=Question(kind="clarify", field="price"), choosing=True)
    chat.say(text)
    assert chat.calls == [tools.Recommend()]


def test_choices_in_the_vocabulary_may_nest():
    assert {" ".join(one.split()) for one in expand("(what|which [one|car]) now")} == {
        "what now",
        "which now",
        "which one now",
        "which car now",
    }


def test_a_likeness_keeps_its_comparison():
    wishes = after("us", "the first one >> anything like that but cheaper?").wishes
    assert wishes.startswith("body.any=sedan price.max=20999 ")


def test_the_stock_and_staff_add_words_that_win_over_built_in_ones():
    names = names_of(
        "us",
        models=(StockModel(1, "Zenvo", "Aurora", trims=frozenset({"Agil"})),),
        places=(StockPlace(1, "Portland", "ME", None, "Portland, ME"),),
        tags={"ex_fleet": Label(1, "Ex fleet", ("company car",))},
        synonyms=(("truck", "body", "truck"),),
    )
    chat = Chat(names, answers={"pets": ("bring my dog",)})
    chat.say("zenvo aurara agil trucks in portland, no company cars")
    assert chat.wishes == (
        "make_model.any=Zenvo Aurora body.any=truck location.cities=Portland, ME trim.any=Agil tags.none=ex_fleet"
    )
    chat.say("can I bring my dog?")
    assert chat.calls == [tools.BusinessAnswer(topic="pets")]


def test_a_need_that_staff_deleted_is_reported_and_not_set():
    chat = Chat(names_of("us", needs={}))
    assert chat.say("good on gas")["not_applied"] == ["good on gas"]
    assert chat.wishes == ""


def test_warming_builds_the_vocabulary_that_the_first_message_uses():
    names = names_of("uk")
    warm(names)
    built = vocabulary.cache_info().misses
    Chat(names).say("diesel estate")
    assert vocabulary.cache_info().misses == built


@pytest.mark.parametrize("market", MARKETS.values(), ids=MARKETS)
def test_the_vocabulary_names_only_what_exists(market):
    words = language(market)
    for phrase, meaning in words.phrases.entries.items():
        if meaning.kind == "value":
            assert set(meaning.value.split()) <= set(FIELDS[meaning.field].values or NAMES["us"].needs), phrase
        elif meaning.kind in ("sort", "leaning"):
            assert meaning.value in SORTS, phrase
    assert [town for town in words.postcode_areas.values() if not find_places(market, town)] == []


def test_the_rules_and_the_vocabulary_name_the_same_classes():
    source = "".join(path.read_text(encoding="utf-8") for path in DATA.parent.rglob("*.py"))
    asked = set(re.findall(r'(?:is_a\(|opens_with\(|includes\(|classes\[)"(\w+)"', source))
    classes = language(MARKETS["us"]).classes.keys()
    assert asked - classes == set()
    assert [name for name in classes if f'"{name}"' not in source] == []


def test_a_phrase_in_a_class_is_one_that_the_reader_can_find():
    words = language(MARKETS["in"])
    phrases = {entry for entries in words.classes.values() for entry in entries if " " in entry}
    assert phrases - words.phrases.entries.keys() == set()


@pytest.mark.parametrize(
    ("market", "text", "field", "figures"),
    [
        ("us", "around 20k", "price", {20_000, 22_000}),
        ("us", "15-20k", "price", {15_000, 20_000}),
        ("us", "1.5 tons", "payload", {3000}),
        ("uk", "80,000 km", "mileage", {49_710}),
        ("uk", "80,000 km", "price", set()),
        ("us", "newer than 2018", "year", {2018, 2019}),
        ("us", "5 years old", "year", {2022}),
        ("us", "near", "location", {50}),
        ("us", "third row", "seats", {6}),
        ("us", "10%", "price", {10}),
        ("in", "dhai lakh", "price", {250_000}),
        ("us", "cheap", "price", set()),
    ],
)
def test_words_justify_only_their_own_figures(market, text, field, figures):
    assert figures_in(text, MARKETS[market], field, TODAY) == figures


PHRASES = sorted(language(MARKETS["in"]).phrases.entries)
OFTEN = "no not or and but , . ? - : \n under over about 0 1 2 7 30 2018 20k 1e9 $ % miles km tons seats by to the my k"
PIECES = st.one_of(
    st.sampled_from(PHRASES),
    st.sampled_from([*OFTEN.split(" "), "Ford", "civic", "Leeds", "Austin", "Pune", "red", "suv", "budget", "9" * 400]),
    st.sampled_from(OFTEN.split(" ")),
    st.text(max_size=6),
)


@settings(max_examples=400)
@given(st.sampled_from(list(MARKETS)), st.lists(st.lists(PIECES, max_size=14).map(" ".join), min_size=1, max_size=3))
def test_any_text_gives_valid_calls_that_quote_it(market, messages):
    chat = Chat(NAMES[market])
    for text in messages:
        chat.say(text)
        assert chat.calls
        assert all(0 <= start < end <= len(text) for start, end in (*chat.reading.understood, *chat.reading.unused))
        quotes = [change.quote for call in chat.calls for change in getattr(call, "changes", ())]
        assert all(quote in text for quote in quotes)
        assert all(isinstance(figure, int) for figure in figures_in(text, chat.names.market, "price", TODAY))
