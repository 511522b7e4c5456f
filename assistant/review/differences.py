"""Two searches side by side, in a shopper's words."""

from dataclasses import dataclass
from typing import Literal

from django.utils.translation import gettext as _

from assistant.redaction import redact
from search import wording
from search.constraints import Constraints
from search.fields import SORTS
from search.names import StockNames


@dataclass(frozen=True)
class Difference:
    label: str
    before: str
    after: str
    # The words or the click that set it.
    origin: str

    @property
    def change(self) -> Literal["added", "removed", "changed", "kept"]:
        if self.before == self.after:
            return "kept"
        return "changed" if self.before and self.after else "added" if self.after else "removed"


def differences(before: Constraints, after: Constraints, names: StockNames) -> list[Difference]:
    """Every constraint of either search, with those that changed first."""
    old, new = worded(before, names), worded(after, names)
    rows = [
        Difference(label, old.get(key, ("", ""))[1], new.get(key, ("", ""))[1], after.origins.get(key, ""))
        for key, (label, _words) in (new | old).items()
    ]
    return sorted(rows, key=lambda row: row.change == "kept")


def worded(constraints: Constraints, names: StockNames) -> dict[str, tuple[str, str]]:
    """Each constraint's label and words, under the key that `origins` uses."""
    found = {}
    for strength, name, condition in constraints.conditions():
        label = wording.field_label(name, names.market)
        words = redact(wording.describe(name, condition, names))
        found[f"{strength}.{name}"] = (label if strength == "must" else _("%s (preferred)") % label, words)
    if constraints.sort != "best":
        found["sort"] = (_("Order"), str(SORTS[constraints.sort].label))
    return found


def in_words(constraints: Constraints, names: StockNames) -> str:
    return " · ".join(words for _label, words in worded(constraints, names).values())
