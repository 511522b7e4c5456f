"""From the list to a trace, and from a bad turn to its fix."""

import json
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import prefetch_related_objects
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant.models import Channel, Conversation, Run
from assistant.models.review import Correction, Review, record_verdict, retention_days
from assistant.redaction import redact
from assistant.review import cases, finding, record, trace
from assistant.review.correcting import CorrectionForm
from assistant.review.differences import differences, in_words
from assistant.review.pages import render_page, report_errors, signed_in
from assistant.review.rerun import run_again
from assistant.review.samples import scripted_among
from assistant.review.synonyms import SynonymForm, meanings
from assistant.turns.accept import Refused
from assistant.turns.checking import state_misses
from search.constraints import Constraints
from search.installation import stock_names

# A longer conversation shows all of its transcript, and explains this many turns at a time.
EXPLAINED_TURNS = 20
READABLE: dict[str, Any] = {"indent": 2, "ensure_ascii": False}


class VerdictForm(forms.ModelForm[Review]):
    verdict = forms.ChoiceField(label=gettext_lazy("Verdict"), choices=Review.Verdict.choices)

    class Meta:
        model = Review
        fields = ["verdict", "note"]


def trace_url(conversation: int, sequence: int) -> str:
    return f"{reverse('admin:review_trace', args=[conversation])}#turn-{sequence}"


def _answered_run(pk: int, sequence: int) -> Run:
    return get_object_or_404(Run, conversation=pk, sequence=sequence, finished_at__isnull=False)


def _download(response: HttpResponse, name: str) -> HttpResponse:
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


@require_safe
def conversations(request: HttpRequest) -> HttpResponse:
    form = finding.Filters(request.GET)
    rows, more = finding.page_of(form.cleaned_data) if form.is_valid() else ([], False)
    in_queue = form.cleaned_data.get("queue")
    return render_page(
        request,
        "list",
        _("Review queue") if in_queue else _("Conversations"),
        "queue" if in_queue else "list",
        form=form,
        rows=rows,
        scripted=scripted_among([row["pk"] for row in rows if row["channel"]]),
        more=more,
        page=form.cleaned_data.get("page") or 1,
        filtered=any(value for name, value in request.GET.items() if name != "queue"),
    )


@require_safe
def conversation_trace(request: HttpRequest, pk: int) -> HttpResponse:
    conversation = get_object_or_404(Conversation, pk=pk)
    review = Review.objects.filter(conversation=conversation).select_related("reviewer").first() or Review()
    runs, names = list(record.runs_of(conversation)), stock_names()
    wanted = request.GET.get("turn")
    at = next((index for index, run in enumerate(runs) if str(run.sequence) == wanted), 0)
    detailed = runs[at - at % EXPLAINED_TURNS :][:EXPLAINED_TURNS]
    prefetch_related_objects(detailed, "steps")
    private = record.private_in(pk)
    turns = [
        trace.explained(run, private, names) if run in detailed else trace.transcript(run, private) for run in runs
    ]
    previous, following = finding.neighbours(pk, review.flags)
    return render_page(
        request,
        "trace",
        _("Conversation %d") % pk,
        "queue" if review.waiting else "list",
        conversation=conversation,
        channel="" if conversation.channel == Channel.WEB else conversation.get_channel_display(),
        review=review,
        scripted=scripted_among([pk]),
        verdicts=Review.Verdict.choices,
        turns=turns,
        tokens=sum(run.input_tokens + run.output_tokens for run in runs),
        effects=record.effects_of(conversation),
        meanings=meanings(names) if any(turn.get("phrases") for turn in turns) else (),
        previous=previous,
        following=following,
    )


@require_safe
def run_trace(_request: HttpRequest, run_id: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=run_id)
    return redirect(trace_url(run.conversation_id, run.sequence))


@require_safe
def conversation_json(_request: HttpRequest, pk: int) -> HttpResponse:
    whole = record.conversation_record(get_object_or_404(Conversation, pk=pk))
    return _download(JsonResponse(whole, json_dumps_params=READABLE), f"conversation-{pk}.json")


@require_safe
def turn_json(_request: HttpRequest, pk: int, sequence: int) -> HttpResponse:
    run = get_object_or_404(Run, conversation=pk, sequence=sequence)
    return JsonResponse(record.run_record(run, record.private_in(pk)), json_dumps_params=READABLE)


