"""What the namers of vehicles and of towns both look at."""

from dataclasses import dataclass

from assistant.reader.mention import Mention
from assistant.reader.tokens import Token, is_hyphen
from assistant.reader.vocabulary import Meaning, Vocabulary
from search.constraints import Constraints

LONGEST_NAME = 6
Found = tuple[Meaning, int]


@dataclass
class Spotter:
    tokens: list[Token]
    words: Vocabulary
    wishes: Constraints
    # The mentions found so far.
    earlier: list[Mention]
    asked_for_place: bool = False
    # The last message changed the location and nothing else.
    just_placed: bool = False

    def _keys(self, start: int) -> list[tuple[str, int]]:
        """The folded runs of tokens from here, longest first, so that "CR-V", "cr v" and "crv" are alike."""
        keys, key, written, spoken = [], "", "", ""
        for index in range(start, min(start + LONGEST_NAME, len(self.tokens))):
            token = self.tokens[index]
            if token.kind != "mark":
                key += token.text.replace(".", "")
                written += token.written.replace(".", "")
                # Dictation spells out the 5 of "CX-5".
                number = self.words.language.numbers.get(token.text) if index > start and token.text != "one" else None
                spoken += f"{number:.0f}" if number else token.written.replace(".", "")
                # The "s" of "King's Lynn" is part of a name, and that of "Kia's out" is not.
                if token.written != "s" or token.text == "s":
                    keys += [(one, index + 1) for one in dict.fromkeys((key, written, spoken)) if one]
            elif not (key and (is_hyphen(self.tokens, index) or (token.text == "." and len(written) <= 2))):
                break
        return keys[::-1]
