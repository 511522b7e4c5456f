"""Whole turns, from typed words to the reply."""

import pytest

from assistant.chat.actions import action
from assistant.models import Answer, Business, Conversation
from assistant.replies.reply import Reply
from assistant.tools.inputs import ChangeSearch, DescribeVehicles, MoreResults, Recommend, SummariseStock, UndoSearch
from assistant.turns.running import converse
from search.changes import Change
from search.models import Vehicle
from tests.factories import add_vehicle


@pytest.fixture
def chat(db):
    conversation = Conversation.objects.create()

    def say(message):
        run = converse(conversation, *((message,) if isinstance(message, str) else (message.label, message.calls)))
        say.wishes = {key: value for key, value in run.after.get("constraints", {}).items() if key != "origins"}
        return Reply.model_validate(run.reply)

    return say


@pytest.fixture
def three(db):
    return [
        add_vehicle(price=10_000, mileage=90_000, towing=1000, features=("sunroof",), transmission="manual"),
        add_vehicle(make="Kia", model="Soul", body="hatchback", price=12_000, towing=1500, transmission="automatic"),
        add_vehicle(make="Ford", model="Escape", body="suv", price=14_000, city="Dallas", transmission="automatic"),
    ]


@pytest.fixture
def many(db):
    for number in range(30):
        make, model, body = [("Honda", "Civic", "sedan"), ("Ford", "Escape", "suv"), ("Kia", "Soul", "hatchback")][
            number % 3
        ]
        add_vehicle(make=make, model=model, body=body, price=10_000 + 1000 * number, seats=5)


def test_a_reply_says_what_changed_and_how_many_match(chat, three):
    assert chat("under 20k, ideally a hatchback").text.startswith("Got it: up to $20,000; ideally hatchback. I found 3")
    assert "dropped “up to $20,000”" in chat("forget the budget").text


def test_a_wish_that_gives_way_is_named(chat, three):
    chat("a Civic")
    assert "I dropped “Honda Civic”, which doesn't come with that body." in chat("I need an SUV").text


def test_questions_are_answered_from_the_live_rows(chat, three):
    chat("cheapest first")
    Vehicle.objects.filter(pk=three[1].pk).update(mileage=41_234)
    reply = chat("what's the mileage on the second one?")
    assert (reply.text, reply.about) == ("#2 2021 Kia Soul: 41,234 miles.", (three[1].stock_id,))
    assert chat("does the first one have a sunroof?").text == "#1 2021 Honda Civic: yes, sunroof."
    assert chat("does the third have a sunroof?").text == "#3 2021 Ford Escape: sunroof not listed."
    assert chat("which of these tows most?").text.startswith("#2 2021 Kia Soul has the highest towing: 1,500 lb")
    assert chat("how much is number 9?").text == "The list has only 3 vehicles."
    Vehicle.objects.filter(pk=three[1].pk).update(status="sold")
    assert chat("how much is the second one?").text == "#2 2021 Kia Soul has been sold."


def test_a_pick_is_made_among_those_with_the_values_asked_about(chat, three):
    Vehicle.objects.filter(pk=three[2].pk).update(fuel="diesel")
    chat("cheapest first")
    assert chat("which of these diesels is the cheapest?").text == (
        "Of those that list “diesel”, #3 2021 Ford Escape has the lowest price: $14,000."
    )

    def dearest(*values):
        return chat(action("dearest", DescribeVehicles(fields=["price"], values=list(values), pick="highest"))).text

    assert dearest("sedan", "hatchback").startswith("Of those that list “sedan or hatchback”, #2 ")
    assert dearest("sunroof", "diesel") == "None of those lists “sunroof” and “diesel”."
    assert dearest("a fridge").endswith("$14,000. Our listings don't say anything about that, but our team can check.")


def test_a_summary_of_one_vehicle_is_in_the_singular(chat, three):
    def summary(field):
        return chat(action("summary", SummariseStock(field=field))).text

    assert summary("price") == "Across the 3 that match, price runs from $10,000 to $14,000."
    chat("a Kia")
    assert summary("price") == "For the 1 that matches, price is $12,000."
    assert summary("payload") == "No payload is listed for the 1 that matches."


def test_stock_questions_cover_all_the_matches_and_not_just_the_page(chat, many):
    chat("cheapest first")
    assert chat("which cities?").text == "Of the 30 that match: Austin, TX (30)."
    assert chat("how many are SUVs?").text == "SUV: 10 of the 30 that match."
    assert "$39,000" in chat("what's your dearest?").text


def test_more_pages_through_every_match_once(chat, many):
    chat("cheapest first")
    assert [chat("show more").text for _ in range(3)] == [
        "Here are 12 more of the 30.",
        "Here are 6 more of the 30.",
        "That is all of them.",
    ]


def test_a_page_of_one_is_not_plural(chat, many):
    chat("up to $22,000")
    assert chat("show more").text == "Here is the last of the 13."


def test_a_comparison_is_offered_only_for_as_many_as_its_page_takes(chat, many):
    chat("cheapest first")
    first, second = DescribeVehicles(positions=[1, 2, 3]), DescribeVehicles(positions=[4, 5])
    assert [chat(action("compare", *asked)).opens for asked in ([first], [first, second])] == ["compare", ""]


def test_undo_goes_one_further_back_each_time(chat, three):
    for message in ("under 20k", "thanks", "Kia", "start over", "undo"):
        chat(message)
    assert chat.wishes == {"must": {"price": {"max": 20_000}, "make_model": {"any": ["Kia"]}}}
    assert chat("undo").text.startswith("Back to: up to $20,000.")
    chat("undo")
    assert (chat("undo").text, chat.wishes) == ("There is nothing to undo.", {})


