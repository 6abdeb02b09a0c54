"""`labjudge export`."""

from argparse import Namespace

from judge.batch.export import ExportOptions, export_scores
from judge.batch.output_folder import OutputFolder
from judge.batch.policies import chosen_labs
from judge.course.folder import find_course
from judge.errors import UsageError
from judge.gradebook import summary
from judge.i18n import _
from judge.text import one_line


def run(options: Namespace) -> int:
    if options.column is not None and (not options.gradebook or len(set(options.lab)) > 1):
        raise UsageError(_("--column goes with --gradebook and one --lab."))
    if options.gradescope:
        return _autograder(options)
    asked = ExportOptions(
        labs=options.lab,
        gradebook=options.gradebook,
        column=options.column,
        course=options.course,
        zero_missing=options.zero_missing,
    )
    exported = export_scores(OutputFolder(options.out), asked)
    filled = exported.filled
    for lab, each in filled.items():
        print(one_line(summary.headline(each, lab)))
        for heading, students in summary.remarks(each):
            print(f"  {heading}: {len(students)}", *map(one_line, students), sep="\n    ")
    if any(each.earlier for each in filled.values()):
        print(_("To write 0 over those earlier grades, add --zero-missing."))
    if any(each.formulas for each in filled.values()):
        print(_("Excel updates this workbook's formulas; in LibreOffice, press Ctrl+Shift+F9."))
    if exported.gradebook:
        print(_("Gradebook to upload: {file}").format(file=one_line(str(exported.gradebook))))
    for file in exported.feedback:
        print(_("Feedback files for Moodle: {file}").format(file=one_line(str(file))))
    if exported.unchecked:
        warning = _(
            "If this is group work, do not upload these: Moodle would give them to other students. "
            "First grade again with the worksheet as --roster."
        )
        print(warning)
    if withheld := exported.withheld:
        heading = _("No feedback file, as Moodle might give it to somebody else")
        print(f"{heading}: {len(withheld)}", *map(one_line, withheld), sep="\n  ")
    print(_("Scores: {file}").format(file=one_line(str(exported.workbook))))
    return 3 if any(each.unscored for each in filled.values()) else 0


def _autograder(options: Namespace) -> int:
    from judge.gradescope.package import write_autograder

    course = find_course(options.course)
    labs = chosen_labs(options.lab, OutputFolder(options.out), None, course)
    file = write_autograder(course, labs, options.out, options.seed, options.no_sandbox)
    line = _("Autograder for {labs} of the course {course}: {file}")
    print(
        one_line(line.format(labs=", ".join(lab.id for lab in labs), course=course.root, file=file))
    )
    return 0
