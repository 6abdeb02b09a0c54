"""`labjudge new LAB`."""

from argparse import Namespace
from pathlib import Path

from judge.authoring.scaffold import check_id, lab_files, schema_file
from judge.authoring.writing import write_new
from judge.course.folder import Course, course_around
from judge.i18n import _
from judge.text import one_line


def run(options: Namespace) -> int:
    """Outside any course this starts one, as the example course is not the user's to change."""
    here = Path.cwd()
    course = Course(options.course) if options.course else course_around(here) or Course(here)
    course.refuse_handout()
    check_id(course, options.lab)
    files = lab_files(options.lab, options.kind)
    schema = {
        name: data for name, data in schema_file().items() if not (course.root / name).exists()
    }
    write_new(course.root, files | schema)
    added = _("Added {lab} to the course in {folder}:")
    print(one_line(added.format(lab=options.lab, folder=course.root.resolve())))
    print(*(f"  {name}" for name in files), sep="\n")
    print(
        _("Edit these, then prove the bank with `labjudge verify {lab}`.").format(lab=options.lab)
    )
    return 0
