"""Stage 1: text to words, numbers and marks, each with its place in the message."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from assistant.masking import mask_contacts
from search.text import fold

_TOKEN = re.compile(
    r"(?P<number>[0-9]{1,3}(?:,[0-9]{2,3})*,[0-9]{3}(?![0-9])(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+)"
    r"|(?P<word>[^\W\d_]+(?:['’`][^\W\d_]+)?)"
    r"|(?P<mark>\.{2,}|//+|[<>]=|[-–—.,;:!?\n/()&+<>≤≥~≈$£€₹%#'’\"=@|•…])"
)
_SAME_MARK = {
    "–": "-",
    "—": "-",
    "’": "'",
    "≤": "<=",
    "≥": ">=",
    "≈": "~",
    "•": "\n",
    "|": ",",
    "…": ",",
    "..": ",",
    "//": "\n",
}
# The point after one of these ends no sentence.
_ABBREVIATED = ("approximately", "versus", "incl", "excl", "eg", "ie", "est")
_CONTRACTED = {"s": "is", "m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would"}


@dataclass(frozen=True, slots=True)
class Token:
    # Folded, with contractions and slang spelled out.
    text: str
    start: int
    end: int
    kind: str = "word"
    # No space parts it from the token before.
    glued: bool = False
    capital: bool = False
    # Folded and no more, for names: the R of "Wagon R" is not "are".
    written: str = ""


def blank_contacts(text: str) -> str:
    """Spaces in place of e-mail addresses and phone numbers, so that every span keeps its place."""
    blanked, *rest = re.split(r"\[(?:email|phone)\]", mask_contacts(text))
    for count, kept in enumerate(rest, 1):
        start = len(text) - len(kept) if count == len(rest) else text.find(kept, len(blanked))
        blanked = blanked.ljust(start) + kept
    return blanked


def tokenise(text: str, spellings: Mapping[str, tuple[str, ...]]) -> list[Token]:
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        written, (start, end) = match[0], match.span()
        glued = bool(tokens) and tokens[-1].end == start
        if match.lastgroup == "word":
            # The "nd" of "2nd" is no "and".
            ordinal = written.casefold() == "nd" and text_at(tokens, len(tokens) - 1) == "2"
            first, *rest = _spelled_out(written, {} if ordinal else spellings)
            if first:
                stem, _, ending = re.sub("[’`]", "'", written).partition("'") if rest else (written, "", "")
                tokens.append(Token(first, start, end, "word", glued, written[0].isupper(), fold(stem)))
                tokens += [Token(word, start, end, "word", glued=True, written=fold(ending)) for word in rest]
        elif match.lastgroup == "number":
            digits = written.replace(",", "")
            tokens.append(Token(digits, start, end, "number", glued, written=digits))
        elif not (written == "." and glued and tokens[-1].text in _ABBREVIATED):
            mark = _SAME_MARK.get(written[:2], written)
            tokens.append(Token(mark, start, end, "mark", glued))
    return tokens


def _spelled_out(written: str, spellings: Mapping[str, tuple[str, ...]]) -> tuple[str, ...]:
    stem, *ending = re.split("['’`]", written.casefold())
    if ending and ending[0] in _CONTRACTED and stem != "let" and fold(written) not in spellings:
        return (*spellings.get(fold(stem), (fold(stem),)), _CONTRACTED[ending[0]])
    return spellings.get(fold(written), (fold(written),))


def is_hyphen(tokens: list[Token], index: int) -> bool:
    """Whether this is the hyphen inside a word such as "plug-in", and not a dash."""
    return tokens[index].text == "-" and tokens[index].glued and index + 1 < len(tokens) and tokens[index + 1].glued


def text_at(tokens: list[Token], index: int) -> str:
    return tokens[index].text if 0 <= index < len(tokens) else ""
