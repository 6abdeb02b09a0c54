"""The site's routes. Those of the staff pages and of the API are listed with their views."""

from django.conf import settings
from django.urls import include, path

from judge.web import errors
from judge.web.accounts import views as accounts
from judge.web.student import drafts, lab_files, marks, runs
from judge.web.student import views as student

urlpatterns = [
    path("login/", accounts.log_in, name="login"),
    path("logout/", accounts.log_out, name="logout"),
    path("password/", accounts.change_password, name="password"),
    path("language/", accounts.switch_language, name="language"),
    path("tokens/", accounts.tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", accounts.revoke, name="revoke_token"),
    path("courses/", accounts.courses, name="courses"),
    path("", student.front, name="home"),
    path("labs/<int:pk>/", student.lab, name="lab"),
    path("labs/<int:pk>/submit/", student.submit, name="submit"),
    path("labs/<int:pk>/drafts/<str:language>/", drafts.draft, name="draft"),
    path("labs/<int:pk>/runs/<int:run>/", runs.run, name="run"),
    path("labs/<int:pk>/marks/", marks.marks, name="marks"),
    path("labs/<int:pk>/images/<path:name>", lab_files.image, name="lab_image"),
    path("labs/<int:pk>/provided/<path:name>", lab_files.provided, name="lab_provided"),
    path("submissions/<int:pk>/", student.submission, name="submission"),
    path("submissions/<int:pk>/file/", student.download, name="submission_file"),
    path("staff/", include("judge.web.staff.urls")),
    path("api/v1/", include("judge.web.api")),
]

if settings.SITE.provider:
    urlpatterns.append(path("login/", include("judge.web.accounts.university")))

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
