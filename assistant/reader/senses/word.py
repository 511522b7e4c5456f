"""A word among its neighbours."""

from dataclasses import dataclass

from assistant.reader.mention import EDGE, Mention

# A table of the vocabulary, and a key in it.
Sense = tuple[str, str]

FILLER: Sense = ("word", "filler")


@dataclass
class Word:
    mention: Mention
    earlier: list[Mention]
    rest: list[Mention]

    def __post_init__(self) -> None:
        self.text = self.mention.text
        self.before = self.earlier[-1] if self.earlier else EDGE
        self.after = self.rest[0] if self.rest else EDGE
        self.last_target = next((one for one in reversed(self.earlier) if one.is_target), EDGE)
        self.next_target = next((one for one in self.rest if one.is_target), EDGE)
        self.figure_follows = any(one.amount for one in self.rest)

    def follows(self, word_class: str) -> bool:
        return any(one.is_a(word_class) for one in self.earlier)
