"""Which policy file governs each lab. An output folder remembers those that it was given."""

from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from judge.course.fingerprint import digest
from judge.errors import UsageError
from judge.i18n import _
from judge.ledger.adjusting import Terms
from judge.ledger.store import path_from, path_to, read_ledger, write_whole
from judge.reports.folder import LEDGER

USUAL_NAME = "policy.yaml"


class Policies(Struct, frozen=True):
    terms: dict[str, Terms]
    """By lab."""
    files: dict[str, bytes]
    """Each file that is still of use, the latest first, by its path from the output folder."""
    remarks: list[str]

    def keep_copies(self, out: Path) -> None:
        for name, content in self.files.items():
            write_whole(_copy(out, name), content)


def open_policies(
    out: Path, given: Path | None, remembered: list[str], course: Path, labs: Collection[str] | None
) -> Policies:
    """A lab is governed by the latest file that names it. One that names none ends them all."""
    files = {path_from(out, given): given} if given else {}
    for name in remembered:
        files.setdefault(name, path_to(out, name))
    if (usual := course / USUAL_NAME).is_file():
        files.setdefault(path_from(out, usual), usual)
    policies = Policies({}, {}, [])
    if not files:
        return policies
    from judge.ledger.policy_file import read_policy

    for name, file in files.items():
        gone = file is not given and not file.exists() and _copy(out, name).is_file()
        source = _copy(out, name) if gone else file
        policy = read_policy(source, None if gone else labs)
        governed = {lab: terms for lab, terms in policy.items() if lab not in policies.terms}
        if governed or not policies.files:
            policies.terms.update(governed)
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
    return policies


def require_applied(out: Path) -> None:
    """The stored final scores are of no use if a policy has been written or edited since."""
    if (ledger := read_ledger(out)) is None:
        return
    course = path_to(out, ledger.course) if ledger.course else out / LEDGER
    for name, content in open_policies(out, None, ledger.policies, course, None).files.items():
        copy = _copy(out, name)
        if name not in ledger.policies or (copy.is_file() and copy.read_bytes() != content):
            message = _(
                "{file} has changed since the scores in {folder} were written. Run `labjudge "
                "report` with that --out to apply it, and export again."
            )
            raise UsageError(message.format(file=path_to(out, name), folder=out))


def _copy(out: Path, name: str) -> Path:
    return out / LEDGER / f"policy-{digest(name)[:12]}.yaml"
