"""A few conversations for the demo. Only the messages are written here: the answers come from really running them."""

from collections.abc import Collection

from django.db.models import Count

from assistant.llm.stand_in import StandIn
from assistant.models import Channel, Conversation, Step
from assistant.models.review import record_feedback
from assistant.tools.inputs import ChangeSearch, ToolCall, call
from assistant.turns.running import converse
from search import wording
from search.changes import Change
from search.installation import current_market
from search.models import Location

# A budget that buys a good used car, and one that buys next to nothing.
BUDGETS = {"us": (30_000, 6_000), "uk": (20_000, 3_000), "in": (1_200_000, 200_000), "eu": (28_000, 5_000)}
# Each conversation's messages, and the thumb on its last reply.
SCRIPTS = (
    (("A family SUV under {ample}", "automatic, ideally white", "compare the first two"), 1),
    (("electric SUV under {tight} in {city}", "make it petrol", "forget the budget"), 0),
    (("I need an electric SUV in {city}, {tight} max",), 0),
    (("a convertible under {tight} near {city}",), 0),
    (("I want a soft-roader under {ample}",), -1),
    (("diesel, 2019 or newer", "with massage seats", "cheaper", "does the first one have a sunroof?"), 0),
)
SCRIPTED_MESSAGE = "an SUV that won't break the bank"


def add_sample_conversations() -> None:
    if Conversation.objects.filter(channel=Channel.SAMPLE).exists():
        return
    market = current_market()
    ample, tight = BUDGETS[market.code]
    busiest = Location.objects.annotate(stock=Count("vehicle")).latest("stock")
    blanks = {"ample": wording.money(ample, market), "tight": wording.money(tight, market), "city": busiest.label}
    # Starting the demo must not spend the tokens of a model that happens to be set.
    for messages, thumb in SCRIPTS:
        conversation = Conversation.objects.create(channel=Channel.SAMPLE)
        runs = [converse(conversation, message.format(**blanks), routing="reader") for message in messages]
        record_feedback(runs[-1], thumb)
    invents_a_budget = Change(op="set", field="price", max=ample, quote="won't break the bank")
    sorts_by_price = Change(op="set", field="sort", values=["price_asc"], quote="won't break the bank")
    model = StandIn([_suv_and(invents_a_budget)], [_suv_and(sorts_by_price)])
    converse(Conversation.objects.create(channel=Channel.SAMPLE), SCRIPTED_MESSAGE, model=model)


def _suv_and(change: Change) -> ToolCall:
    return call(ChangeSearch(changes=[Change(op="set", field="body", values=["suv"], quote="SUV"), change]))


def scripted_among(conversations: Collection[int]) -> set[int]:
    """Those in which a script stood in for the model."""
    steps = Step.objects.filter(run__conversation__in=conversations, kind=Step.Kind.MODEL, name=StandIn.name)
    return set(steps.values_list("run__conversation", flat=True))
