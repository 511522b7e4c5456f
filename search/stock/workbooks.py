"""The sheets of an Excel workbook, as rows of text."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import reduce

from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from search.stock import limits
from search.stock.problems import Unusable

FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^>/]*>""")
CHUNK = 4 * limits.MEGABYTE


def sheets(content: bytes) -> list[Iterator[list[str]]]:
    try:
        if zipfile.is_zipfile(io.BytesIO(content)):
            _check_extent(zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        return [
            _rows(book.get_sheet_by_index(index, load_merged_cells=False))
            for index, sheet in enumerate(book.sheets_metadata)
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise Unusable(_("The workbook is damaged or has a password. Save it again as .xlsx or CSV.")) from error


def _check_extent(archive: zipfile.ZipFile) -> None:
    """The reader allocates the whole rectangle up to the furthest cell, so one stray cell could take all memory."""
    cells = 0
    for member in archive.infolist():
        rows = columns = 0
        with archive.open(member) as file:
            tail = b""
            while chunk := file.read(CHUNK):
                if found := FILLED_CELL.findall(tail + chunk):
                    letters, numbers = map(set, zip(*found, strict=True))
                    columns = max(
                        columns, *(reduce(lambda total, code: total * 26 + code - 64, name, 0) for name in letters)
                    )
                    rows = max(rows, *map(int, numbers))
                    limits.check_sheet_cells(cells + rows * columns)
                    limits.check_rows(rows - 1)
                tail = chunk[-200:]
        cells += rows * columns


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    if sheet.start is not None:
        for row in sheet.iter_rows():
            yield list(map(_text, row))


def _text(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    text = f"{value:.15g}"
    # A fourth decimal keeps 1.125 from being read as 1,125.
    return f"{text}0" if text[-4:-3] == "." else text
