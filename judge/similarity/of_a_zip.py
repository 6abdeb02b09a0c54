"""Compare one lab's submissions for the website, in a process of its own."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import replace

from judge.course.folder import Course
from judge.i18n import _, speaking
from judge.intake.download import open_download

_TOP = 50


def compare(course: Path, name: str, file: Path, names: Mapping[str, str], language: str) -> str:
    """The pairs as HTML. `file` is a zip with a folder for each student."""
    # Imported here, so that the process which serves pages loads no NumPy.
    from judge.similarity.ranking import rank
    from judge.similarity.reading import Reader, starter_code
    from judge.similarity.report import pairs_html

    with speaking(language), ExitStack() as stack:
        (lab,) = Course(course).read_banks([name])
        students = open_download(file, [lab], stack, None).students
        named = (replace(each, name=names.get(each.id, "")) for each in students)
        read = [code for each in named for code in Reader([lab], []).read(each)]
        more = _("These are the first {count}. For all, run `similar` on the submissions' zip.")
        ranking = rank(lab, read, starter_code(lab, []))
        return pairs_html([ranking], _TOP, more.format(count=_TOP).replace("`", ""))
