"""New passwords and tokens that a page can show again, though the site stores only their hashes.

Each is derived from a key in the page's address and the browser's CSRF cookie. The server keeps no
copy of that cookie, and the next login replaces it.
"""

import secrets
from datetime import timedelta

from django.core.signing import BadSignature, TimestampSigner
from django.middleware.csrf import get_token
from django.utils.crypto import salted_hmac

from judge.web.models import Request

SHOWN_FOR = timedelta(hours=1)
_SALT = "labjudge.new_secrets"


def new_key() -> str:
    return TimestampSigner(salt=_SALT).sign(secrets.token_hex(16))


def is_fresh(key: str) -> bool:
    try:
        return bool(TimestampSigner(salt=_SALT).unsign(key, SHOWN_FOR))
    except BadSignature:
        return False


def derive(request: Request, key: str, purpose: object) -> bytes:
    if "CSRF_COOKIE" not in request.META:
        get_token(request)
    parts = request.user.pk, request.META["CSRF_COOKIE"], key, purpose
    return salted_hmac(_SALT, ascii(parts), algorithm="sha256").digest()
