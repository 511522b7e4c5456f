"""The two tools that only a model has. They pass the same gate as the rest."""

from pydantic import Field

from assistant.tools.contract import Outcome, Tool, ToolContext
from assistant.tools.drawing import draw, facts
from assistant.tools.registry import TOOLS
from assistant.tools.state import Facts
from search.constraints import Frozen

LONGEST_ADVICE = 400


class ReadResults(Frozen):
    """See the results of your other calls, and then go on. Call it last, and only if you must see them to choose."""


class GiveAdvice(Frozen):
    """Add general buying advice, when the shopper asks for an opinion. Call it after your other calls."""

    text: str = Field(
        min_length=1,
        description=f"Plain sentences, {LONGEST_ADVICE} characters at most. No figure, link, make, model or promise.",
    )


class Results(Frozen):
    vehicles: tuple[Facts, ...] = ()


class Advice(Frozen):
    text: str


def read_results(_arguments: ReadResults, context: ToolContext) -> Outcome:
    drawn = draw(context.on_screen, context.names)
    vehicles = tuple(facts(one, context.state.constraints, context.names) for one in drawn)
    return Outcome(Results(vehicles=vehicles), context.state)


def give_advice(arguments: GiveAdvice, context: ToolContext) -> Outcome:
    return Outcome(Advice(text=" ".join(arguments.text.split())), context.state)


ALL_TOOLS = TOOLS | {
    "read_results": Tool("read_results", ReadResults, Results, read_results, callers=frozenset({"model"})),
    "give_advice": Tool("give_advice", GiveAdvice, Advice, give_advice, callers=frozenset({"model"})),
}
