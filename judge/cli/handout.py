"""`labjudge handout DIR`."""

import tempfile
from argparse import Namespace
from functools import partial
from pathlib import Path

from judge.authoring.handout import check_shareable, lab_part, prove, readme
from judge.authoring.writing import earlier_handout, replace_handout, with_manifest, write_new
from judge.cli.console import sandbox_for_own_code, with_progress
from judge.course.folder import Course, find_course
from judge.course.lab_files import placeholder_statements
from judge.errors import UsageError
from judge.i18n import _, language
from judge.parallel import usable_cores
from judge.reports.statement import statement_faults
from judge.reports.wording import unwritten_statement
from judge.text import one_line
from judge.verify.draws import LabSetup


def run(options: Namespace) -> int:
    course, folder = find_course(options.course), options.folder
    labs = course.labs(options.lab)
    if any(folder.resolve().is_relative_to(part.resolve()) for part in course.secrets[1:]):
        message = _("{folder} is inside the course's own files. Choose a folder beside them.")
        raise UsageError(message.format(folder=folder))
    earlier_handout(folder)
    for lab in labs:
        check_shareable(course, lab)
    sandbox_name = sandbox_for_own_code(options)
    print(one_line(_("Course: {folder}").format(folder=course.root)), flush=True)
    files = {"README.md": readme(labs).encode()}
    for lab in labs:
        setup = LabSetup(course, lab, sandbox_name, language())
        track = partial(with_progress, label=one_line(lab.id))
        part = lab_part(setup, options.jobs or usable_cores(), track)
        with tempfile.TemporaryDirectory() as trial:
            write_new(Path(trial), with_manifest(part.files))
            prove(Course(Path(trial).resolve()), setup)
        files |= part.files
        line = _("{lab}: {inputs} inputs; hidden cases left out: {hidden}; hooks shared: {hooks}")
        counts = {"inputs": part.inputs, "hidden": part.withheld_cases}
        hooks = ", ".join(lab.shared) or "-"
        print(one_line(line.format(lab=lab.id, hooks=hooks, **counts)), flush=True)
        for file in placeholder_statements(lab):
            print(unwritten_statement(file))
        for fault in statement_faults(lab):
            print(fault)
    files = with_manifest(files)
    replace_handout(folder, files)
    done = _("Wrote {folder} ({size} KB). Give students the whole folder.")
    print(one_line(done.format(folder=folder, size=sum(map(len, files.values())) // 1000)))
    return 0
