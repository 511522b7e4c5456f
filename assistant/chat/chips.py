from dataclasses import dataclass

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from assistant.chat.actions import Action, changing
from search import wording
from search.changes import Change, Operation
from search.constraints import Condition, Constraints, Strength
from search.names import StockNames
from search.preferences import pieces


@dataclass(frozen=True)
class Chip:
    strength: Strength
    field: str
    piece: Condition
    label: str
    origin: str
    is_new: bool

    @property
    def key(self) -> str:
        return ".".join((self.strength, self.field, *self.piece.all, *self.piece.none))

    def _change(self, op: Operation) -> Change:
        parts = self.piece.parts()
        part = next((name for name in ("any", "all", "none") if name in parts), None)
        values = [*self.piece.all, *self.piece.none]
        return Change.model_validate(
            {"op": op, "field": self.field, "strength": self.strength, "part": part, "values": values}
        )

    @property
    def removal(self) -> Action:
        return changing(_("Remove “%s”") % self.label, self._change("remove"))

    @property
    def switch(self) -> Action:
        if self.strength == "must":
            return changing(_("Make “%s” a nice-to-have") % self.label, self._change("soften"))
        return changing(_("Make “%s” a must-have") % self.label, self._change("firm"))


def chips(constraints: Constraints, before: Constraints, names: StockNames) -> list[Chip]:
    return [
        Chip(
            strength,
            name,
            piece,
            capfirst(wording.describe(name, piece, names)),
            constraints.origins.get(f"{strength}.{name}", ""),
            is_new=piece not in pieces(before.get(strength, name)),
        )
        for strength, name, condition in constraints.conditions()
        for piece in pieces(condition)
    ]
