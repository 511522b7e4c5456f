"""Bytes to a table of text: CSV with any usual separator, Excel workbooks and XML feeds, zipped or not."""

import csv
import gzip
import io
import math
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import charset_normalizer
from django.utils.translation import gettext as _

from search.spreadsheet import unescaped
from search.stock import limits, workbooks
from search.stock.headings import is_unit, recognised
from search.stock.problems import Unusable
from search.stock.vocabulary import words
from search.stock.xml_feeds import xml_rows

# The first that fits wins. Left to its own ranking, the library reads a short file's "₹" as Windows-1252.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SEPARATORS = ",\t;|"
HEADER_WITHIN = 40
CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufeff\u200b]")
OLD_EXCEL = b"\xd0\xcf\x11\xe0"

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Table:
    # An XML feed's header grows as its rows are read, so its rows can be shorter than it.
    header: list[str]
    # Numbered as a spreadsheet would, or by their place in an XML feed.
    rows: Iterator[Row]
    # Whether the cells were told apart by a separator, so that a row of the wrong width is damaged.
    separated: bool = False


def read_table(content: bytes) -> Table:
    limits.check_size(len(content))
    try:
        content = _unpacked(content)
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Unusable(_("The file is a damaged or locked archive. Save it again.")) from error
    if content.startswith((b"PK\x03\x04", OLD_EXCEL)):
        sheets = [(list(islice(rows, HEADER_WITHIN)), rows) for rows in workbooks.sheets(content)]
        top, rest = max(sheets, key=lambda sheet: _header_in(sheet[0])[0], default=([], iter(())))
        return _table(chain(top, rest))
    fitting = charset_normalizer.from_bytes(
        content, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    match = min(fitting, key=lambda found: ENCODINGS.index(found.encoding), default=None)
    if match is None:
        raise Unusable(_("The file is not CSV, Excel or XML, or its encoding is unusual. Save it as CSV in UTF-8."))
    text = io.TextIOWrapper(io.BytesIO(content), match.encoding.replace("utf_8", "utf_8_sig"), newline="")
    opening = text.read(200_000).lstrip("\ufeff \t\r\n")
    if opening.startswith("<"):
        header: list[str] = []
        return Table(header, enumerate(map(_cleaned, xml_rows(content, header)), 1))
    if opening.startswith(("{", "[{", "[\n", "%PDF")):
        raise Unusable(_("The file is not CSV, Excel or XML."))
    return _separated(text, opening)


def _unpacked(content: bytes) -> bytes:
    if content.startswith(b"\x1f\x8b"):
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.MAX_BYTES + 1)
        limits.check_size(len(content))
    elif content.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
        if "[Content_Types].xml" not in archive.namelist():
            files = [member for member in archive.infolist() if member.file_size and "__MACOSX" not in member.filename]
            if len(files) != 1:
                raise Unusable(_("A zip file must hold one stock file. Save a spreadsheet as .xlsx or CSV."))
            limits.check_size(files[0].file_size)
            return archive.open(files[0]).read(files[0].file_size)
    return content


def _separated(text: io.TextIOWrapper, opening: str) -> Table:
    csv.field_size_limit(limits.MAX_CELL)
    lines = opening.splitlines()[:HEADER_WITHIN]
    separator = max(
        SEPARATORS, key=lambda mark: _header_in([next(csv.reader([line], delimiter=mark)) for line in lines])
    )
    dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": True}
    if not _quotes_pair_up(text, dialect):
        dialect["quoting"] = csv.QUOTE_NONE
    text.seek(0)
    table = _table(csv.reader(text, **dialect))
    return Table(table.header, table.rows, separated=True)


def _quotes_pair_up(text: io.TextIOWrapper, dialect: dict[str, Any]) -> bool:
    """A quote that never closes would swallow the rows after it. Tab-separated feeds often use quotes as inches."""
    text.seek(0)
    reader = csv.reader((re.sub(r'" +(?=[,;|\t\r\n])', '"', line) for line in text), strict=True, **dialect)
    rows = 0
    while True:
        line = reader.line_num + 1
        try:
            rows += any(next(reader))
        except StopIteration:
            return True
        except csv.Error as error:
            if "field limit" in str(error):
                raise Unusable(
                    _("Line %d has a cell that is too long, or a quote that never closes.") % line
                ) from error
            if dialect["delimiter"] == "\t":
                return False
            if reader.line_num > line or "end of data" in str(error):
                raise Unusable(_("Line %d opens a quote that never closes. Mend or remove it.") % line) from error
        if rows > limits.MAX_ROWS:
            limits.check_rows(rows - HEADER_WITHIN)


def _header_in(rows: list[list[str]]) -> tuple[tuple[int, int], int]:
    """How much the likeliest row looks like a header, and where it is."""
    scores = [
        (sum(map(recognised, set(row[: limits.MAX_COLUMNS]))), sum(map(bool, row[: limits.MAX_COLUMNS])))
        for row in rows
    ]
    best = max(scores, default=(0, 0))
    if best[0] >= 2:
        return best, [score[0] for score in scores].index(best[0])
    widest = max((score[1] for score in scores), default=0)
    return (0, widest), next((at for at, score in enumerate(scores) if score[1] >= 0.8 * widest), 0)


def _table(records: Iterable[list[str]]) -> Table:
    numbered = ((number, _cleaned(cells)) for number, cells in enumerate(records, 1))
    rows = (row for row in numbered if any(row[1]))
    top = list(islice(rows, HEADER_WITHIN))
    if not top:
        return Table([], iter(()))
    at = _header_in([cells for _number, cells in top])[1]
    headings, below = top[at][1], top[at + 1 :]
    limits.check_columns(len(headings))
    body = (row for row in chain(below, rows) if row[1] != headings)
    if below and all(is_unit(cell) for cell in below[0][1] if words(cell)):
        units = next(body)[1] + [""] * len(headings)
        return Table(
            _unique(f"{name} ({unit})" if words(unit) else name for name, unit in zip(headings, units, strict=False)),
            body,
        )
    return Table(_unique(headings), body)


def _cleaned(cells: list[str]) -> list[str]:
    joined = "".join(cells)
    if CONTROLS.search(joined) or not unicodedata.is_normalized("NFC", joined):
        cells = [unicodedata.normalize("NFC", CONTROLS.sub("", cell)) for cell in cells]
    return [(unescaped(cell) if "'" in joined else cell).strip() for cell in cells]


def _unique(headings: Iterable[str]) -> list[str]:
    header: list[str] = []
    for position, heading in enumerate(headings, 1):
        name = " ".join(heading.split())[:200] or f"({position})"
        header.append(f"{name} ({position})" if name in header else name)
    return header
