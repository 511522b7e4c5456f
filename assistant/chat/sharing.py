"""A link that carries a search, and nothing that the shopper typed."""

import json

from django.urls import reverse
from django.utils.translation import gettext as _

from assistant.chat.actions import Action, action
from assistant.tools.inputs import ChangeSearch, ResetSearch
from search.constraints import Constraints
from search.restating import changes_for


def share_url(constraints: Constraints) -> str:
    return reverse("shared", query={"search": json.dumps(constraints.wishes(), separators=(",", ":"))})


def adopting(constraints: Constraints) -> Action:
    """The action that makes this search a conversation's own. Raises ValueError for one that no shopper could have."""
    return action(_("Use the shared search"), ResetSearch(), ChangeSearch(changes=changes_for(constraints)))
