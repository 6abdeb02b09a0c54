"""Make a ledger for an output folder that has none, from its results.json and its pages."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from judge.course.fingerprint import digest
from judge.errors import UsageError
from judge.i18n import _
from judge.languages.model import Code, Source
from judge.ledger.model import EARLIER, Basis, Filing, LabState, Ledger, Person
from judge.ledger.records import Record, Records, Work
from judge.policy import Adjusted
from judge.reports.folder import RESULTS, STUDENTS, page_names
from judge.results import ClassRun, Result, Ungraded

_HEAD_END = b'"results":[\n'
_LISTED = re.compile(
    r'<span class="cell">\[(\d+)\]</span>|<span class="line[^"]*" data-n="\d+">([^\n]*)\n'
)


class _Document(ClassRun, frozen=True, kw_only=True):
    results: list[Result] = msgspec.field(default_factory=list)


def read_earlier(out: Path, records: Records | None = None) -> Ledger | None:
    """With `records`, each result is written there too."""
    file = out / RESULTS
    if not file.exists():
        return None
    try:
        return _ledger(out, *_read(file), records)
    except (msgspec.DecodeError, UnicodeError) as error:
        message = _("{file}: cannot read the last seed ({error}). Give --seed, or another --out.")
        raise UsageError(message.format(file=file, error=error)) from error


def _read(file: Path) -> tuple[ClassRun, Iterator[Result]]:
    """Our own layout has a line for each result, so a large class is never in memory at once."""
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


def _ledger(out: Path, run: ClassRun, results: Iterator[Result], records: Records | None) -> Ledger:
    labs: dict[str, LabState] = {}
    filings: dict[str, dict[str, Filing]] = {}
    adjusted = {(a.student, a.lab): Adjusted(a.raw, a.final, a.why) for a in run.adjustments}
    pages = _Pages(out)
    for result in results:
        student, lab = result.student, result.lab
        seed = run.seeds.get(lab, run.seed)
        labs[lab] = LabState(seed=seed, max_score=result.max_score)
        score = adjusted.get((student, lab)) or Adjusted(result.score, result.score)
        filing = Filing(source=EARLIER, score=score)
        if result.status != "missing":
            basis = Basis(seed=seed, sandbox=run.sandbox)
            filing = replace(filing, basis=basis, record=digest(student, lab, basis))
            if records:
                records.folder.mkdir(parents=True, exist_ok=True)
                records.write(filing.record, Record(result, pages.work(result)))
        filings.setdefault(student, {})[lab] = filing
    ungraded: dict[str, dict[str, list[Ungraded]]] = {}
    for each in run.ungraded:
        ungraded.setdefault(each.student, {EARLIER: []})[EARLIER].append(each)
    people = [
        Person(id=student, filings=own, ungraded=ungraded.get(student, {}))
        for student, own in filings.items()
    ]
    return Ledger(seed=run.seed, labs=labs, people=people, strays=ungraded.get("", {}))


class _Pages:
    """The old pages hold the only copy of the code, which is good to show but not to run."""

    def __init__(self, out: Path) -> None:
        self._folder = out / STUDENTS

    def work(self, result: Result) -> Work | None:
        # A page whose name was taken has a number after it, so each must prove whose it is.
        first = self._folder / page_names([result.student])[0]
        for copy in ("", *(f"~{number}" for number in range(2, 6))):
            file = first.with_name(f"{first.stem}{copy}.html")
            page = file.read_text(encoding="utf-8", errors="replace") if file.is_file() else ""
            title = re.search("<title>(.*) · labjudge</title>", page)
            if title and html.unescape(title[1]) == result.student:
                return _listed(page, result)
        return None


def _listed(page: str, result: Result) -> Work | None:
    listings = re.findall(r'<pre class="code" id="([^"]*)-code">(.*?)</pre>', page, re.DOTALL)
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
    return Work(file=result.file, language=result.language, code=Code(result.language, source))
