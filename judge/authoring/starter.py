"""The file from which a student starts, in each of a lab's languages."""

from judge.bank.model import Function, Lab
from judge.i18n import _
from judge.kinds import runs_main
from judge.languages.base import Stub, language
from judge.languages.model import Signature
from judge.languages.registry import LANGUAGES, language_of
from judge.text import decode


def starters(lab: Lab) -> dict[str, str]:
    """Each file's name and text: the lab's own `starter.*` where it has one, else a skeleton."""
    own = {language_of(file.name): file for file in sorted(lab.folder.glob("[Ss]tarter.*"))}
    files = {}
    for name in lab.languages:
        stem = language(name).file_stem(lab.file)
        if file := own.get(name):
            files[stem + file.suffix] = decode(file.read_bytes()) or ""
        else:
            files[stem + LANGUAGES[name].suffixes[0]] = _skeleton(lab, name, stem)
    return files


def _skeleton(lab: Lab, name: str, stem: str) -> str:
    if runs_main(lab):
        return language(name).program_starter(stem, _("Read the input and print the answer here."))
    stubs = [_stub(function, name) for function in lab.functions.values()]
    return language(name).functions_starter(stem, stubs)


def _stub(function: Function, written_in: str) -> Stub:
    demands = {
        _("Where the statement says so, raise: {names}"): [
            names[written_in] for names in function.raises.values()
        ],
        _("You must use: {names}"): function.rules.require,
        _("You may not use: {names}"): function.rules.forbid,
    }
    lines = [line.format(names=", ".join(names)) for line, names in demands.items() if names]
    lines.append(_("Write your code here, in place of the next line."))
    return Stub(Signature(function.name, function.params, function.returns), lines)
