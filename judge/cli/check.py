"""`labjudge check FILE`."""

import sys
from argparse import Namespace
from collections.abc import Iterable

from judge import results
from judge.cli.console import sandbox_for_own_code
from judge.course.folder import find_course
from judge.grading.own_file import find_labs, is_success, score, warm_sandbox
from judge.grading.service import new_seed
from judge.reports import terminal
from judge.reports.wording import heading, left_out


def run(options: Namespace) -> int:
    course = find_course(options.course, options.file)
    seed = new_seed() if options.seed is None else options.seed
    sandbox_name = sandbox_for_own_code(options)
    checked = []
    colours = terminal.Colours(sys.stdout)

    def show(lines: Iterable[str]) -> None:
        if not options.json:
            print("".join(f"{line}\n" for line in lines), end="", flush=True)

    with warm_sandbox(course, sandbox_name) as sandbox:
        answers, faults = find_labs(options.file, course, options.lab)
        for fault in faults:
            print(left_out(fault), file=sys.stderr)
        print(heading(course.root, seed), file=sys.stderr if options.json else sys.stdout)
        for answer in answers:
            with score(answer, sandbox, seed) as scored:
                show(["", *terminal.score_lines(scored.result, colours)])
                checked.append(scored.explain())
            show(terminal.feedback_lines(checked[-1], colours, options.steps))
    if options.json:
        used = [sandbox_name] if sandbox_name else []
        run = results.Run(seed=seed, sandbox=bool(used), sandboxes=[*used])
        pieces = results.document(run, map(results.encode, checked))
        print(b"".join(pieces).decode(), end="")
    if any(result.status == "judge_error" for result in checked):
        return 3
    return 0 if all(map(is_success, checked)) else 1
