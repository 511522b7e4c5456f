from collections.abc import Callable, Iterable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_SECRET_LENGTH
from django.utils.cache import patch_vary_headers
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from assistant.chat.refusals import refusal_of
from assistant.chat.visitor import HEADER, is_framed, visitor_of

# Photos may live on a feed's own host. Everything else comes from here, and nothing runs inline.
POLICY = "default-src 'self'; img-src 'self' https: http: data:; object-src 'none'; base-uri 'none'; form-action 'self'"


def allow_framing(response: HttpResponse, origins: Iterable[str]) -> HttpResponse:
    ancestors = " ".join(origins) or "'none'"
    response["Content-Security-Policy"] = f"{POLICY}; frame-ancestors {ancestors}"
    return response


def content_security_policy(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not response.has_header("Content-Security-Policy"):
            inline_styles = "; style-src 'self' 'unsafe-inline'" if _is_admin(request) else ""
            response["Content-Security-Policy"] = f"{POLICY}; frame-ancestors 'none'{inline_styles}"
        return response

    return middleware


def _is_admin(request: HttpRequest) -> bool:
    return request.path_info.startswith("/admin/")


def framed_csrf_secret(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """A frame has no cookie to keep Django's CSRF secret in, so there it is derived from the visitor's own token."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if is_framed(request) and not _is_admin(request):
            if (visitor := visitor_of(request)) is None:
                # The frame's script answers this by starting afresh.
                return refusal_of(_("This chat has expired. Please reload the page."), 401)
            secret = salted_hmac("forecourt.csrf", visitor.hex, algorithm="sha256").hexdigest()[:CSRF_SECRET_LENGTH]
            request.COOKIES[settings.CSRF_COOKIE_NAME] = secret
        response = get_response(request)
        patch_vary_headers(response, [HEADER])
        if is_framed(request):
            # Where the browser does take the frame's cookies, this one would replace the secret of other tabs.
            response.cookies.pop(settings.CSRF_COOKIE_NAME, None)
        return response

    return middleware
