"""`labjudge courses`."""

import re
from argparse import Namespace

from judge.cli.website import show_login, site_of
from judge.course.folder import find_course
from judge.errors import UsageError
from judge.gradebook.normalise import LONGEST, tidy
from judge.i18n import _
from judge.text import visible


def run(options: Namespace) -> int:
    site = site_of(options)
    from judge.web import setup

    setup.connect(site)
    from django.db import transaction

    from judge.web.models import Course

    if options.add or options.id or options.title or options.instructor:
        with transaction.atomic():
            login = _save(options)
        if login:
            show_login(*login)
    for course in Course.objects.order_by("pk"):
        ended = _("Ended") if course.ended else ""
        print(visible("  ".join(filter(None, (course.address, course.name, course.folder, ended)))))
    return 0


def _save(options: Namespace) -> tuple[str, str] | None:
    """Add or change a course. Gives the instructor's login, if it is new."""
    from judge.web import setup
    from judge.web.models import Course

    folder = find_course(options.add) if options.add else None
    slug = options.id or re.sub("[^a-z0-9]+", "-", folder.root.name.lower() if folder else "")
    if not re.fullmatch("[a-z0-9][a-z0-9-]{0,59}", slug):
        raise UsageError(_("Give --id up to 60 small letters, digits and hyphens, such as cs101."))
    known, instructor = Course.objects.filter(slug=slug).first(), tidy(options.instructor or "")
    if not (known or (folder and instructor)):
        raise UsageError(_("A new course needs --add FOLDER and --instructor USERNAME."))
    course = known or Course(slug=slug)
    if folder:
        folder.refuse_handout()
        folder.banks()
        if known and not options.id and known.folder != str(folder.root):
            message = _("Another course has the id `{id}`. Give --id: another, or this to move it.")
            raise UsageError(message.format(id=slug))
        course.folder, course.title = str(folder.root), course.title or folder.root.name
    course.title = tidy(options.title or course.title)[:LONGEST]
    course.save()
    password = instructor and setup.appoint(course.pk, instructor[:LONGEST])
    return (instructor, password) if password else None
