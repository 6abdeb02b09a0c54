"""Where a request came from."""

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """Behind the HTTPS proxy, the address that it added: those before it are the client's words."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.SITE.https else ""
    return forwarded.rpartition(",")[2].strip() or str(request.META.get("REMOTE_ADDR", ""))
