"""Find a course and its labs."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from judge.course.bank import read_bank
from judge.course.document import choose_from
from judge.course.hooks import Hooks
from judge.course.material import check_material
from judge.course.model import Lab
from judge.errors import UsageError
from judge.i18n import _

_PACKAGE = Path(__file__).resolve().parents[1]
_CSV_COLUMNS = ("student", "name", "total", "max", "notes")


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
            if file.suffix.lower() in (".yaml", ".yml") and not file.name.startswith("."):
                if file.stem in banks or file.stem in _CSV_COLUMNS:
                    message = _("{file}: the lab id `{name}` is taken. Rename this file.")
                    raise UsageError(message.format(file=file, name=file.stem))
                banks[file.stem] = file
        if not banks:
            message = _("{folder} has no bank. Add one named <lab>.yaml.")
            raise UsageError(message.format(folder=self.root / "testcases"))
        return banks

    def labs(self, chosen: Sequence[str] = ()) -> list[Lab]:
        """The chosen labs, or all. Any fault in their banks is a UsageError."""
        return [complete(lab) for lab in self.read_banks(chosen)]

    def read_banks(self, chosen: Sequence[str]) -> list[Lab]:
        """As `labs`, without loading their code to see that they are `complete`."""
        banks = self.banks()
        for name in chosen:
            if name not in banks:
                message = _("{folder} has no lab `{name}`.").format(folder=self.root, name=name)
                raise UsageError(f"{message} {choose_from(name, banks)}")
        return [
            read_bank(file, self.root / "reference" / name)
            for name, file in banks.items()
            if name in chosen or not chosen
        ]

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
    Hooks(lab).check_names()
    check_material(lab)
    return lab


def find_course(given: Path | None) -> Course:
    if given is not None:
        if not (given / "testcases").is_dir():
            message = _("{folder} has no testcases folder. Give --course a course's top folder.")
            raise UsageError(message.format(folder=given))
        return Course(given.resolve())
    here = Path.cwd()
    # A wheel carries the example course inside the package; a checkout has it around it.
    for folder in (here, *here.parents, _PACKAGE / "example"):
        if (folder / "testcases").is_dir():
            return Course(folder)
    return Course(_PACKAGE.parent)
