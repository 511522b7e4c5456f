"""What the stages pass along: mentions, and the clauses that hold them."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from assistant.reader.amounts import Amount
from assistant.reader.contract import Span

CUE_SIDES = ("before", "after", "either")
TARGET_KINDS = ("value", "amount", "field", "sort", "leaning", "wish")
UNKNOWN = ("content", "strange")
# Families of the roles that cues give.
BOUNDS = ("max", "under", "min", "over", "newer", "older", "from", "until")
SHIFTS = ("up", "down")
STRENGTHS = ("soft", "firm")
FORGETTING = ("drop", "remove", "needless")
_REQUESTS = (
    *(
        f"{modal} {subject} "
        for modal in ("could", "can", "shall", "may", "might", "could not")
        for subject in ("i", "we")
    ),
    "what if ",
    "how about if ",
    "you would not have ",
)


@dataclass(slots=True, eq=False)
class Mention:
    """A run of tokens with one meaning. `kind` and `value` are a table and a key of the vocabulary, or else:

    amount: a figure. content: an ordinary word with no meaning here. strange: no known word at all. mark: punctuation.
    """

    kind: str
    value: str
    field: str
    text: str
    start: int
    end: int
    # The vocabulary's named sets of words.
    classes: Mapping[str, frozenset[str]] = dataclasses.field(repr=False)
    amount: Amount | None = None
    # What the cues around a target make of it, and those cues. The stages add roles of their own, such as "background".
    roles: set[str] = dataclasses.field(default_factory=set)
    cues: list[Mention] = dataclasses.field(default_factory=list)
    # A cue that found a target, or a target that became part of a call.
    used: bool = False

    @property
    def is_target(self) -> bool:
        return self.kind in TARGET_KINDS

    @property
    def is_cue(self) -> bool:
        return self.kind in CUE_SIDES

    def says(self, *roles: str) -> bool:
        return self.kind in CUE_SIDES and self.value in roles

    def is_word(self, *values: str) -> bool:
        return self.kind == "word" and self.value in values

    def is_a(self, word_class: str) -> bool:
        """Whether its whole text is in that class. `opens_with` asks of its first word, and `includes` of any."""
        return self is not EDGE and self.text in self.classes[word_class]

    def opens_with(self, word_class: str) -> bool:
        return self is not EDGE and self.text.partition(" ")[0] in self.classes[word_class]

    def includes(self, word_class: str) -> bool:
        return self is not EDGE and not self.classes[word_class].isdisjoint(self.text.split())

    def has(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)

    @property
    def span(self) -> Span:
        """The mention together with its cues."""
        parts = (self, *self.cues)
        return min(part.start for part in parts), max(part.end for part in parts)


@dataclass(slots=True, eq=False)
class Clause:
    mentions: list[Mention]
    sentence: int
    # The mark or word that parts it from the clause before.
    opener: str = ""
    question: bool = False
    background: bool = False
    # Taken as a question or a command, and so no wish.
    handled: bool = False
    # Taken as a question that then got no answer, and so named back.
    unanswered: bool = False

    @property
    def targets(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.is_target]

    def of_kind(self, *kinds: str) -> list[Mention]:
        return [mention for mention in self.mentions if mention.kind in kinds]

    def says(self, *roles: str) -> bool:
        return any(mention.says(*roles) for mention in self.mentions)

    def has_word(self, *values: str) -> bool:
        return any(mention.is_word(*values) for mention in self.mentions)

    @property
    def is_request(self) -> bool:
        """“Could we have...” and “what if we went...” ask for something, whatever their verb."""
        opening = " ".join(one.text for one in self.mentions[:4]).removeprefix("and ").removeprefix("so ")
        return opening.startswith(_REQUESTS)

    def before(self, mention: Mention) -> list[Mention]:
        return self.mentions[: self.mentions.index(mention)]

    def after(self, mention: Mention) -> list[Mention]:
        return self.mentions[self.mentions.index(mention) + 1 :]

    def beside(self, mention: Mention, step: int) -> Mention:
        """The next mention in that direction, or an empty one outside the clause."""
        index = self.mentions.index(mention) + step if mention in self.mentions else -1
        return self.mentions[index] if 0 <= index < len(self.mentions) else EDGE


class _Edge(Mention):
    """Every message shares the one edge, so it forgets whatever a rule does to it."""

    roles = property(lambda _self: set())
    cues = property(lambda _self: [])

    def __setattr__(self, name: str, value: object) -> None:
        if not hasattr(self, name):
            super().__setattr__(name, value)


# What stands beyond either end of a clause.
EDGE: Mention = _Edge("mark", "", "", "", 0, 0, {})


def is_substance(mention: Mention) -> bool:
    """Whether it is about something, as against a small word or a cue."""
    return mention.is_target or mention.kind in (*UNKNOWN, "position", "pointer")


def mentions_in(clauses: Iterable[Clause]) -> list[Mention]:
    return [*clause.mentions for clause in clauses]


def silence(*mentions: Mention) -> None:
    """Make filler of them."""
    for mention in mentions:
        mention.kind, mention.value = "word", "filler"
