"""The only sentences of a model's that can reach a shopper. Any that might state a fact of its own are dropped."""

import json
import re
import unicodedata
from collections.abc import Iterable

from text_to_num import alpha2digit

from assistant.llm.tools import LONGEST_ADVICE
from search.catalogue import catalogue
from search.constraints import Frozen
from search.names import StockNames
from search.text import padded_words

FIGURE = re.compile(r"\d+(?:[.,]\d+)*(?:\s?(?:k|m|grand|lakhs?|crores?|%|percent)(?![a-z]))?", re.IGNORECASE)
LINK = re.compile(r"://|www\b|@|\w\.[^\W\d_]{2}|\bdot \w|[<>\[\]]", re.IGNORECASE)
PROMISE = re.compile(r"\b(we|us|our|free|guarantee\w*|promis\w+|discount\w*|refund\w*)\b", re.IGNORECASE)
# As a name these need their capital, since they are everyday words too.
EVERYDAY = {"seat", "smart", "mini", "ram", "man", "force", "international", "lucid", "alpine", "dodge"}
SHORT_NAME = 7


def objection_to(text: str, results: Iterable[Frozen], names: StockNames) -> str:
    """Why the advice must be dropped, given what the turn's tools returned. Empty if it may be shown."""
    text = "".join(one for one in unicodedata.normalize("NFKC", text) if unicodedata.category(one) != "Cf")
    facts = json.dumps([result.as_json() for result in results], ensure_ascii=False)
    if len(text) > LONGEST_ADVICE:
        return "It is too long."
    # A browser skips a NUL, which would join up a word that the checks below saw in halves. PostgreSQL can't store one.
    if any(unicodedata.category(one) == "Cc" and not one.isspace() for one in text):
        return "It holds a control character."
    if LINK.search(text):
        return "It holds a link."
    if PROMISE.search(text):
        return "It speaks for the business."
    # "One" and "first" alone are seldom figures, and the default threshold leaves them as words.
    figures = {figure.replace(",", "") for figure in FIGURE.findall(alpha2digit(text, "en"))}
    if not figures <= set(re.findall(r"\b\d+\b", facts)):
        return "It holds a figure that no result does."
    given = _words(facts)
    if any(_words(name) not in given for name in _vehicles_named(text, names)):
        return "It names a vehicle that no result does."
    return ""


def _words(text: str) -> str:
    return padded_words(re.sub(r"[^\w-]+", " ", text))


def _vehicles_named(text: str, names: StockNames) -> set[str]:
    known, words = catalogue(names.market), _words(text)
    makes = {name for make in known.makes for name in (make.name, *make.nicknames)}
    makes |= {model.make for model in names.models}
    models = {model.name for model in known.models} | {model.model for model in names.models}
    # Many short names of models are everyday words: Fit, Focus, City.
    loose = {name for name in makes if name.lower() not in EVERYDAY} | {one for one in models if len(one) >= SHORT_NAME}
    named = {name for name in loose if (spelled := _words(name)) in words or f"{spelled[:-1]}s " in words}
    return named | {
        name
        for name in (makes | models) - loose
        if name in text and not name.islower() and re.search(rf"\b{re.escape(name)}s?\b", text)
    }
