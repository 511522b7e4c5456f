"""Makes, models and trims, and when an ordinary word such as "focus" is one."""

from collections.abc import Iterator

from rapidfuzz.distance import OSA

from assistant.reader.amounts import amount_at
from assistant.reader.mention import EDGE
from assistant.reader.name_spotting import Found, Spotter
from assistant.reader.spelling import LONG_WORD
from assistant.reader.tokens import text_at
from assistant.reader.vocabulary import Meaning, Named, english
from search.text import fold


class VehicleNamer(Spotter):
    def _candidates(self, start: int) -> Iterator[tuple[list[Named], str, int]]:
        for key, end in self._keys(start):
            for form in dict.fromkeys(
                (key, key.removesuffix("s"), key[:-2] if key.endswith(("ses", "xes", "hes")) else key)
            ):
                if form in self.words.names and (
                    form == key or len(form) > 2 or not form.isalpha() or key not in english()
                ):
                    foreign = (form in english() or key in english()) and not any(
                        one.local for one in self.words.names[form]
                    )
                    if form != key and (foreign or self.words.is_a("everyday", form)):
                        continue
                    yield self.words.names[form], key, end

    def _vehicle(self, start: int) -> Found | None:
        """A make with its model comes before a model alone: "Ram 1500" is not the Dodge of that name."""
        candidates = list(self._candidates(start))
        makes = [(one, end) for named, _key, end in candidates for one in named if not one.model]
        found = [self._model_of(make.make, end) for make, end in makes[:2]]
        for named, key, end in candidates:
            chosen = self._likeliest(named)
            if self._is_used_as_name(chosen, key, start, end):
                found.append((Meaning("value", chosen.value, "make_model"), end))
                break
        return max(filter(None, found), key=lambda one: one[1], default=None)

    def _sibling(self, start: int) -> Found | None:
        """After a Model Y, "the 3" is the Model 3."""
        introduced = text_at(self.tokens, start - 1) in ("the", "sorry", "meant", "mean", "or")
        alone = start + 1 == len(self.tokens) or text_at(self.tokens, start + 1) in (".", ",", "too", "instead")
        for value in self._makes_in_play() if introduced and alone else ():
            family = value.split()[1:-1]
            for named in self.words.names.get(fold("".join(family)) + self.tokens[start].written, ()) if family else ():
                if value.startswith(named.make):
                    return Meaning("value", named.value, "make_model"), start + 1
        return None

    def _model_of(self, make: str, start: int) -> Found | None:
        start += text_at(self.tokens, start) in ("ki", "ka", "-")
        for named, key, end in self._candidates(start):
            amount = amount_at(self.tokens, start, self.words.language)
            if amount and amount[1] >= end and not (amount[0].is_bare and amount[1] == end) and key[0].isdigit():
                continue
            phrase = self.words.language.phrases.match(self.tokens, start)
            if phrase and phrase[1] > end:
                continue
            for one in named:
                if one.model and one.make == make:
                    return Meaning("value", one.value, "make_model"), end
        # After its make, even a real word may be a slip for a model: "Hyundai varna".
        word = text_at(self.tokens, start)
        for one in self.words.names.get(f"model{word}", ()) if word else ():
            if one.make == make:
                return Meaning("value", one.value, "make_model"), start + 1
        meaning = self.words.language.phrases.entries.get(word)
        if len(word) <= 4 or (meaning and meaning.kind != "word"):
            return None
        slips = 2 if len(word) >= LONG_WORD - 1 and word not in english() else 1
        for model in self.words.models_of.get(make, ()):
            if 0 < OSA.distance(word, fold(model)) <= slips:
                return Meaning("value", f"{make} {model}", "make_model"), start + 1
        return None

    def _makes_in_play(self) -> list[str]:
        said = [mention.value for mention in self.earlier[-8:] if mention.field == "make_model"]
        return [*said, *self.wishes.get("must", "make_model").any]

    def _is_in_play(self, named: Named) -> bool:
        return any(f"{value} ".startswith(f"{named.make} ") for value in self._makes_in_play())

    def _likeliest(self, named: list[Named]) -> Named:
        return min(named, key=lambda one: (not one.local, bool(one.model), not self._is_in_play(one)))

    def _is_used_as_name(self, named: Named, key: str, start: int, end: int) -> bool:
        tokens, language = self.tokens[start:end], self.words.language
        before = self.earlier[-1] if self.earlier else EDGE
        if key.removesuffix("s").isdigit():
            amount = amount_at(self.tokens, start, language)
            if not named.local or not amount or not amount[0].is_bare or amount[0].is_year or len(key) < 3:
                return False
            introduced = before.text in ("a", "an", "the", "or") or (before is EDGE and not key.endswith("00"))
            listed = len(self.earlier) > 1 and self.earlier[-2].field == "make_model"
            introduced |= before.text == "and" and len(self.tokens) == 2 and bool(self._makes_in_play())
            introduced |= listed and before.text in ("versus", "v", "/", ",", "and")
            return introduced and (self._is_in_play(named) or not key.endswith("0"))
        if self._is_a_road(key, start) or (self.words.is_a("also_a_place", key) and self._leads_somewhere(start)):
            return False
        spaced = sum(not token.glued for token in tokens[1:])
        if spaced and (
            tokens[-1].text in ("or", "and", "is")
            or (tokens[0].kind == "number" and tokens[-1].text in ("i", "a", "e", "d"))
        ):
            # "120 I guess".
            return False
        if spaced > len(named.written.replace("-", " ").split()) - 1 and language.is_ordinary(tokens[0].text):
            # "A 4" and "is 300" only look like A4 and IS300.
            amount = amount_at(self.tokens, start + 1, language)
            if tokens[0].text in language.words or (amount and not amount[0].is_bare):
                return False
        if len(key) <= 2 and key.isalpha():
            return named.local and not language.is_ordinary(key) and (not named.model or self._is_in_play(named))
        stray = (
            len(tokens) == 1
            and named.model
            and not tokens[0].capital
            and not self.words.stock.models_named(named.value)
        )
        if stray and (before.is_word("for") or (not named.local and self._is_in_prose())):
            return False
        if len(tokens) > 1 or not language.is_ordinary(key):
            return named.local or not named.model or not all(language.is_ordinary(token.text) for token in tokens)
        return named.local and self._stands_as_noun(key, start, end, bool(self.words.stock.models_named(named.value)))

    def _leads_somewhere(self, start: int) -> bool:
        """“Something to take to the golf”."""
        lead = [text_at(self.tokens, start - back) for back in (2, 1)]
        return lead in (["to", "the"], ["at", "the"]) and not self.tokens[start].capital and not self._makes_in_play()

    def _is_a_road(self, key: str, start: int) -> bool:
        """“On the M6”."""
        lead = [text_at(self.tokens, start - back) for back in (2, 1)]
        numbered = key[0] in "am" and key[1:].isdigit() and self.words.language.market.code == "uk"
        return (
            numbered
            and (key[0] == "m" or lead[0] in ("on", "up", "down", "along", "off"))
            and lead[1] == "the"
            and not any(value.startswith(("BMW", "Audi")) for value in self._makes_in_play())
        )

    def _is_in_prose(self) -> bool:
        """Whether the words just before are about something other than what they want."""
        for mention in reversed(self.earlier[-8:]):
            if mention.kind == "content":
                return True
            if mention.says("want") or mention.kind == "value" or mention.text in (".", ",", "?", "!"):
                break
        return False

    def _stands_as_noun(self, word: str, start: int, end: int, in_stock: bool) -> bool:
        """Whether an ordinary word such as "focus" or "golf" stands where only a vehicle would."""
        words, token = self.words, self.tokens[start]
        before = self.earlier[-1] if self.earlier else EDGE
        previous, following = text_at(self.tokens, start - 1), text_at(self.tokens, end)
        if words.is_a("never_a_name_alone", word) or (
            previous == "a"
            and text_at(self.tokens, start - 2) in ("am", "as")
            and text_at(self.tokens, start - 3) != "thing"
        ):
            return False
        if token.capital and start and self.tokens[start - 1].kind != "mark" and before.kind != "content":
            return not words.is_a("everyday", word) or not (previous in ("any", "which") or following.isdigit())
        if before.kind == "word" and words.is_a("before_noun", previous):
            return False
        if before.kind == "content" and not words.is_a("adjective", previous):
            # "Throw accords in", while models are being chosen.
            listed = in_stock and ((word.endswith("s") and bool(self._makes_in_play())) or following.isdigit())
            return (token.capital or listed) and not words.is_a("everyday", word)
        if previous == "not" and any(fold(value).endswith(word) for value in self._makes_in_play()):
            return True
        if words.is_a("before_verb", previous) and not words.is_a("switching", text_at(self.tokens, start - 2)):
            return previous == "not" and not words.is_a("everyday", word) and not words.is_a("after_verb", following)
        adding = previous in ("add", "include", "and", "or", "plus")
        # "Focus an' all".
        adding |= (following, text_at(self.tokens, end + 1)) == ("an", "all")
        if adding and in_stock and self._makes_in_play() and not words.is_a("everyday", word):
            return True
        if words.is_a("after_verb", following) and (previous not in ("a", "an", "the") or words.is_a("everyday", word)):
            return False
        if words.is_a("everyday", word):
            return self._is_among_names(word, start, end)
        if not token.capital and not in_stock and self._is_in_prose() and not words.is_a("adjective", previous):
            return False
        return (
            following not in english()
            or following.endswith("ly")
            or following in words.language.words
            or following in words.names
        )

    def _is_among_names(self, word: str, start: int, end: int) -> bool:
        """“City” or “fit” needs other models beside it, or a message that is little more than the word."""
        previous, following = text_at(self.tokens, start - 1), text_at(self.tokens, end)
        if any(fold(value).endswith(word) for value in self._makes_in_play()):
            return previous not in ("any", "bhi", "which", "kis", "same", "other") and following != "no"
        if previous in ("or", "versus", "/", "and", ",") and len(self.earlier) > 1:
            return self.earlier[-2].field == "make_model"
        if following in ("or", "versus", "/"):
            return text_at(self.tokens, end + 1) in self.words.names
        opens = previous in ("", "a", "an", "about", "me", "used") and not following.isdigit()
        phrase = self.words.language.phrases.match(self.tokens, end)
        return opens and (
            following in ("", "car", "please")
            or (phrase is not None and phrase[0].kind in ("value", "before", "either"))
        )

    def _trim(self, start: int) -> Found | None:
        after_model = bool(self.earlier) and self.earlier[-1].field == "make_model"
        for key, end in self._keys(start) if self.words.trims else ():
            plain = len(key) > 2 and key.isalpha() and end == start + 1 and not self.words.language.is_ordinary(key)
            named = text_at(self.tokens, end) in ("trim", "variant", "spec", "edition")
            if key in self.words.trims and (named or plain or (after_model and not key.isdigit())):
                if self.words.language.phrases.match(self.tokens, start) and not (named or self.tokens[start].capital):
                    continue
                return Meaning("value", self.words.trims[key], "trim"), end + named
        return None
