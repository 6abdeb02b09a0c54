"""API tokens. Only their digests are stored."""

import secrets
from base64 import urlsafe_b64encode
from datetime import timedelta
from hashlib import sha256

from django.utils import timezone

from judge.web.models import Token, User

_NOTED_EVERY = timedelta(minutes=1)
"""A client that polls must not write to the database each time."""


def issue_token(user: User, name: str = "", secret: bytes | None = None) -> str:
    text = _text(secret or secrets.token_bytes(32))
    Token.objects.create(user=user, name=name, digest=_digest(text))
    return text


def token_from(user: User, secret: bytes) -> str | None:
    """The token that was issued with this secret, unless it is revoked."""
    text = _text(secret)
    return text if user.tokens.filter(digest=_digest(text)).exists() else None


def owner_of(text: str) -> User | None:
    found = Token.objects.select_related("user").filter(digest=_digest(text))
    token, now = found.filter(user__memberships__is_active=True).first(), timezone.now()
    if token is None:
        return None
    if token.last_used_at is None or now - token.last_used_at > _NOTED_EVERY:
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token.user


def _text(secret: bytes) -> str:
    return "lj_" + urlsafe_b64encode(secret).decode().rstrip("=")


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()