def test_a_question_is_not_asked_twice(chat, many):
    asked = [chat(message).question for message in ("no Jeeps", "no Rams", "no Fiats", "no Audis")]
    assert asked == ["What is your budget?", "What kind of vehicle suits you?", "", ""]


def test_help_me_choose_asks_three_things_and_picks_three_different_models(chat, many):
    reply = chat("help me choose")
    for question in ("budget", "people", "use it for"):
        assert question in reply.question
        reply = chat(reply.options[1])
    assert len({vehicle.model for vehicle in Vehicle.objects.filter(stock_id__in=reply.about)}) == 3
    assert "My picks:" in reply.paragraphs


@pytest.mark.parametrize(
    ("wish", "fact", "caveat"), [("safe", "blind-spot", "crash"), ("reliable", "miles", "reliability")]
)
def test_a_need_names_its_facts_and_what_we_do_not_hold(chat, three, wish, fact, caveat):
    text = chat(f"something {wish}").text
    assert fact in text
    assert f"no {caveat} ratings" in text
    assert chat.wishes == {"prefer": {"needs": {"all": [wish]}}}


def test_a_monthly_budget_needs_finance_terms(chat, three):
    reply = chat("$300 a month")
    assert (bool(reply.not_applied), reply.question, chat.wishes) == (True, "What is your total budget?", {})
    Business.objects.create(finance_rate=6, finance_months=60, finance_deposit=10)
    # 300 a month repays a loan of 15,517.67, which is nine tenths of 17,241.
    assert "As an estimate, $300 a month buys up to $17,200, at 6% over 60 months" in chat("$300 a month").text
    assert chat.wishes == {"must": {"price": {"max": 17_200}}}


def test_the_business_is_quoted_unchanged_or_not_at_all(chat):
    reply = chat("what are your opening hours?")
    assert ("I don't know" in reply.text, reply.options[0].label) == (True, "Ask our team")
    Answer.objects.create(slug="opening-hours", name="Opening hours", text="Nine to five,\nclosed on Sundays.")
    assert chat("what are your opening hours?").quotes == ("Nine to five,\nclosed on Sundays.",)


def test_a_gap_in_the_stock_is_said_first(chat, three):
    assert chat("payload of at least 1000 lb").text.startswith("Most of these vehicles list no payload.")


def test_asking_for_cheaper_again_says_what_would_have_to_give(chat, many):
    chat("cheap SUV")
    reply = chat("cheaper")
    assert "something has to give" in reply.text
    assert [option.label for option in reply.options] == ["Drop “SUV”, from $10,000"]


def test_a_shared_city_name_is_asked_about_and_the_rest_applied(chat, three):
    reply = chat("an SUV in Portland")
    assert (reply.asked, chat.wishes) == (True, {"must": {"body": {"any": ["suv"]}}})
    chat(next(option for option in reply.options if option.label == "Portland, ME"))
    assert chat.wishes["must"]["location"] == {"cities": ["Portland, ME"]}


BUDGET = ChangeSearch(changes=[Change(op="set", field="price", max=35_000)])


@pytest.mark.parametrize("rest", ["What is your warranty?", "400 a month"])
def test_a_question_that_the_search_waits_on_is_not_displaced(chat, three, rest):
    assert chat(f"SUV in Springfield. {rest}").question == "Which Springfield do you mean?"


def test_a_second_doubt_is_reported_since_only_one_can_be_asked(chat, three):
    reply = chat("in Springfield or Portland")
    assert (reply.question, reply.not_applied) == ("Which Springfield do you mean?", ("Portland",))


def test_an_undo_in_the_same_turn_takes_back_only_that_turn(chat, three):
    chat("Kia")
    chat(action("both", BUDGET, UndoSearch()))
    assert chat.wishes == {"must": {"make_model": {"any": ["Kia"]}}}
    assert chat(action("thrice", UndoSearch(), UndoSearch(), UndoSearch())).paragraphs == (
        "Back to all our stock. We have 3 vehicles, from $10,000.",
        "There is nothing to undo.",
    )


def test_more_skips_only_what_was_seen(chat, many):
    assert chat("show more").text == "Here are 12 more of the 30."
    assert chat("show more").text == "Here are 6 more of the 30."
    assert "from $10,000" in chat(action("both", BUDGET, MoreResults())).text
    assert [chat("show more").text[:16] for _ in range(2)] == ["Here are 12 more", "Here are 2 more "]


def test_only_a_confirmed_match_is_recommended(chat, three):
    pick = action("pick", Recommend(positions=[1], fields=["towing"]))
    chat("cheapest first")
    assert chat(pick).text.startswith("My pick: #1 2021 Honda Civic, $10,000. 1,000 lb towing")
    chat(chat("must tow 5000 lb").options[-1])
    assert chat(pick).text == "Those are not confirmed matches for your search."


def test_a_stated_preference_outranks_any_needs(chat, many):
    red = add_vehicle(colour="red", mileage=200_000, seats=2, price=60_000)
    chat("something reliable")
    chat("a family car")
    assert "None has everything" not in chat("ideally red").text
    assert chat("how much is the first one?").about == (red.stock_id,)


def test_a_pick_from_one_page_says_that_there_are_more(chat, many):
    chat("most expensive first")
    assert "among the 12 shown" in chat("which of these is the cheapest?").text


def test_a_need_asked_for_again_is_explained_again(chat, three):
    chat("a first car")
    assert "no insurance quotes" in chat("cheap to insure").text
