"""`labjudge doctor`."""

import sys
from argparse import Namespace

from judge.cli.console import require_sandbox
from judge.course.folder import find_course
from judge.course.languages import description_files, read_descriptions
from judge.grading.selftest import try_language, try_protections
from judge.i18n import _
from judge.languages.registry import BUILT_IN, LANGUAGES
from judge.reports.terminal import Colours
from judge.reports.wording import error_line, sentence
from judge.sandbox.choice import default_sandbox, open_sandbox, why_no_sandbox
from judge.sandbox.model import SandboxName


def run(options: Namespace) -> int:
    course = find_course(None)
    own = read_descriptions(course.root, description_files(course.root))
    colours = Colours(sys.stdout)
    chosen = require_sandbox(options) if options.sandbox else default_sandbox()
    print(colours("bold" if chosen else "red", _about(chosen)), flush=True)
    healthy = bool(chosen)
    with open_sandbox(chosen) as sandbox:
        print(_("Graded code is stopped from:"))
        for name, held in try_protections(sandbox):
            healthy = healthy and held
            print(f"  {colours.mark(held)} {_(name)}", flush=True)
        print(_("Languages:"))
        for name in LANGUAGES:
            problem = try_language(sandbox, name)
            why = f": {sentence(problem)} {error_line(problem)}".rstrip() if problem else ""
            missing = problem is not None and problem.code in ("tool_missing", "not_in_wasm")
            healthy = healthy and (missing or not problem)
            optional = name not in BUILT_IN and name not in own
            mark = "-" if missing and optional else colours.mark(not problem)
            print(f"  {mark} {name}{why}", flush=True)
    return 0 if healthy else 3


def _about(name: SandboxName | None) -> str:
    if name == "landlock":
        from judge.sandbox.landlock import abi

        return _("The sandbox uses Landlock (ABI {abi}) and seccomp.").format(abi=abi())
    if name == "wasm":
        from judge.sandbox.wasm.sandbox import TIME_FACTOR

        message = _(
            "The sandbox uses Python in WebAssembly, with {factor} times each lab's CPU limit."
        )
        return message.format(factor=TIME_FACTOR)
    return _("There is no sandbox here: {reason}.").format(reason=why_no_sandbox())
