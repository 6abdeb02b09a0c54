"""What the page of a lab shows."""

import secrets
from typing import Any

from django.http import HttpRequest

from judge.suffixes import LANGUAGE_NAMES, SUFFIXES
from judge.web import limits
from judge.web.accounts.gate import viewer
from judge.web.course import statement_of
from judge.web.models import Kind, Opening
from judge.web.openings import window
from judge.web.receiving import has_examples
from judge.web.student import desk, editing, live
from judge.web.versions import lab_of

RECENT = 10


class LabPage:
    """Gathers in steps, as a poll needs only the first and an update only the first two."""

    def __init__(self, request: HttpRequest, opening: Opening) -> None:
        user = viewer(request)
        self._request, self._opening = request, opening
        self._history = sent = desk.history(user, opening)
        self._window = window(user, opening)
        self._statement = statement_of(opening)
        graded = [(each.pk, each.graded_at) for each in sent]
        overrides = list(opening.overrides.filter(user=user).values_list("pk", flat=True))
        rules = opening.version_id, opening.counts, opening.attempt_limit, opening.rules
        self._terms = self._statement, self._window, rules
        facts = self._terms, graded, overrides, sent and desk.result_stamp(sent[-1])
        awaiting = next((each.pk for each in reversed(sent) if not each.graded_at), None)
        self.pulse = live.pulse_of(request, facts, awaiting)

    def parts(self) -> dict[str, Any]:
        own, sent = desk.desk_of(viewer(self._request), self._opening, self._window), self._history
        scored = [each.pk for each in sent if each.kind == Kind.SCORED]
        everything = "all" in self._request.GET
        return {
            "desk": own,
            "statement": desk.statement_html(self._statement),
            "statement_stamp": live.stamp(self._terms),
            "history": sent[::-1] if everything else sent[: -RECENT - 1 : -1],
            "sent_count": len(sent),
            "numbers": {pk: number for number, pk in enumerate(scored, 1)},
            "outcome": desk.outcome_of(own.user, sent[-1]) if sent else None,
            "language_names": LANGUAGE_NAMES,
        }

    def form(self) -> dict[str, Any]:
        lab, sent = lab_of(self._opening), self._history
        sheets = editing.sheets(lab, sent)
        wanted = live.number(self._request.GET.get("from", ""))
        usable = [each for each in sent if each.language in sheets]
        recalled = next((each for each in usable if each.pk == wanted), None)
        sheet = sheets[(recalled or usable[-1]).language if usable else lab.languages[0]]
        text = editing.text_of(recalled) if recalled else None
        return {
            "sheets": sheets.values(),
            "sheet": sheet,
            "code": text or sheet.text,
            "recalled": bool(text),
            "key": secrets.token_hex(16),
            "suffixes": [suffix for each in lab.languages for suffix in SUFFIXES[each]],
            "has_examples": has_examples(lab),
            "limits": limits,
            "problem": "",
        }
