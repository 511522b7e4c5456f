"""Stage 5: each cue gives its role to the targets within its reach."""

from assistant.reader.mention import Clause
from assistant.reader.reach import give, reach
from assistant.reader.senses import settle_senses
from assistant.reader.spreading import spread_cues
from assistant.reader.vocabulary import Vocabulary

# These say nothing of a target's role in the search.
_INERT = ("want", "own", "have")


def assign_roles(clauses: list[Clause], words: Vocabulary) -> None:
    for clause in clauses:
        settle_senses(clause, words)
        for cue in clause.mentions:
            if cue.is_cue and cue.value not in _INERT:
                give(cue, reach(cue, clause))
    spread_cues(clauses)
