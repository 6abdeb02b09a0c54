"""A Kattis problem package, in the legacy format or the current one."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from judge.authoring.importing.kattis_data import TestData
from judge.authoring.importing.kattis_statement import add_statements
from judge.authoring.importing.model import (
    Imported,
    is_inside,
    read_bytes,
    read_mapping,
    read_text,
    unreadable,
)
from judge.i18n import LANGUAGES, _
from judge.languages.registry import BUILT_IN, language_of

_WRONG = ("wrong_answer", "time_limit_exceeded", "run_time_error", "rejected", "brute_force")
_UNUSED = ("input_validators", "input_format_validators", "include", "attachments", "graders")


def read(path: Path, lab: str) -> Imported | None:
    top = path.parent if path.name == "problem.yaml" else path
    if not (top / "data" / "secret").is_dir():
        return None
    file = top / "problem.yaml"
    config = read_mapping(read_text(file), file) if file.is_file() else {}
    types = set(re.findall(r"[\w-]+", f"{config.get('type')} {config.get('validation')}"))
    if refused := types & {"multi-pass", "submit-answer"}:
        raise unreadable(file, _("No lab can be of the type `{type}`.").format(type=min(refused)))
    imported = Imported("Kattis", {})
    is_legacy = str(config.get("problem_format_version", "legacy")).startswith("legacy")
    data = TestData(top, lab, "scoring" in types, is_legacy, imported)
    flags = [*str(config.get("validator_flags", "")).split(), *data.flags]
    written = add_statements(top, imported)
    title = config.get("name") or written or lab
    if isinstance(title, dict):
        title = {code: title[code] for code in LANGUAGES if code in title} or min(title.values())
    imported.bank = {"title": title, "program": {}}
    if "custom" in types or "interactive" in types or (top / "output_validator").is_dir():
        key = "interactor" if "interactive" in types else "validator"
        program: dict[str, Any] = {key: _validator(top, imported)}
        program |= {"flags": flags} if flags else {}
        program |= {"full_score": data.full_score} if data.full_score else {}
        imported.bank["program"] = program
    else:
        imported.bank["compare"] = _comparison(flags, imported.left_out)
    imported.bank["limits"] = _limits(top, config.get("limits") or {}, imported.left_out)
    imported.bank |= ({"groups": data.groups} if data.groups else {}) | {"cases": data.cases}
    _add_submissions(top, imported)
    if unused := [f"{name}/" for name in _UNUSED if (top / name).is_dir()]:
        imported.left_out.append(_("A lab has no use for {names}.").format(names=", ".join(unused)))
    return imported


def _comparison(flags: list[str], left_out: list[str]) -> dict[str, Any]:
    """The default validator's flags. Without any, it minds neither capitals nor spaces."""
    how: dict[str, Any] = {"ignore_case": True}
    words = iter(flags)
    for word in words:
        if word == "case_sensitive":
            how["ignore_case"] = False
        elif word == "space_change_sensitive":
            how["space"] = "exact"
        elif found := re.fullmatch(r"float_(?:(relative|absolute)_)?tolerance", word):
            bounds = [found[1]] if found[1] else ["relative", "absolute"]
            how.setdefault("tolerance", {}).update(dict.fromkeys(bounds, float(next(words, ""))))
        else:
            left_out.append(_("The default validator has no flag `{flag}`.").format(flag=word))
    return how


def _limits(top: Path, limits: dict[str, Any], left_out: list[str]) -> dict[str, Any]:
    """Kattis works a time limit out from the submissions, and tools keep it in a file."""
    files = (top / ".timelimit", top / "domjudge-problem.ini")
    text = "\n".join(read_text(file) for file in files if file.is_file())
    kept = re.search(r"""(?m)^(?:timelimit\s*=\s*['"]?)?([\d.]+)""", text)
    if not (seconds := limits.get("time_limit") or (kept and float(kept[1]))):
        left_out.append(_("The package states no time limit, so the lab has 1 second."))
    memory, output = limits.get("memory", 1024), min(64, limits.get("output", 8))
    return {"cpu_seconds": seconds or 1, "memory_mb": memory, "output_mb": output}


def _validator(top: Path, imported: Imported) -> str:
    """Copy the output validator, and name its main file."""
    files = [file for file in sorted(top.glob("output_validator*/**/*")) if is_inside(file, top)]
    programs = [file for file in files if language_of(file.name)]
    if programs[1:]:
        programs = [f for f in programs if re.search(r"\bmain\s*\(|__main__", read_text(f))]
    if len(programs) != 1:
        cause = _("Its output validator must be one program, in a language that labjudge runs.")
        raise unreadable(top, cause)
    folder = programs[0].parent
    for file in (each for each in files if each.is_relative_to(folder)):
        if file.name in ("build", "run"):
            imported.left_out.append(_("A lab has no use for {names}.").format(names=file.name))
        elif not file.name.startswith("."):
            imported.files[f"validator/{file.relative_to(folder).as_posix()}"] = read_bytes(file)
    return f"validator/{programs[0].name}"


def _add_submissions(top: Path, imported: Imported) -> None:
    """Accepted ones become solutions, and those that must fail become known mistakes."""
    rest = []
    for path, file in _submissions(top):
        verdict, stem = path.parent.name, re.sub(r"\W", "_", path.stem)
        if file and verdict == "accepted":
            imported.files[f"solution_{stem}{file.suffix}"] = read_bytes(file)
        elif file and verdict in (*_WRONG, "partially_accepted"):
            imported.files[f"mistakes/{verdict}_{stem}{file.suffix}"] = read_bytes(file)
        else:
            rest.append(f"{verdict}/{path.name}")
    solutions = [name for name in imported.files if name.startswith("solution_")]
    if solutions:  # The first solution answers every case, so it had better be a fast one.
        first = min(solutions, key=lambda name: (language_of(name) != "cpp", name))
        imported.files[f"solution{Path(first).suffix}"] = imported.files.pop(first)
    if rest:
        message = _("Submissions in other languages or folders, or of several files: {names}.")
        imported.left_out.append(message.format(names=", ".join(rest)))


def _submissions(top: Path) -> Iterator[tuple[Path, Path | None]]:
    """Each submission, with its one file if labjudge can run that wherever it is installed."""
    for path in sorted(top.glob("submissions/*/[!.]*")):
        files = [file for file in (path, *path.rglob("*")) if is_inside(file, top)]
        fits = len(files) == 1 and language_of(files[0].name) in BUILT_IN
        yield path, files[0] if fits and not re.match("#!.*python2", read_text(files[0])) else None
