"""The part of a suite that students get."""

import re

from judge.bank.model import Lab
from judge.errors import UsageError
from judge.i18n import _


def public_files(lab: Lab) -> dict[str, bytes]:
    """The visible tests and what they use, by their paths in `reference/<lab>/`."""
    assert lab.suite is not None
    whole, suite = lab.suite.whole, lab.suite.parts[0].suite
    for name in (name for name in suite.code if suite.gives_answers(name)):
        message = _(
            "A visible test uses {file}, which seems to be a solution. Hide that test, or leave "
            "this lab out with --lab."
        )
        raise UsageError(message.format(file=lab.folder / name))
    files = {name: (lab.folder / name).read_bytes() for name in (*suite.data, *suite.libraries)}
    for name, text in suite.code.items():
        tidy = text if text == whole.code[name] else re.sub(r"\n(?:[ \t]*\n){3,}", "\n\n\n", text)
        files[name] = tidy.encode()
    return files
