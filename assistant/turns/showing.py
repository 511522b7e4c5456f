from django.db import transaction

from assistant.models import Step
from assistant.models.review import note_dropped_vehicle
from assistant.tools.drawing import Drawn, draw
from assistant.tools.state import Listing
from search.names import StockNames


def show(listing: Listing | None, names: StockNames) -> list[Drawn]:
    """Draw a list for the shopper, noting each new gap in the trace of the run that made it."""
    drawn = draw(listing, names)
    gaps = [
        Step(
            run_id=listing.run_id,
            key=f"recheck:{one.listed.id}:{one.gone}",
            kind=Step.Kind.RECHECK,
            name=one.listed.stock_id,
            category="refused",
            data={"position": one.position, "stock_id": one.listed.stock_id, "reason": one.gone},
        )
        for one in drawn
        if listing and one.gone
    ]
    if listing and gaps:
        _record(gaps, listing.run_id)
    return drawn


def _record(gaps: list[Step], run_id: int) -> None:
    # A list is drawn again and again, and only a gap that is new is worth the write lock.
    if Step.objects.filter(run=run_id, key__in=[gap.key for gap in gaps]).count() < len(gaps):
        with transaction.atomic():
            note_dropped_vehicle(run_id)
            Step.objects.bulk_create(gaps, ignore_conflicts=True)
