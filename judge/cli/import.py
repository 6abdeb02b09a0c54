"""`labjudge import PATH`."""

from argparse import Namespace
from pathlib import Path

from judge.authoring.importing.adding import add_lab, default_id, recognise
from judge.course.folder import Course, course_around
from judge.errors import UsageError
from judge.i18n import _
from judge.text import one_line


def run(options: Namespace) -> int:
    """Outside any course this starts one, as `new` does."""
    here, path = Path.cwd(), options.path
    course = Course(options.course) if options.course else course_around(here) or Course(here)
    course.refuse_handout()
    if course.root.resolve().is_relative_to(path.resolve()):
        message = _("The lab would be written into {path}. Give --course a folder outside it.")
        raise UsageError(message.format(path=path.resolve()))
    lab = options.lab or default_id(path)
    imported = recognise(path, lab)
    if add_lab(course, lab, imported):
        said = _("Imported {lab} ({source}) into the course in {folder}.")
    else:
        said = _("The course in {folder} has {lab} ({source}) already. Nothing was changed.")
    print(one_line(said.format(lab=lab, source=imported.source, folder=course.root.resolve())))
    if imported.left_out:
        print(_("Not carried over:"))
        print(*(f"  {one_line(each)}" for each in imported.left_out), sep="\n")
    if any(name.lower().startswith("solution") for name in imported.files):
        print(_("Prove it with `labjudge verify {lab}`.").format(lab=lab))
    else:
        print(_("Try it on a right answer with `labjudge check FILE --lab {lab}`.").format(lab=lab))
    return 0
