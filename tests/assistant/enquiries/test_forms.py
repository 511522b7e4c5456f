import pytest

from assistant.enquiries.forms import EnquiryForm
from tests.assistant.enquiries.making import ANSWERS


@pytest.mark.parametrize(
    "answers",
    [
        {"email": ""},
        {"phone": ""},
        {"phone": "+44 (0)20 7946 0000"},
        {"phone": "512.555.0100 ext. 12"},
        {"phone": "\u202a+1 512\u2011555\u20110100\u202c"},
        {"phone": "५१२५५५०१००"},
        {"email": "o'neil+cars@bücher.example"},
        {"name": "李"},
        {"message": "a\r\n" * 1000},
        {"kind": "question", "preferred_day": "2001-01-01"},
    ],
)
def test_accepts(answers):
    assert EnquiryForm(ANSWERS | answers).errors == {}


@pytest.mark.parametrize(
    ("answers", "field"),
    [
        ({"name": " \x07 "}, "name"),
        ({"name": "a" * 101}, "name"),
        ({"phone": "", "email": ""}, "email"),
        ({"phone": "call me"}, "phone"),
        ({"phone": "12"}, "phone"),
        ({"phone": "", "email": "nobody"}, "email"),
        ({"email": "a@example.org\nBcc: b@example.org"}, "email"),
        ({"email": "a@example.org, b@example.org"}, "email"),
        ({"email": '"a,b"@example.org'}, "email"),
        ({"email": "=?utf-8?q?b=40example.org=2C?=@example.org"}, "email"),
        ({"email": "\u0131@example.org"}, "email"),
        ({"email": f"a@{'ü' * 60}.example"}, "email"),
        ({"message": "a" * 2001}, "message"),
        ({"kind": "purchase"}, "kind"),
        ({"kind": "test_drive", "preferred_day": "2001-01-01"}, "preferred_day"),
        ({"kind": "test_drive", "preferred_day": "9999-01-01"}, "preferred_day"),
        ({"topic": "cheap watches"}, "__all__"),
    ],
)
def test_refuses(answers, field):
    assert list(EnquiryForm(ANSWERS | answers).errors) == [field]


def test_a_time_that_the_form_hides_is_not_kept():
    form = EnquiryForm(ANSWERS | {"kind": "question", "preferred_time": "morning"})
    assert form.is_valid()
    assert form.cleaned_data["preferred_time"] == ""
