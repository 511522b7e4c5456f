"""Who the visitor is, and which conversations are theirs."""

import uuid
from datetime import timedelta

from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from assistant.models import Channel, Conversation

COOKIE = "forecourt_visitor"
REMEMBERED_FOR = timedelta(days=365)
SALT = "forecourt.visitor"


def visitor_of(request: HttpRequest) -> uuid.UUID | None:
    try:
        return uuid.UUID(signing.Signer(salt=SALT).unsign(request.COOKIES.get(COOKIE, "")))
    except signing.BadSignature:
        return None


def introduce(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Give a new visitor their token with a page. Nothing is stored until they send a message."""
    if visitor_of(request) is None:
        token = signing.Signer(salt=SALT).sign(uuid.uuid4().hex)
        response.set_cookie(
            COOKIE, token, REMEMBERED_FOR, secure=bool(request.is_secure()), httponly=True, samesite="Lax"
        )
    return response


def own_conversation(request: HttpRequest, public_id: uuid.UUID) -> Conversation:
    """Someone else's conversation looks exactly like one that doesn't exist."""
    if (visitor := visitor_of(request)) is None:
        raise Http404
    return get_object_or_404(Conversation, public_id=public_id, visitor=visitor, channel=Channel.WEB)


def address_of(request: HttpRequest) -> str:
    """The visitor's network address. Behind a trusted proxy the server has already put the real one here."""
    return str(request.META.get("REMOTE_ADDR", ""))
