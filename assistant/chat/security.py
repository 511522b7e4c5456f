from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CsrfViewMiddleware

# Photos may live on a feed's own host. Everything else comes from here, and nothing runs inline.
POLICY = "default-src 'self'; img-src 'self' https: http: data:; object-src 'none'; base-uri 'none'; form-action 'self'"


def content_security_policy(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        inline_styles = "; style-src 'self' 'unsafe-inline'" if request.path.startswith("/admin/") else ""
        response.setdefault("Content-Security-Policy", f"{POLICY}; frame-ancestors 'none'{inline_styles}")
        return response

    return middleware


class CsrfMiddleware(CsrfViewMiddleware):
    pass
