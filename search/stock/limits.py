"""How large a stock file may be. docs/stock.md states these."""

from django.utils.translation import gettext as _

from search.stock.problems import Unusable

MEGABYTE = 2**20
MAX_BYTES = 300 * MEGABYTE
MAX_UNPACKED = 400 * MEGABYTE
MAX_ROWS = 500_000
MAX_COLUMNS = 500
MAX_CELL = 1_000_000
# A sheet is read whole, blank cells and all.
MAX_SHEET_CELLS = 10_000_000
MAX_XML_DEPTH = 30
MAX_XML_ELEMENTS = 20_000


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Unusable(_("The file is larger than the limit of %d MB. Split it.") % (MAX_BYTES // MEGABYTE))


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED:
        raise Unusable(_("The file unpacks to more than the limit of %d MB.") % (MAX_UNPACKED // MEGABYTE))


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise Unusable(_("The file has more than the limit of %s rows. Split it.") % f"{MAX_ROWS:,}")


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise Unusable(_("The file has more than the limit of %d columns.") % MAX_COLUMNS)


def check_sheet_cells(count: int) -> None:
    if count > MAX_SHEET_CELLS:
        raise Unusable(
            _("The workbook spans more than the limit of %s cells. Clear any stray far-off cell, or save it as CSV.")
            % f"{MAX_SHEET_CELLS:,}"
        )


def check_xml(depth: int, elements: int) -> None:
    if depth > MAX_XML_DEPTH:
        raise Unusable(_("The XML is nested more than the limit of %d deep.") % MAX_XML_DEPTH)
    if elements > MAX_XML_ELEMENTS:
        raise Unusable(
            _("The XML has over %s elements in or between vehicles. Each must be an <item> or a <listing>.")
            % f"{MAX_XML_ELEMENTS:,}"
        )
