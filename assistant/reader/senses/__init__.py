"""Words with two senses, settled by their neighbours before any cue acts. The first rule that applies wins."""

from assistant.reader.mention import EDGE, Clause
from assistant.reader.senses.denials import of_a_denial, of_no
from assistant.reader.senses.figures import beside_a_figure
from assistant.reader.senses.tails import after_a_wish
from assistant.reader.senses.verbs import of_a_verb
from assistant.reader.senses.word import Sense, Word
from assistant.reader.vocabulary import Vocabulary

_RULES = (of_a_denial, of_no, of_a_verb, beside_a_figure, after_a_wish)


def settle_senses(clause: Clause, words: Vocabulary) -> None:
    for index, mention in enumerate(clause.mentions):
        open_to_doubt = mention.is_cue or mention.kind in ("word", "leaning", "content", "pointer", "wish")
        if open_to_doubt or mention.field in ("needs", "year"):
            word = Word(mention, clause.mentions[:index], clause.mentions[index + 1 :])
            if sense := _listed_sense(word, words) or next(filter(None, (rule(word) for rule in _RULES)), None):
                mention.kind, mention.value = sense


def _listed_sense(word: Word, words: Vocabulary) -> Sense | None:
    """The sense that the vocabulary gives the word where it stands."""
    senses = words.language.senses.get(word.text)
    if not senses:
        return None
    figure = (word.earlier[-2] if word.before.text == "the" and word.earlier[1:] else word.before).amount
    following = word.rest[1] if word.after.text in ("a", "an", "the") and word.rest[1:] else word.after
    places = {
        "before_a_value": following.kind == "value" and not word.figure_follows,
        "before_a_field": (word.before.text == "the" or word.before.says("remove", "drop"))
        and word.after.kind == "field"
        and not word.figure_follows,
        "before_a_field_and_figure": word.after.kind == "field" and any(one.amount for one in word.rest[1:2]),
        "before_a_figure": word.after.amount is not None,
        "closing_a_value": word.before.kind == "value" and word.after is EDGE and word.earlier[0].kind == "value",
        "closing_a_wish": word.before.kind == "value" and word.after is EDGE,
        "closing_a_year": bool(figure and figure.is_year) and word.after is EDGE,
        "after_a_sum": bool(figure and not figure.is_bare and not figure.is_year) and word.after.text != "than",
    }
    return next((sense for place, sense in senses.items() if places[place]), None)
