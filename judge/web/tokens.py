"""API tokens. Only their digests are stored."""

import secrets
from datetime import timedelta
from hashlib import sha256

from django.utils import timezone

from judge.web.models import Token, User

_NOTED_EVERY = timedelta(minutes=1)
"""A client that polls must not write to the database each time."""


def issue_token(user: User, name: str = "") -> str:
    text = "lj_" + secrets.token_urlsafe(32)
    Token.objects.create(user=user, name=name, digest=_digest(text))
    return text


def owner_of(text: str) -> User | None:
    found = Token.objects.select_related("user").filter(digest=_digest(text), user__is_active=True)
    token, now = found.first(), timezone.now()
    if token is None:
        return None
    if token.last_used_at is None or now - token.last_used_at > _NOTED_EVERY:
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token.user


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()
