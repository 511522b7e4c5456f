"""Every labelled conversation in tests/dialogues, through the reader and the rules for changes."""

from pathlib import Path

import pytest

from assistant.turns.checking import LabelledScript, misses
from search.catalogue import catalogue
from search.markets import MARKETS
from search.names import StockModel, StockPlace
from search.places import find_places
from tests.assistant.reader.chat import Chat, names_of

FILES = sorted((Path(__file__).parents[2] / "dialogues").glob("*.jsonl"))
# By whether it is a dev set. The batches are deliberately full of stories and idioms.
MOST_DOUBTS = {True: 0.2, False: 0.3}


def scripts_in(path):
    return [LabelledScript.model_validate_json(line) for line in path.read_text(encoding="utf-8").splitlines()]


def stock_for(scripts):
    """A stock of the models and cities that the labels name."""
    market = MARKETS[scripts[0].market]
    conditions = [one for script in scripts for turn in script.turns for *_, one in turn.state.conditions()]
    named = sorted({value for one in conditions for value in (*one.any, *one.none)})
    models = [model for name in named if (model := catalogue(market).named(name))]
    towns = [find_places(market, city)[0] for city in sorted({city for one in conditions for city in one.cities})]
    return names_of(
        market.code,
        models=tuple(StockModel(index, one.make, one.name) for index, one in enumerate(models)),
        places=tuple(StockPlace(index, one.name, one.region, None, one.label) for index, one in enumerate(towns)),
    )


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_turn_is_read_as_labelled_and_few_need_a_model(path):
    scripts = scripts_in(path)
    names = stock_for(scripts)
    missed, doubts = [], []
    for script in scripts:
        chat, lines = Chat(names), []
        for turn in script.turns:
            lines.append(chat.say(turn.say))
            doubts.append(bool(chat.reading.doubt))
        found = zip(script.turns, misses(script, lines, names), strict=True)
        missed += [(script.id, turn.say, faults) for turn, faults in found if faults]
    assert missed == []
    assert sum(doubts) <= MOST_DOUBTS[path.stem.startswith("dev")] * len(doubts)
