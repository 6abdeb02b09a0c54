"""Find which policy file governs each lab, and apply it to the class or say why it cannot be."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from math import inf
from pathlib import Path
from typing import NoReturn

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.document import choose_from
from judge.bank.model import Lab
from judge.batch.ledger import LabWork, Ledger, StoredPerson
from judge.batch.marks import class_marks
from judge.batch.output_folder import OutputFolder
from judge.course.folder import Course
from judge.errors import UsageError
from judge.i18n import _
from judge.policy import (
    BY_STUDENT,
    NO_MARKS,
    Adjusted,
    Assignment,
    Extension,
    LabPolicy,
    NeedsTime,
    Receipt,
    adjust,
)
from judge.reports.wording import points
from judge.scores.sheet import LabColumn

USUAL_NAME = "policy.yaml"


class Policies(Struct, frozen=True):
    """The policy files of one run."""

    by_lab: dict[str, LabPolicy]
    files: dict[str, bytes]
    """Each file that is still of use, the latest first, by its path from the output folder."""
    remarks: list[str]


def open_policies(
    folder: OutputFolder,
    given: Path | None,
    remembered: list[str],
    course: Path | None,
    labs: Collection[str] | None,
) -> Policies:
    """Read the policy files: the one given, those that the folder remembers, and the course's.

    A lab is governed by the latest file that names it. One that names none ends them all.
    """
    files = {folder.relative(given): given} if given else {}
    for name in remembered:
        files.setdefault(name, folder.absolute(name))
    usual = course / USUAL_NAME if course else None
    if usual and usual.is_file():
        files.setdefault(folder.relative(usual), usual)
    policies = Policies({}, {}, [])
    if not files:
        return policies
    from judge.scores.policy_file import read_policy

    for name, file in files.items():
        gone = file is not given and not file.exists() and folder.policy_copy(name).is_file()
        source = folder.policy_copy(name) if gone else file
        policy = read_policy(source, None if gone else labs)
        governed = {lab: _in(file, p) for lab, p in policy.items() if lab not in policies.by_lab}
        if governed or not policies.files:
            policies.by_lab.update(governed)
            policies.files[name] = source.read_bytes()
        if gone and governed:
            message = _(
                "{file} is gone, so the copy kept at {copy} was used. Give --policy its new place."
            )
            policies.remarks.append(message.format(file=file, copy=source))
        elif file == usual and len(governed) < len(policy):
            message = _("{file} was not used for {labs}, as another policy was given for them.")
            passed_over = ", ".join(lab for lab in policy if lab not in governed)
            policies.remarks.append(message.format(file=file, labs=passed_over))
        if not policy and len(policies.files) == 1 and name in policies.files:
            break
    _require_whole_assignments(policies.by_lab)
    return policies


def _in(file: Path, policy: LabPolicy) -> LabPolicy:
    """The policy with its spreadsheet's path taken from the folder of `file`."""
    marks = policy.marks_file
    return replace(policy, marks_file=marks and replace(marks, path=file.parent / marks.path))


def assignments_in(policies: Mapping[str, LabPolicy]) -> list[Assignment]:
    return [*dict.fromkeys(each.assignment for each in policies.values() if each.assignment)]


def chosen_labs(
    names: Sequence[str], folder: OutputFolder, given: Path | None, course: Course
) -> list[Lab]:
    """The labs that --lab names, where an assignment stands for all of its own."""
    if not set(names) <= course.banks().keys():
        policies = open_policies(folder, given, folder.policy_names(), course.root, None)
        parts = {each.id: each.labs for each in assignments_in(policies.by_lab)}
        known = [*course.banks(), *parts]
        for unknown in (name for name in names if name not in known):
            message = _("{folder} has no lab `{name}`.").format(folder=course.root, name=unknown)
            raise UsageError(f"{message} {choose_from(unknown, known)}")
        names = [*dict.fromkeys(lab for name in names for lab in parts.get(name, [name]))]
    return course.labs(names)


def _require_whole_assignments(policies: Mapping[str, LabPolicy]) -> None:
    """Refuse a second file that takes a lab out of its assignment, or reuses the id."""
    first: dict[str, Assignment] = {}
    for policy in policies.values():
        if not (assignment := policy.assignment):
            continue
        parts = {policies[lab].assignment for lab in assignment.labs}
        if parts != {first.setdefault(assignment.id, assignment)}:
            message = _(
                "{place}: another policy file also names `{name}` or one of its labs. Keep an "
                "assignment and its labs in one file."
            )
            raise UsageError(message.format(place=policy.places["lab", ""], name=assignment.id))


def require_applied(folder: OutputFolder, ledger: Ledger) -> None:
    """Refuse the stored final scores if a policy or its marks were written or edited since."""
    for file in _changed_files(folder, ledger):
        message = _(
            "{file} has changed since the scores in {folder} were written. Run `labjudge "
            "report` with that --out to apply it, and export again."
        )
        raise UsageError(message.format(file=file, folder=folder.path))


def _changed_files(folder: OutputFolder, ledger: Ledger) -> Iterator[Path]:
    course = folder.absolute(ledger.course) if ledger.course else None
    policies = open_policies(folder, None, ledger.policies, course, None)
    for name, content in policies.files.items():
        copy = folder.policy_copy(name)
        if name not in ledger.policies or (copy.is_file() and copy.read_bytes() != content):
            yield folder.absolute(name)
    shown = ledger.shown_lab_ids()
    people = [person for person in ledger.people if person.takes_part(shown)]
    for lab, policy in policies.by_lab.items():
        if policy.marks_file and lab in shown:
            rubric = ledger.labs[lab].rubric
            marks, _remarks = class_marks(lab, rubric, policy, ledger.people, folder.path)
            if any(marks.get(each.id, NO_MARKS) != each.work_in(lab).marks for each in people):
                yield policy.marks_file.path


