"""The dashboard's page, and its tables as CSV."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any

from babel.numbers import format_compact_decimal
from django import forms
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.http.response import HttpResponseBase
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from assistant.models import Channel
from assistant.models.agent import tokens_today
from assistant.models.review import SHOPPER_CHANNELS, retention_days
from assistant.review import charts
from assistant.review.demand import by_facet, unmet_demand
from assistant.review.finding import DayField
from assistant.review.pages import render_page
from assistant.review.reports import PERCENTILES, Report, rates
from assistant.review.synonyms import LONGEST_PHRASE, meanings
from search.installation import stock_names
from search.spreadsheet import csv_download
from search.stock.editing import sample_stock
from search.text import padded_words

PRESETS = (7, 30, 90)
USUAL_DAYS = 30
MOST_DAYS = 732
TOP = 10
TOP_OF_FACET = 6
Table = Iterator[tuple[object, ...]]


class Period(forms.Form):
    since = DayField(label=gettext_lazy("From"), required=False)
    until = DayField(label=gettext_lazy("To"), required=False)

    def clean(self) -> dict[str, Any]:
        until = self.cleaned_data.get("until") or timezone.localdate()
        since = self.cleaned_data.get("since") or until - timedelta(days=USUAL_DAYS - 1)
        if not 0 <= (until - since).days < MOST_DAYS:
            raise forms.ValidationError(_("A period starts before it ends, and lasts two years at most."))
        return {"since": since, "until": until}

    def report(self) -> Report:
        channels = SHOPPER_CHANNELS if sample_stock().exists() else (Channel.WEB,)
        return Report(self.cleaned_data["since"], self.cleaned_data["until"], channels)


@require_safe
def dashboard(request: HttpRequest) -> HttpResponse:
    period, today = Period(request.GET), timezone.localdate()
    presets = [{"days": days, "since": today - timedelta(days=days - 1)} for days in PRESETS]
    figures = _figures(period.report()) if period.is_valid() else {}
    return render_page(
        request, "dashboard", _("Reports"), "dashboard", period=period, presets=presets, today=today, **figures
    )


def _figures(report: Report) -> dict[str, Any]:
    names, days, (used, cap) = stock_names(), report.days, tokens_today()
    wants = unmet_demand(report.notes, names)
    taught = {padded_words(phrase) for phrase, _field, _value in names.synonyms}
    shortfalls = ({day: rates(tally)[name] for day, tally in days.items()} for name in ("no_results", "not_understood"))
    times = ({day: held[percentile] for day, held in report.daily_latency.items()} for percentile in (50, 95))
    facets = {"kind": _("By kind"), "budget": _("By budget"), "city": _("By city")}

    def count(value: float) -> str:
        return format_compact_decimal(value, locale="en", fraction_digits=2)

    return {
        "report": report,
        "has_samples": report.has_samples(),
        "retention": retention_days(),
        "conversations": charts.columns({day: tally["conversations"] for day, tally in days.items()}, count),
        "rates": rates(report.total),
        "shortfalls": charts.lines(*shortfalls, words=lambda value: f"{value:.0f}%"),
        "times": charts.lines(*times, words=lambda ms: f"{ms / 1000:.3g} s" if ms >= 1000 else f"{ms:.0f} ms"),
        "tokens": charts.columns({day: tally["tokens"] for day, tally in days.items()}, count, cap),
        "tokens_used": used,
        "token_cap": cap,
        "funnel": charts.bars(report.funnel),
        "percentiles": PERCENTILES,
        "wants": [
            {"want": want, "search": want.commonest_in_words(names), "matches": want.matches_now(names)}
            for want in wants[:TOP]
        ],
        "facets": [(label, charts.bars(by_facet(wants, name)[:TOP_OF_FACET])) for name, label in facets.items()],
        "phrases": [
            row | {"taught": padded_words(row["phrase"]) in taught, "teachable": len(row["phrase"]) <= LONGEST_PHRASE}
            for row in report.phrases[:TOP]
        ],
        "meanings": meanings(names) if report.phrases else (),
    }


def _days(report: Report) -> Table:
    columns = ("conversations", "turns", "typed", "searches", "no_results", "not_understood", "without_model", "tokens")
    yield ("day", *columns)
    yield from ((day, *(tally[column] for column in columns)) for day, tally in report.days.items())


def _demand(report: Report) -> Table:
    names = stock_names()
    yield ("kind", "budget", "city", "conversations", "commonest_search")
    for want in unmet_demand(report.notes, names):
        yield (want.kind, want.budget, want.city, len(want.conversations), want.commonest_in_words(names))


def _phrases(report: Report) -> Table:
    yield ("phrase", "conversations")
    yield from ((row["phrase"], row["conversations"]) for row in report.phrases)


def _funnel(report: Report) -> Table:
    yield ("stage", "conversations")
    yield from report.funnel


def _latency(report: Report) -> Table:
    yield ("kind", "turns", *(f"p{percentile}_ms" for percentile in PERCENTILES))
    yield from ((row["label"], row["turns"], *row["times"]) for row in report.latency)


TABLES: dict[str, Callable[[Report], Table]] = {
    "days": _days,
    "demand": _demand,
    "phrases": _phrases,
    "funnel": _funnel,
    "latency": _latency,
}


@require_safe
def export(request: HttpRequest, table: str) -> HttpResponseBase:
    period = Period(request.GET)
    if table not in TABLES:
        raise Http404
    if not period.is_valid():
        return HttpResponseBadRequest(period.errors.as_text(), content_type="text/plain; charset=utf-8")
    report = period.report()
    return csv_download(f"{table}-{report.since}-to-{report.until}.csv", list(TABLES[table](report)))
