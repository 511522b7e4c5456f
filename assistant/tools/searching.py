"""The tools that change the search or turn its pages."""

from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from assistant.models import Business, Run
from assistant.tools import listing, questions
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
from assistant.tools.state import ChatState, Option, Question
from assistant.tools.vehicles import chosen
from search import wording
from search.changes import Change, Dropped, Unworkable, apply_change
from search.constraints import Constraints
from search.fields import FIELDS
from search.names import StockNames
from search.text import fold

MOST_PAGED = 600
MOST_NAMESAKES = 5


def change_search(arguments: ChangeSearch, context: ToolContext) -> Outcome:
    return _changed(arguments.changes, context)


def _changed(changes: list[Change], context: ToolContext, **result: Any) -> Outcome:
    before = constraints = context.state.constraints
    dropped: list[Dropped] = []
    unapplied: list[str] = []
    question = None
    for proposed in changes:
        change, which_town = _resolved(proposed, constraints, context.names)
        question = question or which_town
        if change is None:
            continue
        try:
            constraints, gave_way = apply_change(constraints, change, context.names)
            dropped += gave_way
        except Unworkable as problem:
            if problem.reason in ("no_bound", "no_city") and question is None:
                question = _nothing_to_move(change, context.names)
            else:
                unapplied.append(change.quote or wording.field_words(change.field, context.names.market))
    state = _moved_to(constraints, context).but(last_changed=tuple(dict.fromkeys(change.field for change in changes)))
    sorted_again = before.sort != "best" and constraints.same_search(before) and state.last_changed == ("sort",)
    return listing.search(
        state,
        context,
        question,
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


def _resolved(change: Change, constraints: Constraints, names: StockNames) -> tuple[Change | None, Question | None]:
    """The change with its names spelled our way. A city that could be several is left out, and asked about."""
    if change.field == "make_model":
        return change.but(values=[names.spelling_of(value) or value for value in change.values]), None
    if change.field in ("tags", "needs") and change.op in ("set", "add"):
        known = names.tags if change.field == "tags" else names.needs
        if not set(change.values) <= known.keys():
            raise ToolError("invalid_input", f"{change.field} has only: {', '.join(known)}")
    if change.field != "location" or not change.values:
        return change, None
    held = {fold(city.split(",")[0]): city for city in constraints.cities}
    cities, question = [], None
    for value in change.values:
        towns = names.towns(value)
        if fold(value) in held:
            cities.append(held[fold(value)])
        elif len(towns) > 1 and "," not in value and change.op in ("set", "add"):
            question = question or _which_town(change, value, [town.label for town in towns])
        else:
            cities.append(names.town(value).label)
    return (change.but(values=cities) if cities else None), question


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
    earlier = ChatState.model_validate(Run.objects.values_list("before", flat=True).get(id=state.undo_run))
    state = state.but(constraints=earlier.constraints, undo_run=earlier.undo_run, last_changed=(), choosing=False)
    return listing.search(state, context, action="undone")


def reset_search(_arguments: ResetSearch, context: ToolContext) -> Outcome:
    return listing.search(ChatState(undo_run=_moved_to(Constraints(), context).undo_run), context, action="reset")


def more_results(_arguments: MoreResults, context: ToolContext) -> Outcome:
    last = context.state.listing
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
        has_budget = context.state.constraints.get("must", "price").max is not None
        question = Question(kind="suggest", field="price", text=questions.prompt_for("price", context.names))
        state = (
            context.state
            if has_budget
            else context.state.but(question=question.but(text=_("What is your total budget?")))
        )
        return Outcome(MonthlyBudget(monthly=monthly, quote=arguments.quote), state)
    rate, months = float(business.finance_rate), business.finance_months
    interest = rate / 1200
    loan = monthly * ((1 - (1 + interest) ** -months) / interest if interest else months)
    exact = min(int(loan / (1 - business.finance_deposit / 100)), FIELDS["price"].high)
    price = max(1, exact - exact % 10 ** max(0, len(str(exact)) - 3))
    estimate = Estimate(
        monthly=monthly, price=price, rate=rate, months=months, deposit_percent=business.finance_deposit
    )
    found = _changed([Change(op="set", field="price", max=price, quote=arguments.quote)], context, estimate=estimate)
    return replace(found, output=MonthlyBudget.model_validate({"monthly": monthly, "search": found.output}))


def recommend(arguments: Recommend, context: ToolContext) -> Outcome:
    state = context.state
    if not (arguments.positions or arguments.stock_ids):
        return listing.search(state.but(choosing=True), context, action="recommend")
    picks = listing.picks(chosen(arguments, context), arguments.fields, state.constraints, context.names)
    if not picks:
        raise ToolError("not_found", _("Those are no longer matches."))
    return Outcome(
        SearchResult(action="recommend", total=state.listing.total if state.listing else 0, picks=picks), state
    )
