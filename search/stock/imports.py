"""An import's stages, behind the admin, the command and scheduled feeds alike.

receive or fetch ► check the columns ► plan ► preview, or held ► apply ► done
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from search import outbound
from search.installation import names_changed
from search.jobs.leases import Lease
from search.jobs.periodic import every
from search.jobs.work import Job, register
from search.models import WAITING, WORKING, Batch, Outcome, Source, Stage, StockImport
from search.scoring import refresh_scores
from search.stock import batches, limits
from search.stock.applying import ORDER, apply_plan
from search.stock.options import Options
from search.stock.pacing import bulk_writing
from search.stock.planning import Plan
from search.stock.problems import Unusable
from search.stock.receiving import receive

# Its plan is made, and waits for someone's word.
PLANNED = (Stage.PREVIEW, Stage.HELD)
FETCH_SECONDS = 120
ABANDONED_AFTER = timedelta(days=7)
PLAN_KEPT_FOR = timedelta(days=30)

# Told the stage, how many rows are done, and how many there are.
Report = Callable[[str, int, int], None]


@contextmanager
def source_named(name: str, **settings: Any) -> Iterator[Source]:
    """A source that is new is kept only if an import came of it."""
    source, new = Source.objects.get_or_create(name=name[:100], defaults=settings)
    try:
        yield source
    finally:
        if new and not source.imports.exists():
            source.delete()


def start_import(source: Source, file_name: str, content: bytes, who: str, **settings: Any) -> StockImport:
    """Take in a file, and leave it for its columns to be checked. Raises Unusable, and then keeps nothing."""
    stock_import = _new(source, file_name, who, Stage.RECEIVING, **settings)
    try:
        receive(stock_import, content, transaction.atomic)
        if not stock_import.rows and not stock_import.replace:
            raise Unusable(_("The file holds no vehicles."))
    except Unusable:
        stock_import.delete()
        raise
    stock_import.stage = Stage.MAPPING
    stock_import.save()
    return stock_import


@transaction.atomic
def start_pull(source: Source, who: str, *, automatic: bool) -> StockImport:
    """Queue a fetch of the source's feed. It takes the place of any earlier pull that is still waiting."""
    Source.objects.filter(pk=source.pk).update(pulled_at=timezone.now())
    _cancel(source.imports.filter(stage__in=WAITING, automatic=True), _("A later pull took its place."))
    return _new(source, _("Feed"), who, Stage.FETCHING, automatic=automatic)


def request_plan(stock_import: StockImport, options: Options, **settings: Any) -> bool:
    """Each of these moves returns False where someone else has moved the import on first."""
    return _move(stock_import, WAITING, Stage.PLANNING, options=options.model_dump(), done=0, **settings)


def approve(stock_import: StockImport) -> bool:
    """Apply the plan that was shown. If another import has changed the stock since, plan again and show that."""
    others = StockImport.objects.exclude(pk=stock_import.pk)
    if stock_import.planned_at and others.filter(applied_at__gt=stock_import.planned_at).exists():
        _move(stock_import, PLANNED, Stage.PLANNING, automatic=False, done=0)
        return False
    return _move(stock_import, PLANNED, **_applying(stock_import.counts))


def resume(stock_import: StockImport) -> bool:
    """Carry on with one that gave up while applying."""
    return can_resume(stock_import) and _move(stock_import, (Stage.FAILED,), Stage.APPLYING)


def can_resume(stock_import: StockImport) -> bool:
    if stock_import.stage != Stage.FAILED or not stock_import.applied_at:
        return False
    overtaken = StockImport.objects.filter(applied_at__gt=stock_import.applied_at).exists()
    return not overtaken and stock_import.batches.exists()


def cancel(stock_import: StockImport) -> None:
    _cancel(StockImport.objects.filter(pk=stock_import.pk, stage__in=WAITING), "")


def work(lease: Lease, report: Report = lambda *_progress: None) -> None:
    """Do one stage."""
    stock_import = StockImport.objects.select_related("source").get(pk=lease.pk)
    stage = Stage(stock_import.stage)
    step = {Stage.FETCHING: _fetch, Stage.PLANNING: _plan, Stage.APPLYING: _apply}[stage]
    try:
        with bulk_writing():
            outcome = step(stock_import, lease, lambda done, total: report(str(stage.label), done, total))
    except (Unusable, outbound.OutboundError) as error:
        outcome = {"stage": Stage.MAPPING if stage == Stage.PLANNING else Stage.FAILED, "message": str(error)}
    with lease.held(**outcome):
        if outcome["stage"] in (Stage.DONE, Stage.FAILED):
            stock_import.batches.filter(kind=batches.ROWS).delete()


