import unicodedata
from functools import lru_cache


@lru_cache(maxsize=50_000)
def fold(name: str) -> str:
    """A name without case, accents, spaces or punctuation: "CR-V" and "crv" fold alike."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", name).casefold() if letter.isalnum())


def padded_words(text: str) -> str:
    """The folded words of a text with a space on each side, so that `in` matches whole words."""
    return f" {' '.join(word for word in map(fold, text.split()) if word)} "