def with_student_ids(
    policies: Mapping[str, LabPolicy], labs: Sequence[LabColumn], people: Sequence[StoredPerson]
) -> tuple[dict[str, LabPolicy], list[str]]:
    """Each lab's policy with students under their own ids, and a remark on each name of nobody."""
    index = _index(people) if policies else []
    by_lab, remarks = {}, []
    for lab in labs:
        policy = policies.get(lab.id, LabPolicy())
        places, ids = dict(policy.places), {}
        taken = set()
        for (kind, typed), place in policy.places.items():
            if kind in BY_STUDENT and typed in getattr(policy, kind):
                student = _find(index, typed, place)
                if student is None:
                    message = _("{place}: no student has the id `{id}`, so this did nothing.")
                    remarks.append(message.format(place=place, id=typed))
                elif (kind, student) in taken:
                    message = _("{place}: {id} is already named above. Remove one of the two.")
                    raise UsageError(message.format(place=place, id=student))
                else:
                    taken.add((kind, student))
                    ids[typed], places[kind, student] = student, place
        for typed, override in policy.overrides.items():
            if abs(override.score) > lab.out_of and not override.out_of:
                message = _("{place}: `{lab}` is out of {most}. Write a score of at most that.")
                place, most = policy.places["overrides", typed], points(lab.out_of)
                raise UsageError(message.format(place=place, lab=lab.id, most=most))
        by_lab[lab.id] = replace(
            policy,
            extensions={ids[key]: each for key, each in policy.extensions.items() if key in ids},
            overrides={ids[key]: each for key, each in policy.overrides.items() if key in ids},
            files={ids[key]: each for key, each in policy.files.items() if key in ids},
            places=places,
        )
    return by_lab, [*dict.fromkeys(remarks)]


def final_score(
    policy: LabPolicy, student: str, work: LabWork, raw: float | None, most: float = inf
) -> Adjusted:
    receipt = work.receipt if work.fingerprint else Receipt()
    if receipt.time and receipt.time.tzinfo is None:
        receipt = replace(receipt, time=receipt.time.replace(tzinfo=policy.zone))
    extension, override = policy.extensions.get(student), policy.overrides.get(student)
    marks = policy.marks.get(student, NO_MARKS).total
    return adjust(raw, policy.rules, receipt, extension, override, most, marks)


def override_basis(policy: LabPolicy, student: str, work: LabWork, most: float) -> float | None:
    """What the lab was out of when this student's override was first applied.

    None unless its meaning depends on that, as that of a bare score above 0 does.
    """
    override = policy.overrides.get(student)
    if not override or override.added or override.out_of or not override.score:
        return None
    unchanged = work.score.by_hand and work.score.final == override.score
    return (work.override_basis if unchanged else None) or most


def lacks_receipt(policy: LabPolicy, student: str, work: LabWork) -> bool:
    return _can_lose(policy, student) and bool(work.fingerprint) and work.receipt == Receipt()


def require_applicable(policy: LabPolicy, person: StoredPerson, work: LabWork) -> None:
    """Refuse a policy that this work's receipt is not enough for, before anything is run."""
    try:
        final_score(policy, person.id, work, None)
    except NeedsTime as lack:
        _refuse_timed(policy, person.id, work.system.title(), lack.rule)
    if not _can_lose(policy, person.id):
        return
    if work.receipt.time and work.receipt.late is None and not policy.rules.deadline:
        message = _(
            "{place}: this lab has a late penalty and no `deadline`. Add one, or `late: none`."
        )
        raise UsageError(message.format(place=policy.places["lab", ""]))
    if work.receipt == Receipt() and any(note.code == "unread_time" for note in person.notes):
        message = _(
            "{place}: the roster's time for {id} could not be read, and this lab's penalty needs "
            "it. Give the worksheet as Moodle wrote it, in English or Thai."
        )
        raise UsageError(message.format(place=policy.places["lab", ""], id=person.id))


def _can_lose(policy: LabPolicy, student: str) -> bool:
    override = policy.overrides.get(student)
    exempt = (override and not override.added) or policy.extensions.get(student) == Extension()
    return bool(policy.rules.flat_percent or policy.rules.percent_each) and not exempt


def _refuse_timed(policy: LabPolicy, student: str, system: str, rule: str) -> NoReturn:
    key, cure = {
        "percent_each": (("late", ""), _("Use a flat penalty, as in `late: {flat: 20%}`.")),
        "grace": (("grace", ""), _("Remove it, or write `grace: 0` under this lab.")),
        "extension": (("extensions", student), _("Write `excused` to waive the penalty.")),
    }[rule]
    message = _(
        "{place}: this rule needs the time of each submission, and a {system} download says only "
        "whether it was late."
    )
    raise UsageError(f"{message.format(place=policy.places[key], system=system)} {cure}")


def _index(people: Sequence[StoredPerson]) -> list[dict[str, set[str]]]:
    """Ways to find a student, the surest first."""
    exact: dict[str, set[str]] = {}
    loose: dict[str, set[str]] = {}
    for person in people:
        exact[person.id] = {person.id}
        for name in (person.id, *person.aliases):
            loose.setdefault(name.casefold(), set()).add(person.id)
    return [exact, loose]


def _find(index: list[dict[str, set[str]]], typed: str, place: str) -> str | None:
    exact, loose = index
    found = sorted(exact.get(typed) or loose.get(typed.strip().casefold()) or set())
    if len(found) > 1:
        message = _("{place}: `{id}` could be any of {people}. Write one of those ids.")
        raise UsageError(message.format(place=place, id=typed, people=", ".join(found[:5])))
    return found[0] if found else None
