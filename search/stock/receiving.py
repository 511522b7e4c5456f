"""Keep a file's rows for an import, without its private columns, and set up their reading."""

from itertools import islice

from search.installation import current_market
from search.models import Nameplate, StockImport, Tag
from search.stock import batches, limits
from search.stock.cells import Reading
from search.stock.checks import check_file
from search.stock.cleaning import Cleaner
from search.stock.editing import lot
from search.stock.files import read_table
from search.stock.headings import is_private
from search.stock.mapping import Sample, chosen_columns, is_export
from search.stock.options import Options
from search.stock.vocabulary import Phrases


def receive(stock_import: StockImport, content: bytes, writing: batches.Writing) -> None:
    """Store rows as [number, cells, whether damaged], and set the header and row count without saving them."""
    table = read_table(content)
    count = full = 0
    rows = list(islice(table.rows, batches.SIZE))
    while rows:
        following = list(islice(table.rows, batches.SIZE))
        count += len(rows)
        limits.check_rows(count)
        width = len(table.header)
        kept = [at for at, heading in enumerate(table.header) if not is_private(heading)]
        first_private = next((at for at in range(width) if at not in kept), width + 2)
        full += sum(len(cells) >= width for _number, cells in rows)
        stored = []
        for number, cells in rows:
            # Where most rows are whole, a short one lost a separator or was cut off, and its cells may have shifted.
            damaged = table.separated and (any(cells[width:]) or (len(cells) < width and full >= count / 2))
            # A shift could carry a private figure into another column, so only the cells well before one are kept.
            safe = range(first_private - 2) if damaged else kept
            stored.append([number, [cells[at] for at in safe if at < len(cells)], damaged])
        with writing():
            batches.store(stock_import, batches.ROWS, stored)
        rows = following
    stock_import.rows = count
    stock_import.header = [heading for heading in table.header if not is_private(heading)]
    stock_import.private_columns = [heading for heading in table.header if is_private(heading)]


def sample_of(stock_import: StockImport) -> Sample:
    """Rows from all through the file, since it may be sorted by price or by kind."""
    ids = batches.ids_of(stock_import.batches.filter(kind=batches.ROWS))
    spread = sorted({*ids[:1], *ids[len(ids) // 2 :][:1], *ids[-1:]})
    rows = [padded(stock_import, cells) for pk in spread for _number, cells, damaged in batches.load(pk) if not damaged]
    return Sample(stock_import.header, rows)


def padded(stock_import: StockImport, cells: list[str]) -> list[str]:
    return cells + [""] * (len(stock_import.header) - len(cells))


def reading_of(stock_import: StockImport, options: Options) -> Reading:
    tags = Phrases({tag.slug: (tag.slug, *tag.phrase_list()) for tag in Tag.objects.all()})
    return Reading(current_market(), options, tags, is_export(stock_import.header))


def cleaner_for(stock_import: StockImport, options: Options) -> Cleaner:
    """Raises Unusable where the file is ambiguous and the options don't settle it."""
    sample, reading = sample_of(stock_import), reading_of(stock_import, options)
    usual = {(make, model): values for make, model, values in Nameplate.objects.values_list("make", "model", "usual")}
    cleaner = Cleaner(sample.header, chosen_columns(sample, reading), reading, usual, lot())
    check_file(cleaner, sample, stock_import.private_columns)
    return cleaner
