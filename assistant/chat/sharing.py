"""A link that carries a search, and nothing that the shopper typed."""

import json

from django.urls import reverse
from django.utils.translation import gettext as _

from assistant.chat.actions import Action, action
from assistant.tools.inputs import ChangeSearch, ResetSearch
from search.changes import Change
from search.constraints import Constraints


def share_url(constraints: Constraints) -> str:
    return reverse("shared", query={"search": json.dumps(constraints.wishes(), separators=(",", ":"))})


def adopting(constraints: Constraints) -> Action:
    """The action that makes this search a conversation's own. Raises ValueError for one that no shopper could have."""
    changes = [Change(op="set", field="sort", values=[constraints.sort])]
    for strength, name, held in constraints.conditions():
        if held.none:
            changes.append(Change(op="exclude", field=name, strength=strength, values=list(held.none)))
        if held.but(none=()).parts():
            values = [*held.any, *held.all, *held.cities]
            bounds = {"min": held.min, "max": held.max, "radius": held.radius}
            changes.append(
                Change.model_validate({"op": "set", "field": name, "strength": strength, "values": values, **bounds})
            )
    return action(_("Use the shared search"), ResetSearch(), ChangeSearch(changes=changes))
