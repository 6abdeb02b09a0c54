"""Find a course and its labs."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from judge.bank.document import choose_from
from judge.bank.hooks import Hooks
from judge.bank.model import Lab
from judge.course.bank import read_bank
from judge.course.lab_files import check_lab_files, files_below
from judge.course.languages import files_for
from judge.course.manifest import MARKER, is_handout, is_later, needs_version, read_manifest
from judge.course.pool import check_pool
from judge.errors import UsageError
from judge.i18n import _

_PACKAGE = Path(__file__).resolve().parents[1]
RESERVED_IDS = ("student", "name", "total", "max", "notes")
"""The other columns of scores.csv."""


class Course(Struct, frozen=True):
    root: Path

    @property
    def submissions(self) -> Path:
        return self.root / "submissions"

    @property
    def secrets(self) -> tuple[Path, ...]:
        """What no graded code may read. Its parts are named too, as any may be a link."""
        return self.root, self.root / "testcases", self.root / "reference", self.submissions

    def banks(self) -> dict[str, Path]:
        """Each lab's bank, by its id."""
        return {name: files[0] for name, files in self._bank_files().items()}

    def labs(self, chosen: Sequence[str] = ()) -> list[Lab]:
        """The chosen labs, or all. Any fault in their banks is a UsageError."""
        self.refuse_handout()
        return [complete(lab) for lab in self.read_banks(chosen)]

    def refuse_handout(self) -> None:
        if is_handout(self.root):
            message = _(
                "{folder} is a handout, on which only `check` works. Give --course the course."
            )
            raise UsageError(message.format(folder=self.root))

    def read_banks(self, chosen: Sequence[str]) -> list[Lab]:
        """As `labs`, without loading their code to see that they are `complete`."""
        labs, faults = self.read_each(chosen)
        for fault in faults.values():
            raise fault
        return labs

    def read_each(self, chosen: Sequence[str] = ()) -> tuple[list[Lab], dict[str, UsageError]]:
        """The labs whose banks can be read, and by id what is wrong with each of the rest."""
        made_by = read_manifest(self.root).made_by if is_handout(self.root) else None
        banks = self._bank_files()
        for name in chosen:
            if name not in banks:
                message = _("{folder} has no lab `{name}`.").format(folder=self.root, name=name)
                raise UsageError(f"{message} {choose_from(name, banks)}")
        labs, faults = [], {}
        for name in (name for name in banks if name in chosen or not chosen):
            try:
                if len(banks[name]) > 1 or name in RESERVED_IDS:
                    message = _("{file}: the lab id `{name}` is taken. Rename this file.")
                    raise UsageError(message.format(file=banks[name][-1], name=name))
                labs.append(read_bank(banks[name][0], self.root / "reference" / name))
            except UsageError as error:
                later = made_by and is_later(made_by)  # Its bank may have keys that came later.
                faults[name] = needs_version(self.root, made_by) if made_by and later else error
        return labs, faults

    def other_labs(self, labs: Sequence[Lab]) -> list[Lab]:
        """The labs that were not chosen, which still claim their own files. Drafts are left out."""
        others = [name for name in self.banks() if all(lab.id != name for lab in labs)]
        return self.read_each(others)[0] if others else []

    def files_of(self, lab: Lab) -> list[Path]:
        """All that grading a lab reads: its bank, cases, languages and its part of `reference`.

        That part includes whatever lies in no other lab's folder, as hooks may share it.
        """
        banks = self.banks()
        others = {self.root / "reference" / name for name in banks if name != lab.id}
        reference = files_below(self.root / "reference")
        # A case's place is one file of its pair.
        places = {fixed.place.rpartition(":")[0] for entry in lab.entries for fixed in entry.fixed}
        stems = {Path(place).with_suffix("") for place in places}
        cases = (f for f in files_below(self.root / "testcases") if f.with_suffix("") in stems)
        own = (file for file in reference if others.isdisjoint(file.parents))
        return [*dict.fromkeys([banks[lab.id], *own, *cases, *files_for(lab, self.root)])]

    def _bank_files(self) -> dict[str, list[Path]]:
        banks: dict[str, list[Path]] = {}
        for file in sorted((self.root / "testcases").iterdir()):
            is_bank = file.name != MARKER and not file.name.startswith(".")
            if file.suffix.lower() in (".yaml", ".yml") and is_bank:
                banks.setdefault(file.stem, []).append(file)
        if not banks:
            message = _("{folder} has no bank. Add one named <lab>.yaml.")
            raise UsageError(message.format(folder=self.root / "testcases"))
        return banks


def complete(lab: Lab) -> Lab:
    """The lab, if everything that its bank relies on is there."""
    if is_handout(lab.folder.parents[1]):
        check_pool(lab)
    else:
        Hooks(lab).check_names()
        check_lab_files(lab)
    return lab


def find_course(given: Path | None, file: Path | None = None) -> Course:
    """`file` is one to be checked, which may lie in a handout."""
    if given is not None:
        if not (given / "testcases").is_dir():
            message = _("{folder} has no testcases folder. Give --course a course's top folder.")
            raise UsageError(message.format(folder=given))
        return Course(given.resolve())
    handouts = filter(is_handout, file.resolve().parents if file else ())
    return course_around(Path.cwd()) or next(map(Course, handouts), None) or example_course()


def course_around(folder: Path) -> Course | None:
    found = (each for each in (folder, *folder.parents) if (each / "testcases").is_dir())
    return next(map(Course, found), None)


def example_course() -> Course:
    """A wheel carries it inside the package; a checkout has it around it."""
    inside = _PACKAGE / "example"
    return Course(inside if (inside / "testcases").is_dir() else _PACKAGE.parent)
