"""Check and store a submission: the one way in, for the pages and the API."""

import math
import unicodedata
from datetime import datetime, timedelta
from hashlib import sha256
from pathlib import PurePosixPath

from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone

from judge import i18n
from judge.authoring.starter import starters
from judge.bank.model import Lab
from judge.course.supplied import parts_of
from judge.i18n import _, speaking
from judge.intake.limits import MAX_FILE_MB, most_mb
from judge.intake.supplied import answer_language
from judge.languages.base import read_source
from judge.languages.model import Unusable
from judge.languages.registry import LANGUAGES, is_header
from judge.notes import Note
from judge.reports.wording import sentence
from judge.web import limits, queue
from judge.web.models import Kind, Member, Opening, Submission
from judge.web.openings import openings_for, window, window_with
from judge.web.versions import lab_of

_STATUS = {"closed": 403, "attempts": 403, "size": 413, "rate": 429, "file": 400, "key": 409}
_MINUTE = timedelta(minutes=1)
_ATTEMPT = Q(kind=Kind.SCORED) & ~Q(verdict="judge_error")
"""The judge's fault costs no attempt."""


class Refused(Exception):
    """A submission that was not stored. Its text is a sentence for the student."""

    def __init__(self, code: str, message: str, retry_seconds: int | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.status = _STATUS[code]
        self.retry_seconds = retry_seconds


def receive(
    member: Member,
    opening: Opening,
    file_name: str,
    content: bytes,
    kind: str = Kind.SCORED,
    key: str = "",
) -> Submission:
    """Store a submission, committed on return.

    The same `key` and file give the first one again, and so does the code that was scored last.
    """
    now = timezone.now()
    name = _plain_name(file_name)
    language = _check_file(lab_of(opening), name, content, kind)
    digest = sha256(PurePosixPath(name).suffix.lower().encode() + b"\0" + content).hexdigest()
    if len(key) > limits.KEY_LENGTH or not key.isprintable():
        key = sha256(key.encode(errors="replace")).hexdigest()
    with transaction.atomic():
        # One person's requests take turns, so that two cannot share the last attempt.
        if connection.features.has_select_for_update:  # SQLite has every writer take turns.
            Member.objects.select_for_update(no_key=True).values("pk").get(pk=member.pk)
        for first in (
            Submission.objects.filter(member=member, opening=opening, key=key) if key else ()
        ):
            if (first.digest, first.kind) != (digest, kind):
                raise Refused("key", _("This key was used for another file. Send a new one."))
            return first
        _check_time(member, opening, now)
        own = Submission.objects.filter(member=member, opening=opening, kind=Kind.SCORED)
        last = own.defer("content", "result").order_by("pk").last()
        if last and (last.digest, last.kind) == (digest, kind) and last.verdict != "judge_error":
            return last
        _check_counts(member, opening, kind, now)
        submission = Submission.objects.create(
            member=member,
            opening=opening,
            kind=Kind(kind),
            file_name=name,
            language=language,
            content=content,
            digest=digest,
            received_at=now,
            key=key,
        )
        transaction.on_commit(lambda: queue.announce(submission.pk))
    return submission


def attempts_used(member: Member, opening: Opening) -> int:
    return Submission.objects.filter(_ATTEMPT, member=member, opening=opening).count()


def has_examples(lab: Lab) -> bool:
    """Whether there is anything for a trial to run."""
    return not all(entry.hidden for entry in lab.entries)


def suffixes_of(lab: Lab) -> list[str]:
    """Of the files that the lab takes."""
    found: list[str] = []
    for name in lab.languages:
        headers = any(map(is_header, parts_of(lab, name)))
        found += LANGUAGES[name].header_suffixes if headers else LANGUAGES[name].suffixes
    return found


def _plain_name(given: str) -> str:
    """A name that any file system takes, and that cannot leave a folder or a zip."""
    name = unicodedata.normalize("NFC", given).replace("\\", "/").rpartition("/")[2]
    name = "".join(c if c.isprintable() and c not in '<>:"|?*' else "_" for c in name).strip()
    stem, dot, suffix = name.rpartition(".")
    stem = stem.lstrip(".").encode()[: 2 * limits.NAME_LENGTH].decode(errors="ignore")
    return f"{stem[: limits.NAME_LENGTH] or 'answer'}.{suffix[:20]}" if dot else suffix[:20]


def _check_file(lab: Lab, name: str, content: bytes, kind: str) -> str:
    _check_size(len(content), limits.FILE_BYTES)
    language = answer_language(name, [lab])
    if name.lower() in (PurePosixPath(each).name.lower() for each in lab.provides):
        raise Refused("file", sentence(Note("provided_file", {"file": name})))
    if language is None or PurePosixPath(name).suffix.lower() not in suffixes_of(lab):
        suffixes = ", ".join(suffixes_of(lab))
        message = _("This lab does not take `{file}`. Send a file that ends in one of: {names}.")
        raise Refused("file", message.format(file=name, names=suffixes))
    _check_size(len(content), most_mb(name) * limits.MB)  # Past these, a grader would not read it.
    try:
        text = read_source(name, content).text.strip() if content.strip() else ""
    except Unusable as unusable:
        raise Refused("file", sentence(unusable.problem)) from None
    _check_size(len(text), MAX_FILE_MB * limits.MB)
    if not text:
        raise Refused("file", _("There is no code in what you sent, so no attempt was used."))
    if kind == Kind.SCORED and _is_starter(lab, text):
        raise Refused("file", _("This is still the starter code, so no attempt was used."))
    if kind == Kind.TRIAL and not has_examples(lab):
        raise Refused("file", _("This lab has no examples to try."))
    return language


def _check_size(size: int, most: int) -> None:
    if size > most:
        message = _("This file is larger than {most} MB. Send only your source code.")
        raise Refused("size", message.format(most=most // limits.MB))


def _is_starter(lab: Lab, code: str) -> bool:
    """Whether this is a starter file, in English or Thai: the reader may have switched since."""
    for language in i18n.LANGUAGES:
        with speaking(language):
            if any(code == text.strip() for text in starters(lab).values()):
                return True
    return False


def _check_time(member: Member, opening: Opening, now: datetime) -> None:
    if member.course.ended:
        raise Refused("closed", _("This lab has ended, so your code was not taken."))
    if member.is_staff:
        return
    usual = window_with(opening, 0, now)
    theirs = opening.section in ("", member.section) or openings_for(member).contains(opening)
    if usual.state == "upcoming" or not theirs:
        raise Refused("closed", _("This lab is not open to you."))
    if not (usual.accepts or window(member, opening, now).accepts):
        raise Refused("closed", _("This lab has ended, so your code was not taken."))


def _check_counts(member: Member, opening: Opening, kind: str, now: datetime) -> None:
    limit = None if member.is_staff or kind == Kind.TRIAL else opening.attempt_limit
    if limit is not None and attempts_used(member, opening) >= limit:
        message = _("You have used all of your attempts ({limit}) at this lab.")
        raise Refused("attempts", message.format(limit=limit))
    since = now - _MINUTE
    live = Submission.objects.filter(Q(received_at__gt=since) | Q(graded_at=None), member=member.pk)
    times = list(live.values_list("received_at", "graded_at"))
    recent = [received for received, _graded in times if received > since]
    if len(recent) >= limits.EACH_MINUTE:
        seconds = math.ceil((min(recent) - since).total_seconds())
        message = _("You may send {most} files a minute. Try again in {seconds} s.")
        raise Refused("rate", message.format(most=limits.EACH_MINUTE, seconds=seconds), seconds)
    if sum(graded is None for _received, graded in times) >= limits.WAITING:
        message = _("{most} of your files are still waiting. Send this when one has its result.")
        raise Refused("rate", message.format(most=limits.WAITING), 5)
