"""The file from which a student starts, in each of a lab's languages."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import PurePath

from msgspec.structs import replace

from judge.bank.model import Function, Lab
from judge.bank.supplied import written_in
from judge.course.lab_files import solution_files
from judge.course.supplied import part_for, parts_of, provided_sources, starting_file
from judge.i18n import _
from judge.intake.lab_matching import required_names
from judge.kinds import runs_main
from judge.languages.base import Stub, language
from judge.languages.class_code import class_code
from judge.languages.classes import Member
from judge.languages.model import Signature, Source
from judge.languages.registry import LANGUAGES, language_of
from judge.text import decode


def starters(lab: Lab) -> dict[str, str]:
    """Each file's name and text: the lab's own `starter.*` where it has one, else a skeleton."""
    own = {language_of(file.name): file for file in sorted(lab.folder.glob("[Ss]tarter.*"))}
    files: dict[str, str] = {}
    for name in lab.languages:
        stem = language(name).file_stem(lab.file)
        if parts := parts_of(lab, name):
            files |= _parts(lab, name, parts)
        elif file := own.get(name):
            files[stem + file.suffix] = decode(file.read_bytes()) or ""
        else:
            made = stem + LANGUAGES[name].suffixes[0]
            files[made] = _with_imports(lab, name, made, _skeleton(lab, name, stem))
    return files


def _parts(lab: Lab, name: str, parts: list[str]) -> dict[str, str]:
    """With several parts, `starter.<part>` says which one a starter file is for."""
    names = written_in(name, [file.name for file in sorted(lab.folder.glob("[Ss]tarter.*"))])
    own = {part_for(each, parts): lab.folder / each for each in names}
    given = " ".join(source.text for source in provided_sources(lab, name))
    if runs_main(lab):
        fits = not starting_file(lab, name)
    else:  # The usual skeleton would define again what a provided file declares.
        fits = required_names(lab).isdisjoint(re.findall(r"\w+", given))
    files = {}
    for part in parts:
        stem = PurePath(part).stem
        if part in own:
            files[part] = decode(own[part].read_bytes()) or ""
            continue
        if lab.suite:
            words = _("Write here what the statement asks for.")
            files[part] = _comment(name, words) + language(name).functions_starter(stem, [])
        elif fits and part == part_for(f"main{LANGUAGES[name].suffixes[0]}", parts):
            files[part] = _skeleton(lab, name, stem)
        else:
            files[part] = _comment(name, _("Write here what the statement asks for."))
        files[part] = _with_imports(lab, name, part, files[part])
    return files


def _with_imports(lab: Lab, name: str, file: str, text: str) -> str:
    return language(name).with_imports(Source(file, text), provided_sources(lab, name))


def _comment(name: str, words: str) -> str:
    """A line of comment, as the language's starter for a program writes one."""
    lines = language(name).program_starter("main", words).splitlines()
    return "".join(f"{line.strip()}\n" for line in lines if words in line)


def _skeleton(lab: Lab, name: str, stem: str) -> str:
    if runs_main(lab) and (lab.interactor or lab.setups()):
        return language(name).program_starter(stem, _("Write here what the statement asks for."))
    if runs_main(lab):
        return language(name).program_starter(stem, _("Read the input and print the answer here."))
    of_doctests = lab.functions_of("doctests")
    stubs = [_stub(each, name) for each in lab.functions_of("functions").values()]
    if lab.classes:
        text = class_code(name).starter(stem, lab.classes, stubs, partial(_comments, lab, name))
    else:
        text = language(name).functions_starter(stem, stubs)
    if not of_doctests:
        return text
    from judge.kinds.doctests.starter import starter_part

    solution = "".join(decode(file.read_bytes()) or "" for file in solution_files(lab)[:1])
    return "\n\n".join(filter(None, (text, starter_part(lab, solution))))


def _comments(lab: Lab, written_in: str, member: Member) -> Sequence[str]:
    function = replace(lab.functions[member.owner], raises=member.raises, prints=member.prints)
    return _stub(function, written_in).comments


def _stub(function: Function, written_in: str) -> Stub:
    demands = {
        _("Change in place: {names}"): function.changes,
        _("Leave unchanged: {names}"): function.keeps,
        _("Where the statement says so, raise: {names}"): [
            names[written_in] for names in function.raises.values()
        ],
        _("You must use: {names}"): function.rules.require,
        _("You may not use: {names}"): function.rules.forbid,
    }
    lines = [line.format(names=", ".join(names)) for line, names in demands.items() if names]
    lines += [_("What you print here is part of the answer.")] if function.prints else []
    lines.append(_("Write your code here, in place of the next line."))
    signature = Signature(function.name, function.params, function.returns)
    return Stub(replace(signature, watched=function.watched), lines)
