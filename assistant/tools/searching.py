"""The tools that change the search or turn its pages."""

import math
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from assistant.models import Business, Run
from assistant.tools import listing
from assistant.tools.contract import Outcome, ToolContext, ToolError
from assistant.tools.inputs import (
    ChangeSearch,
    MoreResults,
    Recommend,
    ResetSearch,
    SetMonthlyBudget,
    ShowUnconfirmed,
    UndoSearch,
    call,
)
from assistant.tools.outputs import Estimate, MonthlyBudget, SearchResult
from assistant.tools.questions import CHOOSING_FIELDS
from assistant.tools.state import ChatState, Option, Question
from assistant.tools.vehicles import chosen
from search import wording
from search.changes import Change, Dropped, Unworkable, apply_change
from search.constraints import Constraints
from search.fields import FIELDS
from search.names import StockNames
from search.recheck import objection
from search.rounding import to_figures
from search.text import fold

MOST_PAGED = 600
MOST_NAMESAKES = 5


def change_search(arguments: ChangeSearch, context: ToolContext) -> Outcome:
    return _changed(arguments.changes, context)


def _changed(changes: list[Change], context: ToolContext, **result: Any) -> Outcome:
    before = constraints = context.state.constraints
    dropped: list[Dropped] = []
    unapplied: list[str] = []
    # What can't be applied until a question is answered, in the shopper's words.
    doubts: list[tuple[str, Question]] = []
    for proposed in changes:
        change, towns = _resolved(proposed, constraints, context.names)
        doubts += towns
        if change is None:
            continue
        try:
            constraints, gave_way = apply_change(constraints, change, context.names)
            dropped += gave_way
        except Unworkable as problem:
            words = change.quote or wording.field_words(change.field, context.names.market)
            if problem.reason in ("no_bound", "no_city"):
                doubts.append((words, _nothing_to_move(change, context.names)))
            else:
                unapplied.append(words)
    state = _moved_to(constraints, context).but(last_changed=tuple(dict.fromkeys(change.field for change in changes)))
    sorted_again = (
        context.caller != "click"
        and before.sort != "best"
        and constraints.same_search(before)
        and state.last_changed == ("sort",)
    )
    return listing.search(
        state,
        context,
        doubts[0][1] if doubts else None,
        doubts={words: question.text for words, question in doubts},
        action="changed",
        dropped=tuple(dropped),
        unapplied=tuple(unapplied),
        already_sorted=sorted_again,
        **result,
    )


def _moved_to(constraints: Constraints, context: ToolContext) -> ChatState:
    state = context.state
    undo_run = state.undo_run if constraints.same_search(state.constraints) else context.run_id
    return state.but(constraints=constraints, undo_run=undo_run)


def _nothing_to_move(change: Change, names: StockNames) -> Question:
    if change.field == "location":
        return Question(kind="clarify", field="location", text=_("Which city should I measure from?"))
    label = _("budget") if change.field == "price" else wording.field_words(change.field, names.market)
    text = _("There is no %s set yet for me to move. What should it be?") % label
    return Question(kind="clarify", field=change.field, text=text)


def _resolved(
    change: Change, constraints: Constraints, names: StockNames
) -> tuple[Change | None, list[tuple[str, Question]]]:
    """The change with its names spelled our way. A city that could be several is left out, and asked about."""
    if change.field == "make_model":
        return change.but(values=[names.spelling_of(value) or value for value in change.values]), []
    if change.field in ("tags", "needs") and change.op in ("set", "add"):
        known = names.labels_of(change.field)
        if not set(change.values) <= known.keys():
            raise ToolError("invalid_input", f"{change.field} has only: {', '.join(known)}")
    if change.field != "location" or not change.values:
        return change, []
    held = {fold(city.split(",")[0]): city for city in constraints.cities}
    cities, doubts = [], []
    for value in change.values:
        towns = names.towns(value)
        if fold(value) in held:
            cities.append(held[fold(value)])
        elif len(towns) > 1 and "," not in value and change.op in ("set", "add"):
            doubts.append((value, _which_town(change, value, [town.label for town in towns])))
        else:
            cities.append(names.town(value).label)
    return (change.but(values=cities) if cities else None), doubts


def _which_town(change: Change, name: str, labels: list[str]) -> Question:
    op = "add" if len(change.values) > 1 else change.op
    options = (
        Option(label=label, calls=(call(ChangeSearch(changes=[change.but(op=op, values=[label])])),))
        for label in labels[:MOST_NAMESAKES]
    )
    return Question(kind="clarify", field="location", text=_("Which %s do you mean?") % name, options=tuple(options))


