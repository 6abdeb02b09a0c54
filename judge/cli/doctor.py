"""`labjudge doctor`."""

import sys
from argparse import Namespace

from judge.course.folder import find_course
from judge.course.languages import description_files, read_descriptions
from judge.grading.selftest import try_language, try_protections
from judge.i18n import _
from judge.languages.registry import BUILT_IN, LANGUAGES
from judge.reports.terminal import Colours
from judge.reports.wording import error_line, sentence
from judge.sandbox.choice import open_sandbox, why_no_sandbox


def run(options: Namespace) -> int:
    course = find_course(None)
    own = read_descriptions(course.root, description_files(course.root))
    colours, reason = Colours(sys.stdout), why_no_sandbox()
    if reason:
        print(colours("red", _("There is no sandbox here: {reason}.").format(reason=reason)))
    else:
        from judge.sandbox.landlock import abi

        print(
            colours(
                "bold", _("The sandbox uses Landlock (ABI {abi}) and seccomp.").format(abi=abi())
            )
        )
    healthy = not reason
    with open_sandbox(confined=not reason) as sandbox:
        print(_("Graded code is stopped from:"))
        for name, held in try_protections(sandbox):
            healthy = healthy and held
            print(f"  {colours.mark(held)} {_(name)}", flush=True)
        print(_("Languages:"))
        for name in LANGUAGES:
            problem = try_language(sandbox, name)
            why = f": {sentence(problem)} {error_line(problem)}".rstrip() if problem else ""
            missing = problem is not None and problem.code == "tool_missing"
            healthy = healthy and (missing or not problem)
            optional = name not in BUILT_IN and name not in own
            mark = "-" if missing and optional else colours.mark(not problem)
            print(f"  {mark} {name}{why}", flush=True)
    return 0 if healthy else 3
