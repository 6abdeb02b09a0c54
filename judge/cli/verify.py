"""`labjudge verify [LAB]`."""

import sys
from argparse import Namespace
from functools import partial

from judge.cli.console import sandbox_for_own_code, with_progress
from judge.course.folder import find_course
from judge.i18n import language
from judge.parallel import usable_cores
from judge.reports.terminal import Colours
from judge.reports.wording import heading
from judge.text import one_line
from judge.verify.draws import LabSetup
from judge.verify.proof import prove
from judge.verify.report import proof_lines

_NOT_THE_BANKS_FAULT = ("tool_missing", "sandbox_failed", "system")


def run(options: Namespace) -> int:
    course = find_course(options.course)
    labs = course.labs([*options.labs, *options.lab])
    sandbox_name = sandbox_for_own_code(options)
    first = options.seed or 0
    print(heading(course.root, first))
    status = 0
    for lab in labs:
        sys.stdout.flush()
        setup, seeds = (
            LabSetup(course, lab, sandbox_name, language()),
            range(first, first + options.seeds),
        )
        track = partial(with_progress, label=one_line(lab.id))
        proof = prove(setup, seeds, options.jobs or usable_cores(), track)
        print("", *proof_lines(lab, proof, Colours(sys.stdout)), sep="\n")
        broke = any(hole.code in _NOT_THE_BANKS_FAULT for hole in proof.holes)
        status = max(status, 3 if broke else 0 if proof.proven else 1)
    return status
