"""From the list to a trace and its verdict."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from assistant.models import Channel, Conversation, Run
from assistant.models.review import Review, record_verdict
from assistant.review import finding, record, trace
from assistant.review.pages import as_download, render_page, report_errors, trace_url
from assistant.review.samples import scripted_among
from assistant.review.synonyms import meanings
from search.installation import stock_names

# A longer conversation shows all of its transcript, and explains this many turns at a time.
EXPLAINED_TURNS = 20
READABLE: dict[str, Any] = {"indent": 2, "ensure_ascii": False}


class VerdictForm(forms.ModelForm[Review]):
    verdict = forms.ChoiceField(label=gettext_lazy("Verdict"), choices=Review.Verdict.choices)

    class Meta:
        model = Review
        fields = ["verdict", "note"]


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
    return as_download(JsonResponse(whole, json_dumps_params=READABLE), f"conversation-{pk}.json")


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
