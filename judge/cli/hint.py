"""`labjudge hint`: write one hint for a group of wrong programs."""

from argparse import Namespace

from judge.batch.groups import members_of
from judge.batch.output_folder import OutputFolder
from judge.batch.run import graded_course
from judge.course.group_hints import save_hint
from judge.errors import UsageError
from judge.i18n import _, ngettext
from judge.text import one_line


def run(options: Namespace) -> int:
    folder = OutputFolder(options.out)
    with folder.locked(), folder.stored_results() as (ledger, records):
        course = graded_course(folder, ledger, options.course)
        members = members_of(options.group, ledger, records)
    if not members:
        message = _("{folder} has no group {group}. Take its number from {page}.")
        names = {"folder": folder.path, "page": folder.class_page_file}
        raise UsageError(message.format(group=options.group, **names))
    course.refuse_handout()
    (lab,) = course.read_banks([members[0].lab])
    words = {"en": options.text, "th": options.thai}
    file = save_hint(lab.folder, members[0], words, options.label)
    message = ngettext(
        "Wrote {file}. Run `labjudge grade` again, and {count} student gets the hint.",
        "Wrote {file}. Run `labjudge grade` again, and {count} students get the hint.",
        len(members),
    )
    print(one_line(message.format(file=file, count=len(members))))
    return 0
