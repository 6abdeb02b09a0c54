"""Check that a worker runs the server's labjudge, or the same code could score differently."""

from functools import cache
from importlib.metadata import version

from django.db.models import QuerySet

from judge.course.fingerprint import digest, judge_fingerprint, package_fingerprint
from judge.errors import UsageError
from judge.i18n import _
from judge.web.models import Release


@cache
def fingerprint() -> str:
    return digest(judge_fingerprint(), package_fingerprint(["web/workers", "web/migrations"]))


def publish() -> None:
    own = {"version": version("labjudge"), "fingerprint": fingerprint()}
    Release.objects.update_or_create(pk=1, defaults=own)


def other_release() -> QuerySet[Release]:
    return Release.objects.exclude(fingerprint=fingerprint())


def require_same() -> None:
    if other := other_release().first():
        message = _(
            "The website runs labjudge {theirs}, and this is {ours}. Install the same on both."
        )
        theirs = f"{other.version} ({other.fingerprint[:8]})"
        ours = f"{version('labjudge')} ({fingerprint()[:8]})"
        raise UsageError(message.format(theirs=theirs, ours=ours))
