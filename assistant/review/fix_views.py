"""From a bad turn to its fix: running it again, teaching a phrase, and keeping it as a case."""

import json

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant.models import Conversation, Run
from assistant.models.review import Correction, retention_days
from assistant.redaction import redact
from assistant.review import cases, finding, record, trace
from assistant.review.correcting import CorrectionForm
from assistant.review.differences import differences, in_words
from assistant.review.pages import as_download, render_page, report_errors, signed_in, trace_url
from assistant.review.rerun import run_again
from assistant.review.synonyms import SynonymForm
from assistant.turns.accept import Refused
from assistant.turns.checking import state_misses
from search.constraints import Constraints
from search.installation import stock_names


def _answered_run(pk: int, sequence: int) -> Run:
    return get_object_or_404(Run, conversation=pk, sequence=sequence, finished_at__isnull=False)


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
    return as_download(HttpResponse(lines, content_type="application/jsonl"), "cases.jsonl")


@require_POST
def drop_case(request: HttpRequest, pk: int) -> HttpResponse:
    if not Correction.objects.filter(run__conversation=pk).delete()[0]:
        raise Http404
    messages.success(request, _("Conversation %d is no longer a case.") % pk)
    return redirect("admin:review_cases")
