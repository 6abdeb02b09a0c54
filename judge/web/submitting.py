"""Check and store a submission: the one way in, for the pages and the API."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta
from hashlib import sha256
from pathlib import PurePosixPath

import msgspec
from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone

from judge import i18n
from judge.authoring.starter import starters
from judge.bank.model import Lab
from judge.course.supplied import parts_of, with_provided
from judge.errors import UsageError
from judge.grading.own_input import OwnInput, read_own_input
from judge.i18n import _, speaking
from judge.intake.limits import MAX_FILE_MB, most_mb
from judge.intake.submission import read_upload, read_uploads
from judge.intake.supplied import answer_language
from judge.languages.base import read_source
from judge.languages.model import Code, Unusable
from judge.languages.registry import LANGUAGES, is_header
from judge.notes import Note
from judge.reports.wording import sentence
from judge.web import limits, queue
from judge.web.models import Kind, Member, Opening, RunInput, State, Submission
from judge.web.openings import openings_for, window, window_with
from judge.web.uploads import Refused, Upload, check_size, packed, unpacked
from judge.web.versions import lab_of

_MINUTE = timedelta(minutes=1)
_ATTEMPT = Q(kind=Kind.SCORED) & ~Q(verdict="judge_error")
"""The judge's fault costs no attempt."""


def receive(
    member: Member,
    opening: Opening,
    file_name: str,
    content: bytes,
    kind: str = Kind.SCORED,
    key: str = "",
    more: Sequence[Upload] = (),
    own_input: OwnInput | None = None,
) -> Submission:
    """Store a submission of this file and any `more`, committed on return. Zips are opened.

    The same `key` and file give the first one again, and so does the code that was scored last.
    """
    now = timezone.now()
    lab, files = lab_of(opening), unpacked([(file_name, content), *more])
    name, language = _check_files(lab, files, kind)
    if own_input is not None:
        _check_input(lab, own_input)
    content = files.pop(name)
    if files:
        name, content = f"{lab.file}.zip", packed({name: content} | dict(sorted(files.items())))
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
        if own_input is not None:
            runs = member.submissions.filter(kind=Kind.RUN, state=State.DONE).only("pk")
            runs.filter(received_at__lt=now - _MINUTE).delete()
            typed = msgspec.json.encode(own_input).decode()
            RunInput.objects.create(submission=submission, typed=typed)
        transaction.on_commit(lambda: queue.announce(submission.pk))
    return submission


def attempts_used(member: Member, opening: Opening) -> int:
    return Submission.objects.filter(_ATTEMPT, member=member, opening=opening).count()


def has_examples(lab: Lab) -> bool:
    """Whether there is anything for a trial to run."""
    return not all(entry.hidden for entry in lab.entries)


def suffixes_of(lab: Lab) -> list[str]:
    """Of the files that can be a lab's main one."""
    found: list[str] = []
    for name in lab.languages:
        headers = [*map(is_header, parts_of(lab, name))] or [False]
        found += () if all(headers) else LANGUAGES[name].suffixes
        found += LANGUAGES[name].header_suffixes if any(headers) else ()
    return [*dict.fromkeys(found)]


def _check_files(lab: Lab, files: dict[str, bytes], kind: str) -> tuple[str, str]:
    """The name of the main file, and its language."""
    several = read_uploads(files, lab) if len(files) > 1 else None
    if len(files) != 1 and not several:
        message = _("None of these files answers this lab. Send one that ends in one of: {names}.")
        raise Refused("file", message.format(names=", ".join(suffixes_of(lab))))
    name = several.file if several else next(iter(files))
    language = _language_of(lab, name)
    check_size(len(files[name]), most_mb(name) * limits.MB)  # Past these, no grader would read it.
    text = _text_of(name, files[name])
    check_size(len(text), MAX_FILE_MB * limits.MB)
    if not text:
        raise Refused("file", _("There is no code in what you sent, so no attempt was used."))
    work = several or read_upload(name, files[name], language) if lab.hand_in[1:] else None
    if work and isinstance(work.code, Code):
        try:
            with_provided(work.code, lab)
        except Unusable as unusable:  # A part is missing.
            raise Refused("file", sentence(unusable.problem)) from None
    helpers = several.code.helpers if several and isinstance(several.code, Code) else ()
    if kind == Kind.SCORED and _are_starters(lab, {text, *(h.text.strip() for h in helpers)}):
        raise Refused("file", _("This is still the starter code, so no attempt was used."))
    if kind == Kind.TRIAL and not has_examples(lab):
        raise Refused("file", _("This lab has no examples to try."))
    return name, language


def _check_input(lab: Lab, own_input: OwnInput) -> None:
    try:
        read_own_input(own_input, lab)
    except UsageError as error:
        raise Refused("input", str(error)) from None


def _language_of(lab: Lab, name: str) -> str:
    path, language = PurePosixPath(name.lower()), answer_language(name, [lab])
    if path.name in (PurePosixPath(each).name.lower() for each in lab.provides):
        raise Refused("file", sentence(Note("provided_file", {"file": name})))
    if language is None or path.suffix not in suffixes_of(lab):
        message = _("This lab does not take `{file}`. Send a file that ends in one of: {names}.")
        raise Refused("file", message.format(file=name, names=", ".join(suffixes_of(lab))))
    return language


def _text_of(name: str, content: bytes) -> str:
    try:
        return read_source(name, content).text.strip() if content.strip() else ""
    except Unusable as unusable:
        raise Refused("file", sentence(unusable.problem)) from None


def _are_starters(lab: Lab, texts: set[str]) -> bool:
    """Whether all are starter files, in English or Thai: the reader may have switched since."""
    for language in i18n.LANGUAGES:
        with speaking(language):
            if texts <= {text.strip() for text in starters(lab).values()}:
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
    limit = None if member.is_staff or kind != Kind.SCORED else opening.attempt_limit
    if limit is not None and attempts_used(member, opening) >= limit:
        message = _("You have used all of your attempts ({limit}) at this lab.")
        raise Refused("attempts", message.format(limit=limit))
    since = now - _MINUTE
    live = Submission.objects.filter(Q(received_at__gt=since) | Q(graded_at=None), member=member.pk)
    # Runs are counted apart, so that they never keep anyone from submitting.
    is_run = kind == Kind.RUN
    rows = live.values_list("received_at", "graded_at", "kind")
    times = [(received, graded) for received, graded, its in rows if (its == Kind.RUN) == is_run]
    recent = [received for received, _graded in times if received > since]
    if len(recent) >= (most := limits.RUNS_EACH_MINUTE if is_run else limits.EACH_MINUTE):
        seconds = math.ceil((min(recent) - since).total_seconds())
        message = (
            _("You may run your code {most} times a minute. Try again in {seconds} s.")
            if is_run
            else _("You may send {most} files a minute. Try again in {seconds} s.")
        )
        raise Refused("rate", message.format(most=most, seconds=seconds), seconds)
    most = limits.RUNS_WAITING if is_run else limits.WAITING
    if sum(graded is None for _received, graded in times) >= most:
        message = _("{most} of your files are still waiting. Send this when one has its result.")
        raise Refused("rate", message.format(most=most), 5)
