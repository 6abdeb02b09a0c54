"""Make a ledger for an output folder that has none, from its results.json and its pages."""

import html
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from judge.batch.ledger import BEFORE_LEDGER, Fingerprint, LabState, LabWork, Ledger, StoredPerson
from judge.batch.records import Record, Records, StoredSubmission
from judge.course.fingerprint import digest
from judge.errors import UsageError
from judge.i18n import _
from judge.languages.model import Code, Source
from judge.policy import Adjusted
from judge.results import ClassRun, Result, Ungraded

_HEAD_END = b'"results":[\n'
_LISTED = re.compile(
    r'<span class="cell">\[(\d+)\]</span>|<span class="line[^"]*" data-n="\d+">([^\n]*)\n'
)


class _Document(ClassRun, frozen=True, kw_only=True):
    results: list[Result] = msgspec.field(default_factory=list)


def ledger_from_results(file: Path, page_of: Callable[[str], str], records: Records) -> Ledger:
    """The ledger of a results.json, whose results are written to `records`.

    A student's page holds the only copy of their code, which is good to show but not to run.
    """
    try:
        return _ledger(*_read(file), page_of, records)
    except (msgspec.DecodeError, UnicodeError) as error:
        message = _("{file}: cannot read the last seed ({error}). Give --seed, or another --out.")
        raise UsageError(message.format(file=file, error=error)) from error


def _read(file: Path) -> tuple[ClassRun, Iterator[Result]]:
    """The run and its results. Ours have a line each, so a class is never in memory at once."""
    with file.open("rb") as stream:
        head = stream.readline()
        if not head.endswith(_HEAD_END):
            document = msgspec.json.decode(head + stream.read(), type=_Document)
            return document, iter(document.results)

    def results() -> Iterator[Result]:
        with file.open("rb") as stream:
            stream.readline()
            while (line := stream.readline().rstrip(b",\r\n")) != b"]}":
                yield msgspec.json.decode(line, type=Result)

    return msgspec.json.decode(head + b"]}", type=ClassRun), results()


def _ledger(
    run: ClassRun, results: Iterator[Result], page_of: Callable[[str], str], records: Records
) -> Ledger:
    labs: dict[str, LabState] = {}
    by_student: dict[str, dict[str, LabWork]] = {}
    adjusted = {(a.student, a.lab): Adjusted(a.raw, a.final, a.why) for a in run.adjustments}
    for result in results:
        student, lab = result.student, result.lab
        seed = run.seeds.get(lab, run.seed)
        labs[lab] = LabState(seed=seed, max_score=result.max_score)
        score = adjusted.get((student, lab)) or Adjusted(result.score, result.score)
        work = LabWork(source=BEFORE_LEDGER, score=score)
        if result.status != "missing":
            fingerprint = Fingerprint(seed=seed, sandbox=run.sandbox)
            work = replace(work, fingerprint=fingerprint, record=digest(student, lab, fingerprint))
            records.folder.mkdir(parents=True, exist_ok=True)
            records.write(work.record, Record(result, _listed(page_of(student), result)))
        by_student.setdefault(student, {})[lab] = work
    ungraded: dict[str, dict[str, list[Ungraded]]] = {}
    for each in run.ungraded:
        ungraded.setdefault(each.student, {BEFORE_LEDGER: []})[BEFORE_LEDGER].append(each)
    people = [
        StoredPerson(id=student, work=own, ungraded=ungraded.get(student, {}))
        for student, own in by_student.items()
    ]
    return Ledger(seed=run.seed, labs=labs, people=people, strays=ungraded.get("", {}))


def _listed(page: str, result: Result) -> StoredSubmission | None:
    """The code that a student's page lists for this result."""
    listings = re.findall(r'<pre class="code" id="([^"]*)-code"[^>]*>(.*?)</pre>', page, re.DOTALL)
    listing = next((text for lab, text in listings if html.unescape(lab) == result.lab), None)
    if listing is None or result.file is None or result.language is None:
        return None
    lines: list[str] = []
    cells = []
    for cell, line in _LISTED.findall(listing):
        if cell:
            cells.append((int(cell), len(lines) + 1))
        else:
            lines.append(html.unescape(re.sub("<[^>]*>", "", line)))
    source = Source(result.file.rpartition("/")[2], "\n".join(lines), tuple(cells))
    return StoredSubmission(
        file=result.file, language=result.language, code=Code(result.language, source)
    )
