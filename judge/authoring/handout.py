"""Put together what students get, and prove that `check` works on it."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from judge.authoring.handout_pool import draws_ahead, make_pool
from judge.authoring.public_bank import public_bank
from judge.authoring.starter import starters
from judge.bank.hooks import Hooks
from judge.bank.model import CourseFile, Lab
from judge.course.folder import Course, complete
from judge.course.lab_files import (
    mistake_files,
    pip_requirements,
    placeholder_statements,
    solution_files,
    solution_part,
)
from judge.course.languages import files_for
from judge.course.manifest import own_version
from judge.errors import JudgeFault, UsageError
from judge.grading.own_file import Answer, check
from judge.i18n import LANGUAGES, _, language, pick, speaking
from judge.intake.submission import read_course_program
from judge.kinds.suite.handout import public_files
from judge.notes import Note
from judge.reports.pages import environment
from judge.reports.statement import embedded, render
from judge.reports.wording import sentence
from judge.sandbox.choice import open_sandbox
from judge.text import decode
from judge.verify.draws import LabSetup
from judge.verify.proof import Tracker


class Part(Struct, frozen=True):
    """One lab's part of a handout."""

    files: dict[str, bytes]
    inputs: int
    withheld_cases: int


def check_shareable(course: Course, lab: Lab) -> None:
    """Refuse, before any long work, a lab that cannot be handed out as it stands."""
    bank = course.banks()[lab.id]
    if lab.suite and lab.suite.fault:
        raise UsageError(f"{bank}: {sentence(lab.suite.fault)}")
    if lab.kind == "tests_for":
        message = _(
            "{bank}: checking students' tests takes the right program, which they must not have. "
            "Leave this lab out with --lab."
        )
        raise UsageError(message.format(bank=bank))
    if all(entry.hidden for entry in lab.entries):
        raise _nothing_to_show(bank)
    secrets = {file.resolve() for file in (*solution_files(lab), *mistake_files(lab))}
    secrets |= {file.resolve() for part in lab.hand_in if (file := solution_part(lab, part))}
    for file in (lab.folder / name for name in lab.shared):
        if not file.is_file():
            message = _("{bank}: `share` names {file}, which is not there. Correct the name.")
            raise UsageError(message.format(bank=bank, file=file))
        if file.resolve() in secrets:
            message = _("{bank}: {file} is a solution or a known mistake. Take it out of `share`.")
            raise UsageError(message.format(bank=bank, file=file))
    hooks = (hook for f in lab.functions.values() for hook in (f.reader, f.checker) if hook)
    for needed in (*(CourseFile(f"{h.module}.py", h.place) for h in hooks), lab.interactor):
        if needed and needed.name not in lab.shared:
            message = _(
                "Students cannot check their work without {file}. If it does not give the "
                "solution away, add `share: [{file}]` to the bank; else leave this lab out "
                "with --lab."
            )
            raise UsageError(f"{needed.place}: {message.format(file=needed.name)}")


def lab_part(setup: LabSetup, jobs: int, track: Tracker) -> Part:
    course, lab = setup.course, setup.lab
    bank, draws = course.banks()[lab.id], draws_ahead(Hooks(lab))
    if not any(draws):
        raise _nothing_to_show(bank)
    tests = public_files(lab) if lab.suite else {}
    pooled = make_pool(setup, draws, jobs, track)
    statements = sorted({*lab.folder.glob("statement*.*")} - {*placeholder_statements(lab)})
    shared = [*lab.shared, *lab.provides, *(["messages.yaml"] if lab.shared else [])]
    folders = {
        "testcases": public_bank(bank, lab, [*map(bool, draws)]),
        f"reference/{lab.id}": pooled.files
        | tests
        | {name: file.read_bytes() for name in shared if (file := lab.folder / name).is_file()},
        lab.id: {name: text.encode() for name, text in starters(lab).items()}
        | {file.name: file.read_bytes() for file in lab.data_files}
        | {file.name: file.read_bytes() for file in statements}
        | {name: (lab.folder / name).read_bytes() for name in lab.provides}
        | {name: data for file in statements for name, data in _for_reading(lab, file).items()},
    }
    files = {f"{top}/{name}": data for top, own in folders.items() for name, data in own.items()}
    copied = (*lab.data_files, *files_for(lab, course.root))
    files |= {file.relative_to(course.root).as_posix(): file.read_bytes() for file in copied}
    withheld = sum(len(e.names) for e, own in zip(lab.entries, draws, strict=True) if not own)
    return Part(files, pooled.inputs, withheld)


