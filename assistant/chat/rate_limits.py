"""How much a visitor, and everyone at one network address, may send."""

import logging
import uuid
from datetime import timedelta

from django.http import HttpRequest
from django.utils.translation import gettext as _

from assistant.chat.visitor import address_digest, address_of
from assistant.models.throttle import allow
from assistant.turns.accept import Refused
from assistant.turns.allowance import allow_message, allow_start

logger = logging.getLogger(__name__)

VISITOR_MESSAGES_A_MINUTE = 120


class TooFast(Refused):
    status = 429


def count_against_limits(request: HttpRequest, visitor: uuid.UUID, *, starting: bool = False) -> None:
    """Call it late in a transaction: everyone at this address waits for its row from here until the commit."""
    if not allow(f"visitor:{visitor}", VISITOR_MESSAGES_A_MINUTE, timedelta(minutes=1)):
        raise TooFast(_("That is too many messages for now. Please wait a little, and try again."))
    # A new cookie costs nothing, so the address has limits too.
    address, digest = address_of(request), address_digest(request)
    if not allow_message(digest):
        logger.warning("%s has sent all the messages that FORECOURT_ADDRESS_MESSAGES_A_DAY allows", address)
        raise TooFast(_("Your network has sent too many messages today. Please try again tomorrow."))
    if starting and not allow_start(digest):
        logger.warning("%s has started all the conversations that FORECOURT_ADDRESS_MESSAGES_A_DAY allows", address)
        raise TooFast(
            _("Your network has started too many searches today. Go on with an earlier one, or try tomorrow.")
        )
