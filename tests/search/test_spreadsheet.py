import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.spreadsheet import csv_download, csv_lines, unescaped


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "  =1", "＝1"])
def test_a_formula_becomes_text(text):
    assert next(csv.reader(csv_lines([[text]]))) == [f"'{text}"]


def test_numbers_stay_numbers_and_none_is_empty():
    assert list(csv_lines([[-95.3, -1, None, "a,b"]])) == ['-95.3,-1,,"a,b"\r\n']


@given(st.text("'=+-@ \t\na,\""))
def test_escaping_can_be_undone(text):
    [[cell, _]] = csv.reader(csv_lines([[text, ""]]))
    assert unescaped(cell) == text


def test_a_download_opens_as_utf8_in_excel():
    response = csv_download("stock.csv", [["Citroën"]])
    assert response.getvalue() == "Citroën\r\n".encode("utf-8-sig")
    assert response["Content-Disposition"] == 'attachment; filename="stock.csv"'
