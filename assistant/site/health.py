from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from search.models import Installation


@never_cache
def healthz(_request: HttpRequest) -> JsonResponse:
    try:
        healthy = Installation.objects.exists()
    except Error:
        healthy = False
    return JsonResponse({"database": "ok" if healthy else "unavailable"}, status=200 if healthy else 503)
