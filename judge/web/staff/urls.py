"""Each route, who may use it and how. Its name is that of its view."""

from django.urls import path

from judge.web.staff.access import INSTRUCTORS, STAFF, guarded
from judge.web.staff.views import (
    board,
    downloads,
    groups,
    labs,
    marks,
    people,
    rejudges,
    scores,
    similarity,
    terms,
    work,
)
from judge.web.staff.views.common import asking

_READ, _WRITE, _FORM = ("GET", "HEAD"), ("POST",), ("GET", "HEAD", "POST")
_LAB, _STUDENT = "labs/<int:pk>/", "labs/<int:pk>/students/<int:student>/"
_ROUTES = (
    ("", labs.home, STAFF, _READ),
    ("open/", labs.open_new, INSTRUCTORS, _FORM),
    ("scores/", scores.scores, STAFF, _READ),
    ("scores.<slug:kind>", downloads.course_scores, INSTRUCTORS, _READ),
    (_LAB, board.board, STAFF, _READ),
    (_LAB + "live/", board.live, STAFF, _READ),
    (_LAB + "groups/<int:number>/", groups.group, STAFF, _READ),
    (_LAB + "groups/<int:number>/hint/", groups.group_hint, INSTRUCTORS, _WRITE),
    (_LAB + "settings/", labs.lab_settings, INSTRUCTORS, _FORM),
    (_LAB + "clock/", labs.clock, INSTRUCTORS, _WRITE),
    (_LAB + "delete/", labs.delete, INSTRUCTORS, _WRITE),
    (_LAB + "submissions/", work.submissions, STAFF, _READ),
    (_LAB + "history/", labs.changes, STAFF, _READ),
    (_LAB + "rejudge/", rejudges.rejudges, INSTRUCTORS, _FORM),
    (_LAB + "similarity/", similarity.similarity, INSTRUCTORS, _READ),
    (_LAB + "download/", downloads.downloads, INSTRUCTORS, _FORM),
    (_LAB + "download/<str:name>", downloads.download, INSTRUCTORS, _READ),
    (_LAB + "marking/", marks.marking, STAFF, _READ),
    (_LAB + "marking/next/", marks.mark_next, STAFF, _WRITE),
    (_LAB + "marking/rubric/", marks.rubric, INSTRUCTORS, _FORM),
    (_LAB + "marking/rubric/bank/", marks.rubric_from_bank, INSTRUCTORS, _WRITE),
    (_LAB + "marking/release/", marks.release, INSTRUCTORS, _WRITE),
    (_LAB + "marking/<int:student>/", marks.mark, STAFF, _FORM),
    (_STUDENT, work.student, STAFF, _READ),
    (_STUDENT + "extra-time/", work.extra_time, STAFF, _WRITE),
    (_STUDENT + "override/", work.override, INSTRUCTORS, _WRITE),
    ("submissions/<int:pk>/", work.submission, STAFF, _READ),
    ("submissions/<int:pk>/file/", work.submission_file, INSTRUCTORS, _READ),
    ("course/", terms.course_settings, INSTRUCTORS, _FORM),
    ("course/new-term/", terms.new_term, INSTRUCTORS, _WRITE),
    ("people/", people.people, STAFF, _READ),
    ("people/team/", people.team, STAFF, _READ),
    ("people/add/", people.add_person, INSTRUCTORS, _FORM),
    ("people/roster/", people.roster, INSTRUCTORS, _FORM),
    ("people/passwords/", people.first_passwords, INSTRUCTORS, _FORM),
    ("people/roster/confirm/", people.confirm_roster, INSTRUCTORS, _WRITE),
    ("people/slips/<str:key>/", people.slips, STAFF, _READ),
    ("people/remove/", people.remove, INSTRUCTORS, _WRITE),
    ("people/<int:pk>/", people.person, STAFF, _READ),
    ("people/<int:pk>/edit/", people.edit_person, INSTRUCTORS, _FORM),
    ("people/<int:pk>/reset/", people.reset_password, STAFF, _WRITE),
)

app_name = "staff"
urlpatterns = [
    path(route, guarded(asking(view), roles, methods), name=view.__name__)
    for route, view, roles, methods in _ROUTES
]