def undo_search(_arguments: UndoSearch, context: ToolContext) -> Outcome:
    state = context.state
    if state.undo_run is None:
        return Outcome(SearchResult(action="nothing_to_undo", total=state.listing.total if state.listing else 0), state)
    # A run that is still going may not have stored its starting state yet, but that is still the published one.
    column = "conversation__state" if state.undo_run == context.run_id else "before"
    earlier = ChatState.model_validate(Run.objects.values_list(column, flat=True).get(id=state.undo_run))
    state = state.but(constraints=earlier.constraints, undo_run=earlier.undo_run, last_changed=(), choosing=False)
    return listing.search(state, context, action="undone")


def reset_search(_arguments: ResetSearch, context: ToolContext) -> Outcome:
    return listing.search(ChatState(undo_run=_moved_to(Constraints(), context).undo_run), context, action="reset")


def more_results(_arguments: MoreResults, context: ToolContext) -> Outcome:
    # The first screen's cards are the head of the empty search.
    last = context.state.listing or listing.fill_list(context.state, context)[0].listing
    if context.caller != "mcp" and context.state.listing and context.state.listing.run_id == context.run_id:
        # Nobody has seen the first page of this list yet.
        return Outcome(SearchResult(action="not_yet_seen", total=context.state.listing.total), context.state)
    earlier = (*last.earlier, *(item.id for item in last.items)) if last else ()
    if len(earlier) >= MOST_PAGED:
        raise ToolError("refused", _("That is as far as I can page. Narrow the search or change its order."))
    state, page = listing.fill_list(
        context.state, context, earlier=earlier, unconfirmed=bool(last and last.unconfirmed)
    )
    if not page.matches:
        return Outcome(SearchResult(action="no_more", total=page.total), context.state, page.statements)
    return listing.outcome(state, page, context.names, action="more")


def show_unconfirmed(_arguments: ShowUnconfirmed, context: ToolContext) -> Outcome:
    state, page = listing.fill_list(context.state, context, unconfirmed=True)
    if not page.matches:
        raise ToolError("not_found", _("No vehicle is left out just for a missing value."))
    return listing.outcome(state, page, context.names, action="unconfirmed")


def set_monthly_budget(arguments: SetMonthlyBudget, context: ToolContext) -> Outcome:
    business, monthly = Business.current(), arguments.amount
    if business.finance_rate is None or business.finance_months is None:
        state = context.state
        if state.constraints.get("must", "price").max is None:
            state = state.suggesting(Question(kind="suggest", field="price", text=_("What is your total budget?")))
        return Outcome(MonthlyBudget(monthly=monthly, quote=arguments.quote), state)
    rate, months = float(business.finance_rate), business.finance_months
    interest = rate / 1200
    loan = monthly * ((1 - (1 + interest) ** -months) / interest if interest else months)
    exact = min(int(loan / (1 - business.finance_deposit / 100)), FIELDS["price"].high)
    price = max(1, to_figures(exact, 3, math.floor))
    estimate = Estimate(
        monthly=monthly, price=price, rate=rate, months=months, deposit_percent=business.finance_deposit
    )
    found = _changed([Change(op="set", field="price", max=price, quote=arguments.quote)], context, estimate=estimate)
    return replace(found, output=MonthlyBudget.model_validate({"monthly": monthly, "search": found.output}))


def recommend(arguments: Recommend, context: ToolContext) -> Outcome:
    state = context.state
    if not (arguments.positions or arguments.stock_ids):
        # Questions that went by as suggestions are worth asking now that help is wanted.
        asked = tuple(name for name in state.asked if state.choosing or name not in CHOOSING_FIELDS)
        # "Which Springfield?", from a change in the same message, comes first.
        just_asked = state.question if state.listing and state.listing.run_id == context.run_id else None
        question = just_asked if just_asked and just_asked.kind == "clarify" else None
        return listing.search(state.but(asked=asked, choosing=True), context, question, action="recommend")
    # Judged afresh, since the list on screen may be an unconfirmed one, or from an earlier search.
    must, names = state.constraints.must, context.names
    matches = [one for one in chosen(arguments, context) if not objection(one.live, must, names)]
    if not (picks := listing.picks(matches, arguments.fields, state.constraints, names)):
        raise ToolError("not_found", _("Those are not confirmed matches for your search."))
    return Outcome(SearchResult(action="picked", total=state.listing.total if state.listing else 0, picks=picks), state)
