"""A whole class at once: its roster and its first passwords."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from judge.errors import UsageError
from judge.gradebook.roster import parse_roster
from judge.gradebook.spelling import tidy
from judge.i18n import _
from judge.web.staff import enrolment
from judge.web.staff.access import Request
from judge.web.staff.forms.people import RosterForm
from judge.web.staff.views.common import page, slips_page


def roster(request: Request) -> HttpResponse:
    form = RosterForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            done = enrolment.enrol(
                parse_roster(file.read(), file.name), form.cleaned_data["section"]
            )
        except UsageError as error:
            form.add_error(None, str(error))
        else:
            waiting = enrolment.without_password().count()
            return page(request, "enrolled", done=done, file_name=file.name, waiting=waiting)
    return page(request, "roster", form=form)


def first_passwords(request: Request) -> HttpResponse:
    """Whoever has chosen their own password keeps it."""
    waiting = enrolment.without_password()
    unused = enrolment.students().filter(must_change_password=True)
    if request.method != "POST":
        counts = {"waiting": waiting.count(), "unused": unused.count()}
        return page(request, "passwords", sections=enrolment.sections(), **counts)
    people = waiting | unused if "again" in request.POST else waiting
    if section := tidy(request.POST.get("section", "")):
        people = people.filter(section=section)
    if slips := enrolment.give_passwords(people):
        return slips_page(request, slips, back=request.path)
    messages.warning(request, _("These students have their passwords already, so none was made."))
    return redirect("staff:first_passwords")
