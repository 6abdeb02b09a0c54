"""Find the files that a suite uses, and take its hidden tests out of them."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.bank.document import Node
from judge.bank.files import CLUTTER, MAX_BYTES, MAX_FILES
from judge.bank.model import Lab
from judge.i18n import _
from judge.languages.registry import language_of
from judge.languages.suites.model import LabSuite, Suite, SuitePart, Test
from judge.languages.suites.session import Member, framework
from judge.text import decode

_MOST_CODE_MB = 4
_NOT_FOR_TESTS = re.compile(r"mistakes/|statement\.|[Ss]tarter\.|messages\.yaml|\w+\.jsonl\.gz")


def files_in(folder: Path) -> list[str]:
    found = (file.relative_to(folder) for file in sorted(folder.rglob("*")) if file.is_file())
    return [f.as_posix() for f in found if not any(n[0] == "." or n in CLUTTER for n in f.parts)]


def gathered(lab: Lab, suite: Suite, node: Node) -> Suite:
    """The suite with the helpers that its tests import, and the data files that they name."""
    others = [name for name in files_in(lab.folder) if not _NOT_FOR_TESTS.match(name)]
    others = [name for name in others if name not in (*suite.subjects, *lab.hand_in)]
    texts = {}
    for name in (name for name in others if language_of(name) == suite.language):
        if (lab.folder / name).stat().st_size <= _MOST_CODE_MB << 20 and name not in lab.provides:
            texts[name] = decode((lab.folder / name).read_bytes())
    for name in (name for name in suite.tests if texts.get(name) is None):
        message = _("{file} is not text of at most {limit} MB. Replace it.")
        node.fail(message.format(file=lab.folder / name, limit=_MOST_CODE_MB))
    suite = with_helpers(suite, {name: text for name, text in texts.items() if text is not None})
    libraries = framework(suite.language).libraries(others)
    named = named_files(suite, [name for name in others if name not in (*libraries, *lab.provides)])
    data = (*dict.fromkeys((*named, *_declared_data(lab))),)
    if len(data) > MAX_FILES or sum((lab.folder / n).stat().st_size for n in data) > MAX_BYTES:
        message = _("More than {count} data files, or {limit} MB of them. Use less data.")
        node.fail(message.format(count=MAX_FILES, limit=MAX_BYTES >> 20))
    return replace(suite, data=data, libraries=libraries)


def with_helpers(suite: Suite, texts: dict[str, str]) -> Suite:
    """The students' files come first, so that no namesake of one is taken for a helper."""
    names, others = [*suite.tests], dict.fromkeys((*suite.subjects, *texts))
    for name in names:
        found = framework(suite.language).helpers(name, texts[name], others)
        names += sorted({*found} - {*names, *suite.subjects})
    return replace(suite, code={name: texts[name] for name in names})


def named_files(suite: Suite, names: Collection[str]) -> list[str]:
    """Those that the suite quotes: by their names, their folders or a pattern."""
    quoted = _quoted(suite)
    patterns = [word for word in quoted if re.fullmatch(r"[\w*-]*\*[\w-]*\.\w+", word)]

    def is_named(path: PurePosixPath) -> bool:
        if suite.gives_answers(str(path)) and (language_of(path.name) or path.stem == "solution"):
            return False
        if language_of(path.name) == suite.language:  # A script that a test starts.
            return path.name in quoted and str(path) not in suite.code
        return bool(quoted & {*path.parts}) or any(fnmatchcase(path.name, p) for p in patterns)

    return [name for name in names if is_named(PurePosixPath(name))]


def divided(lab: Lab, whole: Suite, tests: Sequence[Test]) -> LabSuite:
    shown, hidden = ([test for test in tests if test.hidden == each] for each in (False, True))
    parts = []
    for own in filter(None, (shown, hidden)):
        suite = replace(whole, tests=tuple(n for n in whole.tests if n in {t.file for t in own}))
        if own is shown and hidden:
            suite = with_helpers(suite, _pruned(whole, shown, hidden))
            secret = _quoted(whole) - _quoted(suite)
            data = (PurePosixPath(name) for name in named_files(suite, whole.data))
            kept = [str(each) for each in data if secret.isdisjoint((*each.parts, each.stem))]
            suite = replace(suite, data=(*dict.fromkeys((*kept, *_declared_data(lab))),))
        parts.append(SuitePart(suite, tuple(test.id for test in own), own is hidden))
    return LabSuite(whole, tuple(parts), framework(whole.language).wanted_names(whole))


def _pruned(suite: Suite, shown: Sequence[Test], hidden: Sequence[Test]) -> dict[str, str]:
    """Each file without the hidden tests, nor what only they use. No line moves."""
    reader = framework(suite.language)
    members = {name: reader.members(text) for name, text in suite.code.items()}

    def is_one_of(tests: Sequence[Test], file: str, member: Member) -> bool:
        """Whether it is one of these tests, or a class of some."""
        return any(
            (test.function in member.names and test.defined_in == member.owner)
            or not member.names.isdisjoint((test.owner, test.defined_in))
            for test in tests
            if test.file == file or test.defined_in != test.owner
        )

    gone = {
        name: [m for m in own if is_one_of(hidden, name, m) and not is_one_of(shown, name, m)]
        for name, own in members.items()
    }
    before = Counter(_words("\n".join(suite.code.values())))
    running = {test.file for test in shown}
    while True:
        texts = {name: reader.without(text, gone[name]) for name, text in suite.code.items()}
        needed = with_helpers(replace(suite, tests=(*running,)), texts).code
        candidates = [(n, m) for n in needed for m in members[n] if m not in gone[n]]
        after = Counter(_words("\n".join(needed.values())))
        # Each definition is itself a mention of its name.
        own = Counter[str]()
        for name, member in candidates:
            own.update(
                w for w in _words(suite.code[name][member.start : member.end]) if w in member.names
            )
        unused = [
            (name, member)
            for name, member in candidates
            if not member.implicit
            and not is_one_of(shown, name, member)
            and all(after[word] <= own[word] for word in member.names)
            and any(after[word] < before[word] for word in member.names)
        ]
        if not unused:
            return texts
        for name, member in unused:
            gone[name].append(member)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def _quoted(suite: Suite) -> set[str]:
    literals = re.findall(r"""(?=["']([^"'\n]{1,200})["'])""", "\n".join(suite.code.values()))
    return {word for each in literals for word in (*re.split(r"[/\\]", each), *each.split())}


def _declared_data(lab: Lab) -> list[str]:
    return [file.relative_to(lab.folder).as_posix() for file in lab.data_files]
