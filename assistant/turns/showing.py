from assistant.models import Step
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
    Step.objects.bulk_create(gaps, ignore_conflicts=True)
    return drawn
