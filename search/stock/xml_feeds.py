"""Google's and Meta's XML feeds, and others of that shape, as rows."""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse
from django.utils.translation import gettext as _

from search.stock import limits
from search.stock.problems import Unusable
from search.stock.vocabulary import listed

RECORDS = listed("records")


def xml_rows(content: bytes, header: list[str]) -> Iterator[list[str]]:
    """Each vehicle's cells. `header` gains each new path, such as "mileage.value", as it turns up."""
    known: set[str] = set()
    for record in _records(content):
        cells: dict[str, list[str]] = {}
        for path, value in _leaves(record, ""):
            cells.setdefault(path[:200], []).append(value)
        header += [path for path in cells if path not in known]
        known.update(cells)
        limits.check_columns(len(header))
        yield ["|".join(cells.get(path, ())) for path in header]


def _records(content: bytes) -> Iterator[Element]:
    path: list[Element] = []
    record, held = None, 0
    try:
        source = io.BytesIO(content.removeprefix(b"\xef\xbb\xbf").lstrip())
        for event, element in iterparse(source, ("start", "end")):
            if event == "start":
                if not path and _local(element.tag) == "html":
                    raise Unusable(_("This is a web page, not a stock file."))
                if record is None and path and _local(element.tag) in RECORDS:
                    record, held = element, 0
                path.append(element)
                held += 1
                limits.check_xml(len(path), held)
                continue
            path.pop()
            if record is not None and element is record:
                yield element
                record, held = None, 0
            if record is None and path:
                path[-1].remove(element)
    except DefusedXmlException as error:
        raise Unusable(_("The XML declares entities, which a stock feed may not.")) from error
    except (ParseError, LookupError, ValueError) as error:
        raise Unusable(_("The XML is damaged or cut short: %s.") % error) from error


def _leaves(element: Element, path: str) -> Iterator[tuple[str, str]]:
    if path and not len(element):
        yield path, (element.text or "").strip()
    for key, value in element.attrib.items():
        if key != "name":
            yield f"{path}.{_local(key)}".lstrip("."), value
    for child in element:
        # Meta writes <component name="city">.
        yield from _leaves(child, f"{path}.{child.get('name') or child.tag.rpartition('}')[2]}".lstrip("."))


def _local(tag: str) -> str:
    return tag.rpartition("}")[2].lower()
