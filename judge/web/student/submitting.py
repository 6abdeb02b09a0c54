"""Take code from the lab page, which works with its script and without."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from judge.bank.model import Lab
from judge.i18n import _
from judge.web import limits
from judge.web.accounts.gate import viewer
from judge.web.models import Kind
from judge.web.openings import openings_for
from judge.web.receiving import Refused, receive
from judge.web.student import editing, live
from judge.web.student.lab_page import LabPage
from judge.web.versions import lab_of


@login_required
@require_POST
def submit(request: HttpRequest, pk: int) -> HttpResponse:
    user = viewer(request)
    opening = get_object_or_404(openings_for(user), pk=pk)
    scripted = request.headers.get("Accept") == "application/json"
    kind = Kind.TRIAL if request.POST.get("kind") == Kind.TRIAL else Kind.SCORED
    try:
        name, content = _handed_in(request, lab_of(opening))
        key = request.POST.get("key", "")
        sent = receive(user, opening, name, content, kind, key)
    except Refused as refusal:
        if scripted:
            response: HttpResponse = JsonResponse({"refusal": str(refusal).replace("`", "")})
        else:
            response = _page_again(request, LabPage(request, opening), refusal)
        response.status_code = refusal.status
        if refusal.retry_seconds:
            response["Retry-After"] = str(refusal.retry_seconds)
        return response
    if not scripted:
        return redirect("submission", sent.pk)
    page = LabPage(request, opening)
    update = live.update(request, "lab", page.pulse, page.parts())
    return JsonResponse(update | {"submission": sent.pk})


def _handed_in(request: HttpRequest, lab: Lab) -> tuple[str, bytes]:
    if upload := request.FILES.get("file"):
        return upload.name or "", upload.read(limits.FILE_BYTES + 1)
    sheet = editing.sheets(lab).get(request.POST.get("language", ""))
    if sheet is None:
        raise Refused("file", _("Choose one of this lab's languages."))
    return sheet.file, _typed(request).encode()


def _typed(request: HttpRequest) -> str:
    """A form sends every line's end as CR LF."""
    return request.POST.get("code", "").replace("\r\n", "\n")


def _page_again(request: HttpRequest, page: LabPage, refusal: Refused) -> HttpResponse:
    """With what was typed, since without a script there is no draft."""
    form = page.form()
    chosen = [each for each in form["sheets"] if each.language == request.POST.get("language")]
    form |= {"sheet": chosen[0]} if chosen else {}
    form |= {"code": _typed(request), "problem": str(refusal)}
    return render(request, "student/lab.html", page.parts() | form | {"pulse": page.pulse})
