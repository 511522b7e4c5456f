"""Make, model, trim and year, from however a file spreads them over its columns or packs them into a title."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from itertools import takewhile

from search.catalogue import Make, Model, catalogue
from search.markets import Market
from search.stock.vocabulary import PLACEHOLDER, listed, plain
from search.text import fold

TITLE_FILLER, OPENERS, CLOSERS = listed("title_filler"), listed("model_openers"), listed("model_closers")
WORDLIKE_MAKES, SALES_TALK = listed("wordlike_makes"), listed("sales_talk")
YEAR = re.compile(r"\(?(19\d\d|20\d\d)[),]?")
YEAR_RANGE = re.compile(r"[\[(]?\b(?:19|20)\d\d ?[-–] ?(?:19|20)\d\d\b[\])]?")
# "VNL670" is a VNL, and "F-250SD" an F-250.
STEMS = (re.compile(r"([A-Za-z]{2,})-?\d.*"), re.compile(r"(.*\d)[A-Za-z]+"))
BADGE = re.compile(r"[A-Za-z]\d{2,3}[a-z]?|\d{3}[A-Za-z]{0,3}")
CODE = re.compile(r"[A-Za-z]{1,2}-?\d{3}")
FAMILY_OPENERS = listed("family_openers")
FAMILIES = ("-Class", " Series")
LONGEST_NAME_WORDS = 4
# More words than this after the model are sales talk.
LONGEST_TRIM_WORDS = 9


@dataclass(frozen=True)
class Name:
    make: str = ""
    model: str = ""
    trim: str = ""
    year: int | None = None
    listed: Model | None = None


class Namer:
    """Spells each name as the stock already does, or else as the catalogue does."""

    def __init__(self, market: Market, stocked: Iterable[tuple[str, str]] = ()) -> None:
        self.catalogue = catalogue(market)
        self.makes: dict[str, str] = {}
        self.models: dict[tuple[str, str], str] = {}
        for make, model in stocked:
            self._spelled(make, model)
        self.by_bare_name = defaultdict(list)
        for entry in self.catalogue.models:
            if market.code in entry.markets and not entry.name.isdigit():
                self.by_bare_name[fold(entry.name)].append(entry)

    def whole(self, make: str, model: str, trim: str = "") -> Name:
        """For a make and a model that are known to be just that: only their spelling is settled."""
        known, entry = self.catalogue.find_make(make), self.catalogue.find_model(make, model)
        make = known.name if known else tidy(make)
        model = entry.name if entry and fold(entry.name) == fold(model) else tidy(model)
        return Name(*self._spelled(make, model), trim, listed=entry)

    def read(self, make: str, model: str, trim: str, title: str) -> Name:
        make, model, trim = ("" if plain(text) in PLACEHOLDER else text for text in (make, model, trim))
        titled = self._in_text(title, self._make_at(_tokens(make))[0])
        name = self._in_columns(make, model, titled) if make else self._in_text(model, whole_model=True)
        if not make and not name.listed and (titled.make or not name.make):
            name = self._in_columns(titled.make, model, titled) if titled.make else titled
        if not (name.make and name.model):
            return Name(name.make)
        extra = titled.trim if not trim and fold(titled.model) == fold(name.model) else ""
        parts = [part for part in (name.trim, extra, trim) if part]
        # "328i" from the model's cell and "328i xDrive" from the title are one trim.
        kept = [p for at, p in enumerate(parts) if not any(f" {plain(p)} " in f" {plain(q)} " for q in parts[at + 1 :])]
        trim = " ".join(kept)
        trim = tidy(trim) if trim.islower() else trim
        return Name(*self._spelled(name.make, name.model), trim, name.year or titled.year, name.listed)

    def starts_with_make(self, text: str) -> bool:
        return self._make_at(_opening(_tokens(text))[1])[0] is not None

    def _spelled(self, make: str, model: str) -> tuple[str, str]:
        make = self.makes.setdefault(fold(make), make)
        return make, self.models.setdefault((make, fold(model)), model)

    def _in_columns(self, make: str, model: str, titled: Name) -> Name:
        year, tokens = _opening(_tokens(make))
        known, rest = self._make_at(tokens)
        # A two-word make may have been cut in two, with "Land" here and "Rover" in the model's cell or the title.
        if not known and (whole := self._make_at(tokens + _tokens(model)))[0]:
            return self._in_columns(whole[0].name, " ".join(whole[1]), titled)
        if not (known or model) and titled.model and fold(titled.make).startswith(fold(make)):
            return titled
        if not known:
            # "Range Rover" as the make is a Land Rover, but "Dakota Bodies" is no Dodge.
            bare = self._bare_model(tokens + _tokens(model))
            if bare.make and fold(bare.model).startswith(fold("".join(tokens))):
                return bare
            if tokens and not (model or titled.model):
                return _dated(_unlisted(tidy(tokens[0]), tokens[1:], whole_model=True), year, [])
            if model:
                return Name(tidy(make), tidy(model))
            return Name(tidy(make))
        given = _tokens(model)
        again, after = self._make_at(given)
        if again == known and after and not self._model_at(known, given):
            given = after
        # "Tata Motors Ltd" in the make's cell adds nothing to "Nexon" in the model's.
        name = self._model_at(known, rest + given) or self._model_at(known, given)
        if name:
            return Name(name.make, name.model, name.trim, year, name.listed)
        text = " ".join(given or rest)
        if titled.make == known.name and titled.listed and (not text or not fold(text).startswith(fold(titled.model))):
            return titled
        if plain(text) in PLACEHOLDER:
            return titled if titled.make == known.name and not given and not rest else Name(known.name)
        return Name(known.name, tidy(text), "", year)

    def _in_text(self, text: str, make: Make | None = None, *, whole_model: bool = False) -> Name:
        year, tokens = _opening(_tokens(text))
        for start in range(len(tokens)):
            known, rest = self._make_at(tokens[start:])
            if not known or (make and known != make):
                continue
            name = self._model_at(known, rest) or self._model_at(known, tokens[start:])
            if not name and rest and YEAR.fullmatch(rest[0]):
                name = self._model_at(known, rest[1:])
            if name or not start or fold(tokens[start]) not in WORDLIKE_MAKES:
                if start and (bare := self._bare_model(tokens)).make:
                    return _dated(bare, year, [])
                return _dated(name or _unlisted(known.name, rest, whole_model), year, tokens[:start] + rest)
        if make:
            return _dated(self._model_at(make, tokens) or Name(), year, [])
        if (bare := self._bare_model(tokens)).make:
            return _dated(bare, year, [])
        if whole_model or len(tokens) < 2 or not tokens[0][0].isalpha():
            return Name()
        return _dated(_unlisted(tidy(tokens[0]), tokens[1:], whole_model=False), year, [])

    def _make_at(self, tokens: list[str]) -> tuple[Make | None, list[str]]:
        for count in range(min(len(tokens), 3), 0, -1):
            if make := self.catalogue.find_make(" ".join(tokens[:count])):
                return make, tokens[count:]
        return None, tokens

    def _model_at(self, make: Make, tokens: list[str]) -> Name | None:
        for count in range(min(len(tokens), LONGEST_NAME_WORDS), 0, -1):
            said = " ".join(tokens[:count])
            # Files write both "Mazda 3" and "Mazda Mazda3".
            spellings = (said, make.name + said, fold(said).removeprefix(fold(make.name)))
            for entry in filter(None, (self.catalogue.find_model(make.name, text) for text in spellings)):
                # A "328i" is a 3 Series, and its badge is worth keeping.
                badge = bool(re.search(r"\d\d", said)) and not re.search(r"\d\d", entry.name)
                return _listed(entry, tokens[0 if badge else count :])
        return self._model_hinted_at(make, tokens)

    def _model_hinted_at(self, make: Make, tokens: list[str]) -> Name | None:
        for stem in filter(None, (pattern.fullmatch(tokens[0]) for pattern in STEMS if tokens)):
            if found := self.catalogue.find_model(make.name, stem[1]):
                return _listed(found, tokens)
        # A "C280" is a C-Class, and a "323i" a 3 Series.
        if tokens and BADGE.fullmatch(tokens[0]):
            for family in self._families(make, tokens[0][0]):
                return _listed(family, tokens)
        if len(tokens) > 1 and fold(tokens[0]) == "new":
            return self._model_at(make, tokens[1:])
        if len(tokens) > 1 and fold(tokens[0]) in FAMILY_OPENERS:
            for family in self._families(make, tokens[1]):
                return _listed(family, tokens[2:])
        # A code such as the "F-250" of "Super Duty F-250" names the model wherever it stands.
        for at, token in enumerate(tokens[:LONGEST_NAME_WORDS]):
            if CODE.fullmatch(token) and (coded := self.catalogue.find_model(make.name, token)):
                return _listed(coded, tokens[:at] + tokens[at + 1 :])
        return None

    def _families(self, make: Make, mark: str) -> list[Model]:
        return [family for word in FAMILIES if (family := self.catalogue.find_model(make.name, mark + word))]

    def _bare_model(self, tokens: list[str]) -> Name:
        """A model that only one make has, such as "Range Rover"."""
        for count in range(min(len(tokens), LONGEST_NAME_WORDS), 0, -1):
            if len(entries := self.by_bare_name.get(fold("".join(tokens[:count])), [])) == 1:
                return _listed(entries[0], tokens[count:])
        return Name()


def tidy(text: str) -> str:
    """Mend a name typed all in one case. Short words and codes are taken for initials."""
    if not (text.islower() or text.isupper()):
        return text
    return re.sub(
        r"[^\W_]+", lambda word: word[0].title() if word[0][3:] and word[0].isalpha() else word[0].upper(), text
    )


def _tokens(text: str) -> list[str]:
    spaced = re.sub(r"_|/(?=\s)|,(?=\s)", " ", YEAR_RANGE.sub(" ", text))
    return [token for token in spaced.split() if fold(token) or token == "&"]


def _opening(tokens: list[str]) -> tuple[int | None, list[str]]:
    """The year in an opening such as "Used 2018 (68)", and what follows it."""
    year = None
    for start, token in enumerate(tokens):
        if not year and (match := YEAR.fullmatch(token)):
            year = int(match[1])
        elif not (TITLE_FILLER.issuperset(plain(token).split()) or (year and re.fullmatch(r"\(\d\d\)", token))):
            return year, tokens[start:]
    return year, []


def _dated(name: Name, year: int | None, others: list[str]) -> Name:
    years = [int(match[1]) for token in others if (match := YEAR.fullmatch(token)) and match[1] not in name.model]
    year = year or (years[0] if len(years) == 1 else None)
    undated = (token for token in name.trim.split() if token.strip("(),") != str(year))
    trim = list(takewhile(lambda token: fold(token) not in SALES_TALK and not {"!", "*"} & set(token), undated))
    believable = year if year and year <= date.today().year + 2 else None
    return Name(
        name.make, name.model, " ".join(trim if len(trim) <= LONGEST_TRIM_WORDS else ()), believable, name.listed
    )


def _listed(entry: Model, rest: list[str]) -> Name:
    trim = rest[1:] if rest and fold(rest[0]) in CLOSERS - {"type"} else rest
    return Name(entry.make, entry.name, " ".join(trim), listed=entry)


def _unlisted(make: str, tokens: list[str], whole_model: bool) -> Name:
    if not tokens or plain(tokens[0]) in PLACEHOLDER:
        return Name(make)
    goes_on = fold(tokens[0]) in OPENERS or len(tokens[0]) == 1 or CLOSERS.intersection(map(fold, tokens[1:2]))
    count = len(tokens) if whole_model else 2 if goes_on else 1
    return Name(make, tidy(" ".join(tokens[:count])), " ".join(tokens[count:]))
