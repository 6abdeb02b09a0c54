"""The submissions of a lab that look alike."""

import multiprocessing
import tempfile
import threading
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from django.conf import settings
from django.http import HttpResponse

from judge.i18n import language
from judge.similarity.of_a_zip import compare
from judge.web.models import Request
from judge.web.openings import openings_for
from judge.web.staff.exports import ClassWork
from judge.web.staff.views.common import find_opening, lab_page
from judge.web.versions import course_of

_one_at_a_time = threading.Lock()


def similarity(request: Request, pk: int) -> HttpResponse:
    """Every opening of the lab is compared, since code passes between sections."""
    opening = find_opening(request, pk)
    openings = openings_for(request.member).filter(lab=opening.lab)
    sent = openings.filter(submissions__kind="scored", submissions__member__role="student").exists()
    installed = bool(find_spec("copydetect"))
    if not (sent and installed):
        return lab_page(request, "similarity", opening, pairs=None, installed=installed)
    names = dict(request.member.people().values_list("username", "name"))
    with _one_at_a_time, tempfile.TemporaryDirectory(dir=settings.SITE.data) as folder:
        file = Path(folder, "submissions.zip")
        with file.open("wb") as stream:
            ClassWork(openings).write_counting(stream)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
            job = child.submit(compare, course_of(opening), opening.lab, file, names, language())
    return lab_page(request, "similarity", opening, pairs=job.result(), installed=True)
