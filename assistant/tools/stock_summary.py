"""Answers about all the matches, not just the page on screen."""

from collections import Counter

from assistant.tools.contract import Outcome, ToolContext, ToolError
from assistant.tools.drawing import draw_by_stock_id, facts
from assistant.tools.inputs import SummariseStock
from assistant.tools.outputs import Summary
from search import query, wording
from search.changes import Change
from search.constraints import Condition
from search.fields import FIELDS, Kind
from search.sql import Sql
from search.tallies import tallies

MOST_VALUES = 12


def summarise_stock(arguments: SummariseStock, context: ToolContext) -> Outcome:
    names = context.names
    name = None if arguments.field == "needs" else arguments.field
    narrowed = arguments.values or (arguments.min, arguments.max) != (None, None)
    if name is None and (narrowed or arguments.pick):
        raise ToolError("invalid_input", "values, min, max and pick need a field, other than needs")
    if arguments.without and not arguments.values:
        raise ToolError("invalid_input", "without needs values")
    rows = query.matching(context.state.constraints.must, names)
    summary = Summary(total=rows.count())
    if name is None or not summary.total:
        return Outcome(summary, context.state)
    summary = summary.but(field=name)
    if narrowed:
        wanted = _wanted(arguments, name, context)
        rows = rows.where(query.test(name, wanted, names))
        summary = summary.but(within=rows.count(), asked_about=wording.describe(name, wanted, names))
        if arguments.pick and FIELDS[name].kind is Kind.RANGE:
            summary = _spread(summary, rows, arguments, context).but(unlisted=0)
    elif FIELDS[name].kind is Kind.RANGE:
        summary = _spread(summary, rows, arguments, context)
    else:
        makes = context.state.constraints.get("must", "make_model").any
        counts = Counter(tallies(rows, [name], names, by_model=bool(makes))[name])
        summary = summary.but(
            counts=dict(counts.most_common(MOST_VALUES)),
            other_values=max(0, len(counts) - MOST_VALUES),
            unlisted=0 if FIELDS[name].kind is Kind.SET else max(0, summary.total - counts.total()),
        )
    return Outcome(summary, context.state.but(last_vehicles=(summary.vehicle.stock_id,) if summary.vehicle else ()))


def _wanted(arguments: SummariseStock, name: str, context: ToolContext) -> Condition:
    values = arguments.values
    if name == "make_model":
        values = [context.names.spelling_of(value) or value for value in values]
    try:
        wanted = Change(op="set", field=name, values=values, min=arguments.min, max=arguments.max).wanted()
        if arguments.without:
            wanted = Condition(min=wanted.min, max=wanted.max, none=wanted.wanted)
            wanted.check(name)
    except ValueError as error:
        raise ToolError("invalid_input", f"those values or bounds do not fit {name}") from error
    return wanted


def _spread(summary: Summary, rows: query.Rows, arguments: SummariseStock, context: ToolContext) -> Summary:
    name, constraints = summary.field, context.state.constraints
    lowest, highest, listed = rows.aggregate(query.column(name, "MIN({0}), MAX({0}), COUNT({0})"))
    summary = summary.but(unlisted=max(0, summary.total - listed), lowest=lowest, highest=highest)
    if arguments.pick is None or lowest is None:
        return summary
    figure = lowest if arguments.pick == "lowest" else highest
    end = rows.where(query.test(name, Condition(min=figure, max=figure), context.names))
    best = end.select([query.column("stock_id")], Sql("ORDER BY score DESC, id LIMIT 1")).rows()
    drawn = draw_by_stock_id([stock_id for (stock_id,) in best], constraints, context.names)
    vehicle = next((facts(one, constraints, context.names) for one in drawn if not one.gone), None)
    return summary.but(pick=arguments.pick, vehicle=vehicle)
