from assistant.tools.state import Option
from search.constraints import Frozen


class Reply(Frozen):
    """What the shopper is told. Code wrote every sentence, except the labelled `quotes` and `advice`."""

    paragraphs: tuple[str, ...] = ()
    # The business's own answers, word for word.
    quotes: tuple[str, ...] = ()
    # General buying advice from a model, where an admin allows it.
    advice: str = ""
    question: str = ""
    options: tuple[Option, ...] = ()
    # The number of matches, where this turn searched.
    total: int | None = None
    # The stock ids that it answers about.
    about: tuple[str, ...] = ()
    not_applied: tuple[str, ...] = ()
    # Whether it asks what was meant instead of acting.
    asked: bool = False
    # What the page should offer to open: "compare" or "shortlist".
    opens: str = ""

    @property
    def text(self) -> str:
        offers = (f"{option.label}: {option.count}." for option in self.options if option.count is not None)
        return " ".join(filter(None, (*self.paragraphs, *self.quotes, self.advice, self.question, *offers)))
