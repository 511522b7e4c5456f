import gzip
import io
import zipfile

import openpyxl
import pytest
from django.core.management import CommandError

from search.models import Batch, Source, StockImport
from search.stock import limits
from tests.search.stock.importing import civics, stock

ROWS = [
    ["Make", "Model", "Price", "Description"],
    ["Citroën", "C4", "9500", "Très propre – één"],
    ["Kia", "Rio", "7000", ""],
]
READ = [("Citroën", "C4", 9500, "Très propre – één"), ("Kia", "Rio", 7000, "")]


def text(separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in ROWS)


def workbook(rows, far=None):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Stock")
    for row in rows:
        sheet.append(row)
    if far:
        sheet[far] = "x"
    book.save(content)
    return content.getvalue()


def zipped(content):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("stock.csv", content)
    return archive.getvalue()


FORMS = {
    "semicolons in Windows-1252": text(";", "\r\n").encode("cp1252"),
    "tabs in UTF-16": text("\t").encode("utf-16"),
    "pipes with a byte order mark": text("|").encode("utf-8-sig"),
    "old Mac line ends": text(end="\r"),
    "a title and empty rows": "sep=;\nStock list, March\n\n" + text(";", "\n;;;\n"),
    "spaces and capitals": text(" , ").replace("Make", " MAKE").replace("Kia", "KIA"),
    "gzip": gzip.compress(text().encode()),
    "zip": zipped(text()),
    "a later sheet": workbook([["Stock list"], [], *ROWS]),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_form_of_a_file_makes_no_difference(load, form):
    load(FORMS[form])
    assert stock("make", "model", "price", "description") == READ


def test_a_few_rupee_signs_are_not_taken_for_another_encoding(load, use_market):
    use_market("in")
    load("name\tresale_price\n2017 Maruti Baleno\t₹ 5.45 Lakh\n")
    assert stock("price") == [545_000]


def test_a_workbook_number_with_three_decimals_is_no_thousand(load, use_market):
    use_market("in")
    load(workbook([["Name", "Price", "Payload (t)"], ["Tata Ace", 4.125, 1.125]]), "--price-unit", "lakh")
    assert stock("price", "payload") == [(412_500, 1125)]


def test_a_row_of_units_belongs_to_the_header(load):
    load("Make,Model,Odometer,Price\n-,,km,USD\nKia,Rio,100000,7000\n")
    assert stock("mileage") == [62_137]


def test_quotes_in_a_tab_separated_feed_can_be_inches(load):
    load('Make\tModel\tDescription\tPrice\nKia\tRio\t"Best" 17" wheels\t7000\nKia\tSoul\t"Open\t8000\n')
    assert stock("description", "price") == [('"Best" 17" wheels', 7000), ('"Open', 8000)]


def test_shifted_and_cut_rows_are_refused(load):
    out = load(civics(1, 2) + "A3,Honda,Civic,2019,15,000,30000\nA4,Honda,Civic,2019,150")
    assert stock("stock_id") == ["A1", "A2"]
    assert out.count("more or fewer cells") == 2


def test_google_feed(load):
    load("""<?xml version="1.0"?><rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Lot</title><item>
        <g:id>7</g:id><title>New 2024 Isuzu NPR Crew</title><g:brand>Isuzu</g:brand><g:model>NPR</g:model>
        <g:price>61500.00 USD</g:price><g:mileage>161 km</g:mileage><g:engine>diesel</g:engine>
        <g:product_type>Trucks &gt; Reefer/Refrigerated Truck</g:product_type>
        <g:vehicle_dealer_address>1 Main Street, Waco, TX 76701</g:vehicle_dealer_address>
        <g:additional_image_link>https://p.test/b.jpg</g:additional_image_link><g:image_link>https://p.test/w_1,h_2/a.jpg</g:image_link>
        <g:additional_image_link>https://p.test/c.jpg</g:additional_image_link></item></channel></rss>""")
    assert stock("stock_id", "year", "trim", "price", "mileage", "fuel", "body", "tags__slug", "city", "region") == [
        ("7", 2024, "Crew", 61_500, 100, "diesel", "truck", "reefer", "Waco", "TX")
    ]
    assert stock("photos") == [["https://p.test/w_1,h_2/a.jpg", "https://p.test/b.jpg", "https://p.test/c.jpg"]]


META_XML = """<listings><title>Lot</title><listing><vehicle_id>7</vehicle_id><url>https://p.test/7</url><make>Kia</make>
    <model>Rio</model><price>9000 USD</price><sale_price>8500 USD</sale_price><condition>GOOD</condition>
    <state_of_vehicle>CPO</state_of_vehicle><mileage><value>16093</value><unit>KM</unit></mileage>
    <address format="simple"><component name="city">Waco</component><component name="region">Texas</component></address>
    <image><url>https://p.test/a.jpg</url><tag>Front</tag></image></listing></listings>"""
META_CSV = """vehicle_id,make,model,price,sale_price,condition,state_of_vehicle,mileage,address,image
7,Kia,Rio,9000 USD,8500 USD,GOOD,CPO,\
"{""value"": 16093, ""unit"": ""KM""}","{addr1: '1 Main', city: 'Waco', region: 'TX'}",\
"[{""url"": ""https://p.test/a.jpg""}]"
"""


@pytest.mark.parametrize("feed", [META_XML, META_CSV], ids=["xml", "csv"])
def test_meta_feed(load, feed):
    load(feed)
    assert stock("stock_id", "price", "condition", "mileage", "city", "region", "photos") == [
        ("7", 8500, "certified", 10_000, "Waco", "TX", ["https://p.test/a.jpg"])
    ]


UNUSABLE = {
    "holds no vehicles": b"",
    "Line 2 opens a quote": 'Make,Model,Price\nKia,"Rio,7000\nKia,Soul,8000\n',
    "declares entities": '<!DOCTYPE a [<!ENTITY b "c">]><listings><listing><make>&b;</make></listing></listings>',
    "cut short": META_XML[:-20],
    "nested more than": "<a>" * 100,
    "web page": "<!DOCTYPE html><html><body>Sign in</body></html>",
    "not CSV, Excel or XML": '[{"make": "Kia"}]',
    "damaged or locked": zipped(text())[:60],
    "500 columns": "make,price," * 300,
    "spans more than": workbook(ROWS, far="XFD400000"),
}


@pytest.mark.parametrize("cause", UNUSABLE)
def test_an_unusable_file_is_refused_with_its_cause_and_leaves_nothing(load, cause):
    with pytest.raises(CommandError, match=cause):
        load(UNUSABLE[cause])
    assert not any(model.objects.exists() for model in (Source, StockImport, Batch))


@pytest.mark.parametrize(
    ("limit", "content", "cause"),
    [
        ("MAX_BYTES", civics(*range(50)), "larger than"),
        ("MAX_BYTES", gzip.compress(civics(*range(50)).encode()), "larger than"),
        ("MAX_UNPACKED", zipped(civics(*range(50))), "unpacks to more"),
        ("MAX_ROWS", civics(*range(501)), "500 rows"),
        ("MAX_ROWS", "<a>" + "<item><make>Kia</make></item>" * 501 + "</a>", "500 rows"),
    ],
    ids=["size", "gzip", "zip", "rows", "xml rows"],
)
def test_limits(load, monkeypatch, limit, content, cause):
    monkeypatch.setattr(limits, limit, 500)
    with pytest.raises(CommandError, match=cause):
        load(content)
    assert not Batch.objects.exists()
