"""A Kattis package's tree of test data, as a bank's cases and groups."""

import glob
from pathlib import Path
from typing import Any

from judge.authoring.importing.model import Imported, is_inside, read_bytes, read_mapping, read_text
from judge.i18n import _

_Settings = dict[str, Any]
_FLAGS = ("output_validator_flags", "output_validator_args")
_LEGACY = ("grader_flags", "accept_score", "on_reject")


class TestData:
    """Reads `data/`, and copies its inputs and answers into the lab."""

    def __init__(self, top: Path, lab: str, scored: bool, legacy: bool, into: Imported) -> None:
        self.cases: list[dict[str, Any]] = []
        self.groups: dict[str, dict[str, Any]] = {}
        self._top, self._data, self._lab, self._into = top, top / "data", lab, into
        self._flags: dict[tuple[str, ...], None] = {}
        self._full_scores: set[float] = set()
        root, secret = self._own(self._data), self._data / "secret"
        if not scored:
            self.groups["all"] = {"points": 100}
            for folder in (self._data / "sample", secret):
                self._add_tree(folder, root, {"group": "all"})
        elif legacy or any(self._own(f).keys() & _LEGACY for f in self._tree(self._data)):
            self._add_tree(self._data / "sample", root, {"points": 0})
            self._add_legacy(secret, root)
        else:
            self._add_tree(self._data / "sample", root, {"points": 0})
            self._add_current(secret, root, 100, "sum")
        self.flags = [*self._flags][-1] if self._flags else ()
        self.full_score = max(self._full_scores, default=None)
        if len(self._flags) > 1:
            message = _("The groups have different validator flags. All now have: {flags}")
            into.left_out.append(message.format(flags=" ".join(self.flags) or "-"))

    def _add_legacy(self, folder: Path, above: _Settings) -> None:
        """A case scores `accept_score`, and its group's grader takes their sum, or the least."""
        settings = above | self._own(folder)
        flags, score = (
            str(settings.get("grader_flags", "")).split(),
            settings.get("accept_score", 1),
        )
        if settings.get("grading") == "custom" or ({"max", "avg"} & {*flags} and _folders(folder)):
            self._not_scored(folder, "grading, grader_flags")
        if "min" in flags or ("avg" in flags and not _folders(folder)):
            self._add_group(folder, above, float(score), "worst" if "min" in flags else "share")
            self._full_scores.add(float(score))
            return
        if self._inputs(folder):
            self._add_cases(folder, settings, {"points": float(score)})
            self._full_scores.add(float(score))
            if "max" in flags or settings.get("on_reject", "break") == "break":
                self._not_scored(folder, "max" if "max" in flags else "on_reject: break")
        for each in _folders(folder):
            self._add_legacy(each, settings)

    def _add_current(self, folder: Path, above: _Settings, points: float, how: str) -> None:
        """A group has a `max_score`. Those without one share what is left."""
        own = self._own(folder)
        points, how = self._stated(folder) or points, own.get("score_aggregation", how)
        how = own.get("scoring", {}).get("aggregation", how)
        if "require_pass" in own or "require_pass" in own.get("scoring", {}):
            self._not_scored(folder, "require_pass")
        inner = [each for each in _folders(folder) if self._own(each)]
        if how == "sum" and inner:
            stated = [*map(self._stated, _folders(folder))]
            share = max(0, points - sum(filter(None, stated))) / (stated.count(None) or 1)
            self._add_cases(folder, above | own, {"points": 0})
            for each, given in zip(_folders(folder), stated, strict=True):
                self._add_current(each, above | own, share if given is None else given, "pass-fail")
            return
        self._add_group(folder, above, points, {"sum": "share", "min": "worst"}.get(how, "all"))
        cases = sum(len(self._inputs(each)) for each in self._tree(folder))
        self._full_scores.add(points / (cases if how == "sum" and cases else 1))

    def _stated(self, folder: Path) -> float | None:
        own = self._own(folder)
        score = own.get("max_score", own.get("scoring", {}).get("score"))
        return None if score in (None, "unbounded") else float(score)

    def _add_group(self, folder: Path, above: _Settings, points: float, score: str) -> None:
        name, before = folder.relative_to(self._data).as_posix(), len(self.cases)
        self._add_tree(folder, above, {"group": name})
        if len(self.cases) > before:
            self.groups[name] = {
                "points": int(points) if points % 1 == 0 else points,
                "score": score,
            }

    def _add_tree(self, folder: Path, above: _Settings, keys: dict[str, Any]) -> None:
        settings = above | self._own(folder)
        self._add_cases(folder, settings, keys)
        for each in _folders(folder):
            self._add_tree(each, settings, keys)

    def _add_cases(self, folder: Path, settings: _Settings, keys: dict[str, Any]) -> None:
        if not (inputs := self._inputs(folder)):
            return
        name = folder.relative_to(self._data).as_posix()
        for file in (each for one in inputs for each in (one, one.with_suffix(".ans"))):
            if is_inside(file, self._top):
                self._into.inputs[f"{name}/{file.name}"] = read_bytes(file)
        if extra := [
            *folder.glob("*.files"),
            *(f for f in inputs if f.with_suffix(".yaml").exists()),
        ]:
            message = _("{name}: the files and settings of single cases, such as {file}.")
            self._into.left_out.append(message.format(name=name, file=extra[0].stem))
        flags = next((settings[key] for key in _FLAGS if key in settings), "")
        self._flags[tuple(map(str, flags) if isinstance(flags, list) else str(flags).split())] = (
            None
        )
        pattern = f"{self._lab}/{glob.escape(name)}/*.in"
        visible = name.partition("/")[0] == "sample"
        self.cases.append({"name": name, "files": pattern, "visible": visible} | keys)

    def _not_scored(self, folder: Path, setting: str) -> None:
        message = _("{name}: `{setting}`. Its cases earn their points without that.")
        name = folder.relative_to(self._top).as_posix()
        self._into.left_out.append(message.format(name=name, setting=setting))

    def _inputs(self, folder: Path) -> list[Path]:
        return [file for file in sorted(folder.glob("[!.]*.in")) if is_inside(file, self._top)]

    def _tree(self, folder: Path) -> list[Path]:
        return [folder, *(each for inner in _folders(folder) for each in self._tree(inner))]

    def _own(self, folder: Path) -> _Settings:
        files = filter(Path.is_file, (folder / "test_group.yaml", folder / "testdata.yaml"))
        return next((read_mapping(read_text(file), file) for file in files), {})


def _folders(folder: Path) -> list[Path]:
    found = sorted(folder.glob("[!.]*"))
    return [p for p in found if p.is_dir() and not p.is_symlink() and p.suffix != ".files"]