@require_POST
def give_verdict(request: HttpRequest, pk: int) -> HttpResponse:
    conversation = get_object_or_404(Conversation, pk=pk)
    form = VerdictForm(request.POST)
    if not form.is_valid():
        report_errors(request, form)
        return redirect("admin:review_trace", pk)
    review = record_verdict(conversation, form.cleaned_data["verdict"], form.cleaned_data["note"], request.user)
    messages.success(request, _("Saved the verdict on conversation %d.") % pk)
    previous, following = finding.neighbours(pk, review.flags)
    if following or previous:
        return redirect("admin:review_trace", following or finding.queue()[0].pk)
    return redirect(f"{reverse('admin:review_list')}?queue=1")


@require_POST
def rerun(request: HttpRequest, pk: int, sequence: int) -> HttpResponse:
    run, private, names = _answered_run(pk, sequence), record.private_in(pk), stock_names()
    try:
        with run_again(run) as again:
            now = trace.explained(again, private, names)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(trace_url(pk, sequence))
    then, today = trace.constraints_of(run.after), trace.constraints_of(again.after)
    correction = Correction.objects.filter(run=run).first()
    return render_page(
        request,
        "rerun",
        _("Turn %d, run again") % sequence,
        "list",
        conversation=run.conversation,
        back=trace_url(pk, sequence),
        sides=[(_("What happened"), trace.explained(run, private, names)), (_("What would happen now"), now)],
        changes=[row for row in differences(then, today.but(origins={}), names) if row.change != "kept"],
        correction=correction,
        as_corrected=correction and not state_misses(Constraints.model_validate(correction.state), today, names),
    )


@require_POST
def add_synonym(request: HttpRequest) -> HttpResponse:
    form = SynonymForm(request.POST, stock_names())
    if form.is_valid():
        taught = {"meaning": form.save(), "phrase": form.cleaned_data["phrase"]}
        messages.success(request, _("From now on “%(phrase)s” means %(meaning)s.") % taught)
    else:
        report_errors(request, form)
    back = request.POST.get("next", "")
    is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    return redirect(back if is_ours else "admin:review_dashboard")


@require_http_methods(["GET", "HEAD", "POST"])
def correct(request: HttpRequest, pk: int, sequence: int) -> HttpResponse:
    _answered_run(pk, sequence)
    *_earlier, (run, expected) = cases.expected_states(get_object_or_404(Conversation, pk=pk), sequence)
    names, saved = stock_names(), getattr(run, "correction", Correction())
    form = CorrectionForm(request.POST or None, expected, names, asks=saved.asks, not_applied=saved.not_applied)
    if form.is_valid():
        values = {name: form.cleaned_data[name] for name in ("state", "asks", "not_applied")}
        Correction.objects.update_or_create(run=run, defaults={**values, "reviewer": signed_in(request)})
        messages.success(request, _("Saved as a case."))
        return redirect(trace_url(pk, sequence))
    return render_page(
        request,
        "correct",
        _("Correct turn %d") % sequence,
        "cases",
        conversation=run.conversation,
        back=trace_url(pk, sequence),
        turn=trace.explained(run, record.private_in(pk), names),
        form=form,
    )


@require_safe
def case_list(request: HttpRequest) -> HttpResponse:
    page, names = Paginator(cases.cases(), finding.PAGE_SIZE).get_page(request.GET.get("page")), stock_names()
    rows = []
    for case in page:
        run = Run.objects.select_related("correction").get(conversation=case, sequence=case.last_turn)
        expected = in_words(Constraints.model_validate(run.correction.state), names)
        rows.append({"case": case, "said": redact(run.text), "expected": expected})
    return render_page(request, "cases", _("Cases"), "cases", rows=rows, page=page, days=retention_days())


@require_safe
def export_cases(_request: HttpRequest) -> HttpResponse:
    lines = "".join(f"{json.dumps(cases.script_of(case))}\n" for case in cases.cases())
    return _download(HttpResponse(lines, content_type="application/jsonl"), "cases.jsonl")


@require_POST
def drop_case(request: HttpRequest, pk: int) -> HttpResponse:
    if not Correction.objects.filter(run__conversation=pk).delete()[0]:
        raise Http404
    messages.success(request, _("Conversation %d is no longer a case.") % pk)
    return redirect("admin:review_cases")
