"""Who the visitor is, and which conversations are theirs.

Their signed token is in a cookie. In a frame on another site, where browsers withhold cookies, it is in a header.
"""

import uuid
from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network, ip_address

from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.crypto import salted_hmac

from assistant.models import Channel, Conversation

COOKIE = "forecourt_visitor"
HEADER = "Forecourt-Visitor"
REMEMBERED_FOR = timedelta(days=365)
SALT = "forecourt.visitor"
# Shared by every request whose proxy gave no readable address.
UNKNOWN_ADDRESS = "0.0.0.0"


def new_token() -> str:
    return signing.Signer(salt=SALT).sign(uuid.uuid4().hex)


def is_framed(request: HttpRequest) -> bool:
    return HEADER in request.headers


def visitor_of(request: HttpRequest) -> uuid.UUID | None:
    token = request.headers[HEADER] if is_framed(request) else request.COOKIES.get(COOKIE, "")
    try:
        return uuid.UUID(signing.Signer(salt=SALT).unsign(token))
    except signing.BadSignature:
        return None


def introduce(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Give a new visitor their token with a page. Nothing is stored until they send a message."""
    if visitor_of(request) is None:
        response.set_cookie(
            COOKIE, new_token(), REMEMBERED_FOR, secure=bool(request.is_secure()), httponly=True, samesite="Lax"
        )
    return response


def own_conversation(request: HttpRequest, public_id: uuid.UUID) -> Conversation:
    """Someone else's conversation looks exactly like one that doesn't exist."""
    if (visitor := visitor_of(request)) is None:
        raise Http404
    return get_object_or_404(Conversation, public_id=public_id, visitor=visitor, channel=Channel.WEB)


def address_of(request: HttpRequest) -> str:
    """The network address that limits count by. Behind a trusted proxy the server has already put the real one here."""
    try:
        address = ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return UNKNOWN_ADDRESS
    if isinstance(address, IPv6Address):
        # One subscriber can send from any address in a /64.
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False).network_address)
    return str(address)


def address_digest(request: HttpRequest) -> str:
    """Stands for the address where it is kept with what a shopper said."""
    return salted_hmac("forecourt.address", address_of(request), algorithm="sha256").hexdigest()[:32]
