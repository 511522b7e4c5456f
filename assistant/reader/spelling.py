"""Stage 2: mend misspellings. A real word or name is never changed."""

import re
from dataclasses import replace

from rapidfuzz import process
from rapidfuzz.distance import OSA

from assistant.reader.tokens import Token, text_at
from assistant.reader.vocabulary import Vocabulary, english
from search.places import place_names, region_names

SHORTEST_MENDED = 4
# From this length on, a word may be two slips away from what was meant.
LONG_WORD = 7
LETTERS_PER_SLIP = 3
LONGEST_MENDED = 24
SHORT_MESSAGE = 6
_SOUNDS_ALIKE = (("cks", "x"), ("ks", "x"), ("ph", "f"), ("ee", "i"), ("oo", "u"), ("kw", "qu"), ("k", "c"))


def mend(tokens: list[Token], words: Vocabulary) -> list[Token]:
    mended = []
    for index, token in enumerate(tokens):
        if _is_suspect(token, words) and not _is_part_of_name(tokens, index, words):
            previous = text_at(tokens, index - 1)
            named = token.capital or len(tokens) <= SHORT_MESSAGE
            named |= words.is_a("before_name", previous) or previous in words.names
            mended += [
                replace(token, text=word, written=word)
                for word in _meant(token.text, words, named=named, capital=token.capital and index > 0)
            ]
        else:
            mended.append(token)
    return mended


def _is_part_of_name(tokens: list[Token], index: int, words: Vocabulary) -> bool:
    near = [token.written for token in tokens[max(index - 2, 0) : index] if token.written]
    following = [token.written for token in tokens[index : index + 5] if token.written]
    return any(
        _is_name("".join(near[start:] + following[:count]), words)
        for start in range(len(near) + 1)
        for count in (1, 2, 3)
    )


def _is_name(word: str, words: Vocabulary) -> bool:
    market = words.language.market
    return any(word in names for names in (words.names, words.cities, words.trims, place_names(market)))


def _is_suspect(token: Token, words: Vocabulary) -> bool:
    word = token.text
    if token.kind != "word" or not (SHORTEST_MENDED <= len(word) <= LONGEST_MENDED or word + word[-1] in words.names):
        return False
    if words.is_a("abroad", word):
        return False
    if words.language.is_ordinary(word) or word in words.staff_words or word in region_names(words.language.market):
        return False
    return not (_is_name(word, words) or word.removesuffix("s") in words.names)


def _meant(word: str, words: Vocabulary, *, named: bool, capital: bool) -> list[str]:
    meant = _respelled(word, words) or _nearest(word, words, named=named)
    if meant:
        return list(words.language.spellings.get(meant, (meant,)))
    for cut in range(2, len(word) - 2) if not capital else ():
        halves = [word[:cut], word[cut:]]
        if all(half in words.language.words or half in words.names for half in halves):
            return halves
    return [word]


def _respelled(word: str, words: Vocabulary) -> str:
    """A word that was written as it sounds, drawn out, or left without its vowels."""
    if word.endswith("in") and f"{word}g" in english() and not word.endswith("atin"):
        return f"{word}g"
    for length in (r"\1\1", r"\1"):
        plain = re.sub(r"(.)\1{2,}", length, word)
        if plain != word and (words.language.is_ordinary(plain) or plain in words.names):
            return plain
    sounded = (word.replace(heard, written) for heard, written in _SOUNDS_ALIKE)
    return next((one for one in sounded if one in words.names), "") or words.language.skeletons.get(word, "")


def _nearest(word: str, words: Vocabulary, *, named: bool) -> str:
    """Only a word that stands as a name does is mended to a model or a town that is not in stock."""
    targets = words.spelling_targets.get(word[0], [])
    found = process.extract(word, targets, scorer=OSA.distance, score_cutoff=2, limit=None)
    # A letter left out, doubled or swapped is likelier than a wrong one: "petrl" is no pearl.
    for target, slips, _index in sorted(
        found, key=lambda one: (one[1], not _has_no_wrong_letter(word, one[0]), one[2])
    ):
        rare = target in words.rare_targets
        if words.is_a("never_guessed", target) or (rare and not named):
            continue
        if _has_no_wrong_letter(word, target) and (slips == 1 or (len(word) >= LONG_WORD - 1 and not rare)):
            return target
        # Two wrong letters in seven make another word: "minicab" is no minivan.
        close = slips == 1 or len(word) > LONG_WORD or (len(word) == LONG_WORD and len(set(word) - set(target)) <= 1)
        if close and (not rare or (len(word) >= LETTERS_PER_SLIP * slips + 3 and word[-1] == target[-1])):
            return target
    # A wrong or missing first letter, which only a longer word can outweigh.
    for others in words.spelling_targets.values() if len(word) >= LONG_WORD - 1 else ():
        nearest = process.extractOne(word, others, scorer=OSA.distance, score_cutoff=1)
        if nearest and nearest[0] not in words.rare_targets:
            return nearest[0]
    return ""


def _has_no_wrong_letter(word: str, target: str) -> bool:
    return set(word) <= set(target) and len(set(target) - set(word)) <= 1
