"""The first page of a handout, in every language."""

from collections.abc import Sequence

from judge.authoring.starter import starters
from judge.bank.model import Lab
from judge.course.manifest import own_version
from judge.i18n import LANGUAGES, _, pick, speaking
from judge.languages.python.packages import pip_name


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
    packages = " ".join(sorted({pip_name(each) for lab in labs for each in lab.needed_packages}))
    heading = _("Check your labs")
    command = f"labjudge check {first} --lang {code}"
    command = f"python -m pip install {packages}\n    {command}" if packages else command
    return (
        f"# {heading}\n\n{rows}\n{steps.format(version=own_version())}\n\n"
        f"    {command}\n\n{promise}\n"
    )