def _give_up(lease: Lease) -> None:
    message = _("The import kept failing, and the server's log has the cause. No vehicle is half-written.")
    with lease.held(stage=Stage.FAILED, message=message):
        names_changed()


IMPORT_JOB = register(
    Job(
        "stock_import",
        due=lambda: StockImport.objects.filter(stage__in=WORKING),
        work=work,
        give_up=_give_up,
        lease=timedelta(seconds=FETCH_SECONDS + 60),
    )
)


@every(timedelta(hours=12))
def tidy_imports() -> None:
    now = timezone.now()
    unfinished = StockImport.objects.filter(stage__in=(*WAITING, Stage.RECEIVING))
    _cancel(unfinished.filter(created_at__lt=now - ABANDONED_AFTER), _("Nobody finished it within a week."))
    Batch.objects.filter(stock_import__created_at__lt=now - PLAN_KEPT_FOR).delete()


def _new(source: Source, file_name: str, who: str, stage: Stage, **settings: Any) -> StockImport:
    settings = {"replace": source.is_complete, "options": source.options} | settings
    return StockImport.objects.create(source=source, file_name=file_name[:255], who=who, stage=stage, **settings)


def _move(stock_import: StockImport, stages: tuple[Stage, ...], stage: Stage, **values: Any) -> bool:
    rows = StockImport.objects.filter(pk=stock_import.pk, stage__in=stages, planned_at=stock_import.planned_at)
    moved = rows.update(stage=stage, message="", **values)
    stock_import.refresh_from_db()
    return bool(moved)


@transaction.atomic
def _cancel(imports: QuerySet[StockImport], message: str) -> None:
    ids = list(imports.select_for_update().values_list("id", flat=True))
    StockImport.objects.filter(id__in=ids).update(stage=Stage.CANCELLED, message=message)
    Batch.objects.filter(stock_import__in=ids).delete()


def _applying(counts: dict[str, int]) -> dict[str, Any]:
    total = sum(counts.get(kind, 0) for kind in ORDER)
    return {"stage": Stage.APPLYING, "done": 0, "total": total, "applied_at": timezone.now()}


def _fetch(stock_import: StockImport, lease: Lease, _report: batches.Progress) -> dict[str, Any]:
    answer = outbound.send("GET", stock_import.source.address, seconds=FETCH_SECONDS, max_bytes=limits.MAX_BYTES)
    if not answer.ok:
        raise Unusable(_("The feed's server answered with status %d.") % answer.status)
    with lease.held():
        stock_import.batches.all().delete()
    receive(stock_import, answer.body, lease.held)
    stage = Stage.PLANNING if stock_import.automatic or not stock_import.rows else Stage.MAPPING
    return {"stage": stage, **{name: getattr(stock_import, name) for name in ("rows", "header", "private_columns")}}


def _plan(stock_import: StockImport, lease: Lease, report: batches.Progress) -> dict[str, Any]:
    began = timezone.now()
    plan = Plan(stock_import, lease.held)
    plan.make(report)
    outcome = {"counts": +plan.counts, "notes": plan.notes(), "planned_at": began}
    if not stock_import.rows and not plan.hold:
        return outcome | {"stage": Stage.FAILED, "message": _("The file holds no vehicles.")}
    if stock_import.rows and plan.counts[Outcome.REFUSE] == stock_import.rows:
        row, column, value, reason, _vehicle = next(batches.items(stock_import, Outcome.REFUSE))
        message = _("No row could be used. Row %(row)d, %(column)s “%(value)s”: %(reason)s")
        names = {"row": row, "column": column, "value": value, "reason": reason}
        return outcome | {"stage": Stage.MAPPING, "message": message % names}
    if plan.hold:
        return outcome | {"stage": Stage.HELD, "message": plan.hold}
    return outcome | (_applying(plan.counts) if stock_import.automatic else {"stage": Stage.PREVIEW})


def _apply(stock_import: StockImport, lease: Lease, report: batches.Progress) -> dict[str, Any]:
    apply_plan(stock_import, lease, report)
    if stock_import.total:
        refresh_scores()
    now = timezone.now()
    with lease.held():
        remembered = {"options": stock_import.options} if stock_import.rows else {}
        Source.objects.filter(pk=stock_import.source_id).update(imported_at=now, **remembered)
    return {"stage": Stage.DONE, "applied_at": now}
