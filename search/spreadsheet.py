"""CSV in which text stays text: a spreadsheet runs no cell as a formula."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

# Apostrophes already in front count too, so that `unescaped` gives back exactly what was written.
FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
BYTE_ORDER_MARK = "\ufeff"

Rows = Iterable[Iterable[object]]


class _Echo:
    def write(self, line: str) -> str:
        return line


def csv_lines(rows: Rows) -> Iterator[str]:
    """One line of CSV for each row. None is an empty cell, and numbers, even negative ones, stay numbers."""
    writer = csv.writer(_Echo())
    for row in rows:
        yield writer.writerow(map(_escaped, row))


def csv_download(name: str, rows: Rows) -> StreamingHttpResponse:
    """The rows as a file to save. Excel needs the byte order mark to read it as UTF-8."""
    response = StreamingHttpResponse(chain([BYTE_ORDER_MARK], csv_lines(rows)), content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


def unescaped(cell: str) -> str:
    """The text that `csv_lines` was given for this cell."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def _escaped(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    text = str(value)
    return f"'{text}" if FORMULA.match(text) else text
