from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

COMPRESSED_ALREADY = ("image/jpeg", "image/png", "image/webp")


class CompressionMiddleware(GZipMiddleware):
    """Gzip would make a photo no smaller, and would cost it its Content-Length."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if response.get("Content-Type") in COMPRESSED_ALREADY:
            return response
        return super().process_response(request, response)
