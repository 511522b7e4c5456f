"""The pipeline: a message goes through the stages in order, and comes out as tool calls."""

from assistant.reader.answers import answer
from assistant.reader.background import mark_background
from assistant.reader.bounds import whole
from assistant.reader.clauses import split_clauses
from assistant.reader.commands import commands
from assistant.reader.contract import Context, Reading, Span
from assistant.reader.figures import Measurer
from assistant.reader.last_resort import last_resort
from assistant.reader.leftovers import MAX_QUOTES, unused_spans
from assistant.reader.mention import UNKNOWN, Clause, Mention
from assistant.reader.mentions import find_mentions
from assistant.reader.questions import Request, read_requests
from assistant.reader.roles import assign_roles
from assistant.reader.spelling import mend
from assistant.reader.talk import is_other_script, set_aside_talk, topics
from assistant.reader.tokens import blank_contacts, tokenise
from assistant.reader.verdicts import weigh_verdicts
from assistant.reader.vocabulary import english, vocabulary
from assistant.reader.wishes import Wisher
from assistant.tools.inputs import (
    MAX_MESSAGE_LENGTH,
    AskShopper,
    ChangeSearch,
    NoteUnapplied,
    Recommend,
    ResetSearch,
    SetMonthlyBudget,
    SmallTalk,
    call,
)
from search.changes import Change
from search.constraints import Constraints, Frozen
from search.names import StockNames
from search.places import place_for_postcode

MAX_CHANGES = 60
HIGHEST_PAYMENT = 10_000_000


def warm(names: StockNames) -> None:
    """Load the word lists and the gazetteer, so that the first message is as quick as the rest."""
    vocabulary(names, ())
    english()
    place_for_postcode(names.market, "10001")


def read(text: str, context: Context) -> Reading:
    text = text[:MAX_MESSAGE_LENGTH]
    words = vocabulary(context.names, tuple(context.answers.items()))
    tokens = mend(tokenise(blank_contacts(text), words.language.spellings), words)
    clauses = split_clauses(find_mentions(tokens, words, context))
    if calls := answer(text, clauses, context.state, context.names.market):
        return Reading(calls, understood=((0, len(text)),))
    if is_other_script(tokens):
        return Reading((call(SmallTalk(topic="other_language")),), (), ((0, len(text)),), "it is in another script")
    talk = set_aside_talk(clauses)
    steps = commands(clauses, context.state)
    assign_roles(clauses, words)
    mark_background(clauses)
    weigh_verdicts(clauses, context.state.constraints)
    Measurer(clauses, context.state, context.names.market).settle()
    requests = read_requests(text, clauses, context)
    held = Constraints() if ResetSearch() in steps else context.state.constraints
    changes = Wisher(text, clauses, context, held).changes()
    acts = [*_search_steps(steps, changes, requests), *_payments(text, clauses), *_others(requests, changes)]
    return _conclude(text, clauses, [*acts, *topics(clauses), *talk], context)


def _search_steps(steps: list[Frozen], changes: list[Change], requests: list[Request]) -> list[Frozen]:
    changes = [*(change for one, _ in requests if isinstance(one, ChangeSearch) for change in one.changes), *changes]
    # A radius needs its city to be there first.
    changes.sort(key=lambda change: change.field == "location" and change.op == "set" and not change.values)
    return [*steps, ChangeSearch(changes=changes[:MAX_CHANGES])] if changes else steps


def _others(requests: list[Request], changes: list[Change]) -> list[Frozen]:
    """A message that says what it wants is answered with matches, and needs no questionnaire. A town is not enough."""
    described = any(change.field != "location" for change in changes)
    others = []
    for request, clauses in requests:
        if changes and isinstance(request, AskShopper):
            # The list that "which one?" would ask about is being replaced.
            for clause in clauses:
                clause.unanswered = clause.question and any(not one.has("background") for one in clause.targets)
        elif not isinstance(request, (ChangeSearch, Recommend) if described else ChangeSearch):
            others.append(request)
    return others


def _payments(text: str, clauses: list[Clause]) -> list[Frozen]:
    monthly = [
        (one, whole(max(one.amount.ends)))
        for clause in clauses
        for one in clause.mentions
        if one.amount and one.field == "monthly" and not clause.handled
    ]
    for mention, amount in monthly[-1:]:
        if 1 <= amount <= HIGHEST_PAYMENT:
            mention.used = True
            return [SetMonthlyBudget(amount=amount, quote=text[slice(*mention.span)])]
    return []


def _conclude(text: str, clauses: list[Clause], acts: list[Frozen], context: Context) -> Reading:
    unused = (unused_spans(clauses) or _unexplained_repeat(clauses, acts, context))[:MAX_QUOTES]
    doubt = ""
    if not acts:
        acts, unused, doubt = last_resort(clauses, unused)
    if unused:
        quotes = [text[start:end] for start, end in unused]
        acts.append(NoteUnapplied(quotes=quotes))
        doubt = "no use was found for " + ", ".join(f"“{quote}”" for quote in quotes)
    elif any(isinstance(act, AskShopper) for act in acts):
        doubt = doubt or "it is unclear which vehicle is meant"
    doubt = doubt or _unread_words(text, clauses)
    return Reading(tuple(map(call, acts)), _understood(clauses), tuple(unused), doubt)


def _unread_words(text: str, clauses: list[Clause]) -> str:
    """Words beside a wish may be an idiom that turns it round. They are not worth naming, but a model should look."""
    unread = [
        text[one.start : one.end]
        for clause in clauses
        if not clause.handled and any(target.used or target.has("background") for target in clause.targets)
        for one in clause.of_kind(*UNKNOWN)
    ]
    return f"it could not weigh “{' '.join(unread[:MAX_QUOTES])}” beside a wish" if unread else ""


def _unexplained_repeat(clauses: list[Clause], acts: list[Frozen], context: Context) -> list[Span]:
    """Naming only what is set already, among words we don't know, is likelier a wish to be rid of it."""
    if len(acts) != 1 or not isinstance(acts[0], ChangeSearch):
        return []
    held = context.state.constraints.must
    for change in acts[0].changes:
        if change.op != "set" or change.strength or change.field not in held or held[change.field] != change.wanted():
            return []
    return [
        (clause.mentions[0].start, clause.mentions[-1].end)
        for clause in clauses
        if clause.targets and clause.of_kind(*UNKNOWN) and not clause.says("want", "firm", "only")
    ]


def _understood(clauses: list[Clause]) -> tuple[Span, ...]:
    def counts(mention: Mention, clause: Clause) -> bool:
        return mention.used or (clause.handled and mention.kind not in ("word", *UNKNOWN))

    return tuple((one.start, one.end) for clause in clauses for one in clause.mentions if counts(one, clause))
