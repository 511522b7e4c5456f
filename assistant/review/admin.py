"""The review pages' addresses. None is one of the admin's own forms, so no trace can be edited."""

from collections.abc import Iterator

from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest
from django.urls import URLPattern, path, reverse
from django.utils.translation import ngettext

from assistant.models import Conversation
from assistant.models.review import Correction, retention_days
from assistant.review import dashboard, fix_views, privacy_views, views
from assistant.review.finding import queue
from assistant.review.pages import REVIEW
from assistant.review.privacy import older_than
from search.notices import Notice, notice

WARNING_DAYS = 7
ADDRESSES = (
    ("", views.conversations, "review_list"),
    # The name that the admin's own navigation looks for.
    ("", views.conversations, "assistant_conversation_changelist"),
    ("<int:pk>/", views.conversation_trace, "review_trace"),
    ("<int:pk>/json/", views.conversation_json, "review_json"),
    ("<int:pk>/verdict/", views.give_verdict, "review_verdict"),
    ("<int:pk>/erase/", privacy_views.erase_visitor, "review_erase_visitor"),
    ("<int:pk>/turn/<int:sequence>/json/", views.turn_json, "review_turn_json"),
    ("<int:pk>/turn/<int:sequence>/again/", fix_views.rerun, "review_rerun"),
    ("<int:pk>/turn/<int:sequence>/correct/", fix_views.correct, "review_correct"),
    ("run/<int:run_id>/", views.run_trace, "review_run"),
    ("synonym/", fix_views.add_synonym, "review_synonym"),
    ("cases/", fix_views.case_list, "review_cases"),
    ("cases/export/", fix_views.export_cases, "review_cases_export"),
    ("cases/<int:pk>/drop/", fix_views.drop_case, "review_case_drop"),
    ("reports/", dashboard.dashboard, "review_dashboard"),
    ("reports/<slug:table>.csv", dashboard.export, "review_csv"),
    ("privacy/", privacy_views.privacy_page, "review_privacy"),
    ("privacy/retention/", privacy_views.set_retention, "review_retention"),
    ("privacy/erase/", privacy_views.erase_contact, "review_erase"),
)


@admin.register(Conversation)
class ConversationAdmin(admin.ModelAdmin[Conversation]):
    def get_urls(self) -> list[URLPattern]:
        guard = permission_required(REVIEW, raise_exception=True)
        return [path(route, self.admin_site.admin_view(guard(view)), name=name) for route, view, name in ADDRESSES]

    def get_model_perms(self, request: HttpRequest) -> dict[str, bool]:
        return {"view": request.user.has_perm(REVIEW)}


@notice(REVIEW)
def waiting_for_review() -> Iterator[Notice]:
    if count := queue().count():
        words = ngettext("%d conversation is waiting for review.", "%d conversations are waiting for review.", count)
        yield Notice("info", words % count, f"{reverse('admin:review_list')}?queue=1")


@notice(REVIEW)
def cases_about_to_go() -> Iterator[Notice]:
    expiring = older_than(retention_days() - WARNING_DAYS).filter(pk__in=Correction.objects.values("run__conversation"))
    if count := expiring.count():
        words = ngettext(
            "%d case will be deleted with its conversation within a week. Export it to keep it.",
            "%d cases will be deleted with their conversations within a week. Export them to keep them.",
            count,
        )
        yield Notice("warning", words % count, reverse("admin:review_cases"))
