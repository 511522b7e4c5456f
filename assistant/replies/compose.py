"""Turns a run's tool results into one reply."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from assistant.replies import remarks, search_words, vehicle_words
from assistant.replies.reply import Reply
from assistant.tools import outputs
from assistant.tools.gate import GateResult
from assistant.tools.inputs import MOST_COMPARED
from assistant.tools.state import ChatState
from search import wording
from search.names import StockNames

LONGEST_QUOTE = 80


def compose(
    results: Sequence[GateResult], before: ChatState, after: ChatState, names: StockNames, *, text: str, turn: int
) -> Reply:
    """`text` is the shopper's message, and `turn` varies the wording from one reply to the next."""
    done = [result.output for result in results if result.output is not None]
    searches = [
        found
        for output in done
        if isinstance(
            found := output.search if isinstance(output, outputs.MonthlyBudget) else output, outputs.SearchResult
        )
    ]
    reply = Reply()
    if searches:
        reply = Reply(
            paragraphs=tuple(dict.fromkeys(search_words.describe_search(searches, before, after, names, turn))),
            total=searches[-1].total,
            about=tuple(pick.vehicle.stock_id for pick in searches[-1].picks),
        )
    for output in done:
        reply = _with_output(reply, output, after, names, turn)
    compares = any(isinstance(output, outputs.Description) and len(output.vehicles) > 1 for output in done)
    if compares and 2 <= len(set(reply.about)) <= MOST_COMPARED:
        reply = reply.but(opens="compare")
    quotes = [*search.unapplied for search in searches]
    asking = after.question.text if after.question else ""
    quotes += [words for search in searches for words, question in search.doubts.items() if question != asking]
    quotes += [quote for output in done if isinstance(output, outputs.Unapplied) for quote in output.quotes]
    reply = _with_failures(_with_unapplied(reply, quotes), results, text)
    if question := after.question:
        asked = question.kind == "clarify" and not after.choosing
        reply = reply.but(question=question.text, options=question.options, asked=asked)
    return reply if reply.text else reply.but(paragraphs=(remarks.remark("acknowledge", after, turn),))


def _saying(reply: Reply, *paragraphs: str, **more: object) -> Reply:
    return reply.but(paragraphs=tuple(dict.fromkeys((*reply.paragraphs, *paragraphs))), **more)


def _with_output(reply: Reply, output: object, after: ChatState, names: StockNames, turn: int) -> Reply:
    match output:
        case outputs.Description():
            about = tuple(vehicle.stock_id for vehicle in output.vehicles)
            return _saying(
                reply,
                *vehicle_words.describe_vehicles(output, names),
                about=tuple(dict.fromkeys((*reply.about, *about))),
                not_applied=(*reply.not_applied, *output.unheld),
            )
        case outputs.Summary():
            about = (output.vehicle.stock_id,) if output.vehicle else ()
            return _saying(reply, vehicle_words.describe_summary(output, names), about=(*reply.about, *about))
        case outputs.Remark():
            return _saying(reply, remarks.remark(output.topic, after, turn))
        case outputs.Quoted(text=""):
            return _saying(reply, _("I don't know that one, but our team can tell you."))
        case outputs.Quoted():
            return reply.but(quotes=(*reply.quotes, output.text))
        case outputs.MonthlyBudget(search=None):
            monthly = _("%s a month") % wording.money(output.monthly, names.market)
            words = _("I have no finance terms here, so I can't turn %s into a price.") % monthly
            return _saying(reply, words, not_applied=(*reply.not_applied, output.quote or monthly))
        case outputs.Shortlisted():
            return _saying(reply, remarks.shortlisted(output), opens="shortlist")
        case outputs.Drafted():
            return _saying(reply, remarks.drafted(output))
    return reply


def _with_unapplied(reply: Reply, quotes: list[str]) -> Reply:
    if not quotes:
        return reply
    unique = list(dict.fromkeys(quotes))
    shortened = [quote if len(quote) <= LONGEST_QUOTE else f"{quote[:LONGEST_QUOTE]}…" for quote in unique]
    listed = wording.joined([f"“{quote}”" for quote in shortened], _("or"))
    return _saying(reply, _("I couldn't apply %s to the search.") % listed, not_applied=(*reply.not_applied, *unique))


def _with_failures(reply: Reply, results: Sequence[GateResult], text: str) -> Reply:
    for result in results:
        if result.category == "invalid_input":
            words = _("I couldn't use that, as a value in it is missing or out of range.")
            reply = _saying(reply, words, not_applied=(*reply.not_applied, text))
        elif result.category == "temporary_failure":
            words = f"{result.error} {_('Please try that again.')}"
            reply = _saying(reply, words, not_applied=(*reply.not_applied, text))
        elif result.category != "ok":
            reply = _saying(reply, result.error)
    return reply
