from django.http import HttpResponse


def refusal_of(reason: str, status: int = 400) -> HttpResponse:
    """A refusal in plain text, which the page's script shows as it is."""
    return HttpResponse(reason, "text/plain; charset=utf-8", status)