def _for_reading(lab: Lab, file: Path) -> dict[str, bytes]:
    """A statement's images, and a page that shows them and its formulas, if it has either."""
    text = (decode(file.read_bytes()) or "") if file.suffix == ".md" else ""
    statement = render(text, lab.folder, embedded)
    files = {name: image.read_bytes() for name, image in statement.images.items()}
    if (files or "<math" in statement.html) and not file.with_suffix(".html").exists():
        code = file.stem.rpartition(".")[2]
        with speaking(code if code in LANGUAGES else language()):
            page = environment().get_template("statement.html")
            html = page.render(title=pick(lab.title), statement=statement.html)
        files[file.with_suffix(".html").name] = html.encode()
    return files


def prove(handout: Course, setup: LabSetup) -> None:
    """The shared hooks load without the rest, and the reference passes a check."""
    lab, bank = complete(handout.read_banks([setup.lab.id])[0]), setup.course.banks()[setup.lab.id]
    try:
        for name in {*setup.lab.shared} - {lab.interactor.name if lab.interactor else ""}:
            Hooks(lab).functions_in(name.removesuffix(".py"))
    except JudgeFault as fault:
        raise _unproven(bank, Note.of(fault)) from None
    for solution in solution_files(setup.lab)[:1]:
        with open_sandbox(setup.sandbox_name, handout.secrets) as sandbox:
            reference = read_course_program(solution, setup.lab)
            result = check(Answer(lab, reference), sandbox, seed=0)
        if result.has_fault:
            problems = [case.problem for case in result.cases if case.problem]
            raise _unproven(bank, [*problems, *result.notes][0])


def _nothing_to_show(bank: Path) -> UsageError:
    message = _(
        "{bank}: every case is hidden, so students would have nothing to check. "
        "Give one `visible: true`, or leave this lab out with --lab."
    )
    return UsageError(message.format(bank=bank))


def _unproven(bank: Path, cause: Note) -> UsageError:
    message = _(
        "{bank}: `check` would not work on the handout. {cause} A shared file can import only "
        "other shared files; in place of the solution, use `case.expected`."
    )
    return UsageError(message.format(bank=bank, cause=sentence(cause)))


def readme(labs: Sequence[Lab]) -> str:
    parts = []
    for code in LANGUAGES:
        with speaking(code):
            parts.append(_page(labs, code))
    return "\n".join(parts)


def _page(labs: Sequence[Lab], code: str) -> str:
    steps = _(
        "Install labjudge {version} or later, as your instructor says. Each lab's folder has its "
        "statement and a file to start from. To check your work, open a terminal in this folder:"
    )
    promise = _(
        "A check shows the smallest input on which your program fails, and a hint if it knows "
        "the mistake. Grading draws other inputs."
    )
    rows = "".join(f"- `{lab.id}/`: {pick(lab.title)}\n" for lab in labs)
    first = f"{labs[0].id}/{next(iter(starters(labs[0])))}"
    packages = " ".join(pip_requirements(labs))
    heading = _("Check your labs")
    command = f"labjudge check {first} --lang {code}"
    command = f"python -m pip install {packages}\n    {command}" if packages else command
    return (
        f"# {heading}\n\n{rows}\n{steps.format(version=own_version())}\n\n"
        f"    {command}\n\n{promise}\n"
    )
