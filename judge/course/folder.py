"""Find a course and its labs."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from judge.bank.document import choose_from
from judge.bank.hooks import Hooks
from judge.bank.model import Lab
from judge.course.bank import read_bank
from judge.course.lab_files import check_material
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
        """Its parts are named too, as any of them may be a link to somewhere else."""
        return self.root, self.root / "testcases", self.root / "reference", self.submissions

    def banks(self) -> dict[str, Path]:
        banks: dict[str, Path] = {}
        for file in sorted((self.root / "testcases").iterdir()):
            is_bank = file.name != MARKER and not file.name.startswith(".")
            if file.suffix.lower() in (".yaml", ".yml") and is_bank:
                if file.stem in banks or file.stem in RESERVED_IDS:
                    message = _("{file}: the lab id `{name}` is taken. Rename this file.")
                    raise UsageError(message.format(file=file, name=file.stem))
                banks[file.stem] = file
        if not banks:
            message = _("{folder} has no bank. Add one named <lab>.yaml.")
            raise UsageError(message.format(folder=self.root / "testcases"))
        return banks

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
        made_by = read_manifest(self.root).made_by if is_handout(self.root) else None
        banks = self.banks()
        for name in chosen:
            if name not in banks:
                message = _("{folder} has no lab `{name}`.").format(folder=self.root, name=name)
                raise UsageError(f"{message} {choose_from(name, banks)}")
        try:
            return [
                read_bank(file, self.root / "reference" / name)
                for name, file in banks.items()
                if name in chosen or not chosen
            ]
        except UsageError as error:
            if made_by and is_later(made_by):  # Its bank may have keys that came later.
                raise needs_version(self.root, made_by) from error
            raise

    def other_labs(self, labs: Sequence[Lab]) -> list[Lab]:
        """The labs that were not chosen, which still claim their own files. Drafts are left out."""
        others = []
        for name, file in self.banks().items():
            with suppress(UsageError):
                if all(lab.id != name for lab in labs):
                    others.append(read_bank(file, self.root / "reference" / name))
        return others


def complete(lab: Lab) -> Lab:
    """The lab, if everything that its bank relies on is there."""
    if is_handout(lab.folder.parents[1]):
        check_pool(lab)
    else:
        Hooks(lab).check_names()
        check_material(lab)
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
