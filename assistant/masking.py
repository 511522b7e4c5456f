"""Hides e-mail addresses and phone numbers in text that goes to a model, a log or a trace."""

import re

_EMAIL = re.compile(
    r"(?<![\w.%+'-])[\w.%+'-]{1,100}(?:@|\s?[(\[]at[)\]]\s?)(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}"
    r"|(?<![\w.+-])[\w.+-]{1,64} at [\w-]{1,63}(?: dot [a-z]{2,10}){1,3}\b",
    re.IGNORECASE,
)
_DIGIT = r"(?:[ .()/-]{0,3}\d)"
_ROUND = r"\d*(?:000|500|99[059])\b"
# Only shapes that phones have: a run of ten digits is as often a range of prices, or a ZIP code and a year.
_PHONE = re.compile(
    rf"""
    (?<![\w$£€₹])(?<!\d[.,])
    (?:
        \(?(?:\+|00)[1-9]{_DIGIT}{{7,13}}                                     # with a country code
      | (?!\d{{5}}(?:[ -]\d{{4}}\b|\ (?=\d{{5}}\b){_ROUND}))\(?0[1-9]{_DIGIT}{{7,10}}   # with a trunk zero
      | (?:1[ .-]?)?(?:\(\d{{3}}\)[ .-]?|\d{{3}}[ .-])\d{{3}}[ .-]?\d{{4}}(?<!0000)    # North America
      | (?:91[ -]?)?(?!{_ROUND})[6-9]\d{{4}}[ -](?!{_ROUND})\d{{5}}           # India
      | [6-9]\d\d\ \d{{3}}\ (?!000)\d{{3}}                                    # Spain, Poland and Portugal
      | \d{{10,13}}(?<!00000)
    )
    (?!\w)
    """,
    re.VERBOSE,
)
_ANNOUNCED_PHONE = re.compile(
    r"\b((?:call|ring|text|phone|tel|mobile|cell|whatsapp|my number)(?: me| number| no)?(?: is| at| on)?[.:]? ?)"
    rf"(?!\d+00\b|\d\d?[./-]\d\d?[./-]\d{{4}}\b|\d{{4}}-\d\d-\d\d\b)\(?\d{_DIGIT}{{6,13}}(?!\w)",
    re.IGNORECASE,
)


def mask_contacts(text: str) -> str:
    """The text with "[email]" and "[phone]" in their places. Prices, ranges, years and ZIP codes stay."""
    text = _PHONE.sub("[phone]", _EMAIL.sub("[email]", text))
    return _ANNOUNCED_PHONE.sub(r"\1[phone]", text)
