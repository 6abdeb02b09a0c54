from django.urls import include, path

urlpatterns = [
    path("", include("judge.web.accounts.urls")),
    path("", include("judge.web.student.urls")),
    path("staff/", include("judge.web.staff.urls")),
    path("api/v1/", include("judge.web.api.urls")),
]

handler400 = "judge.web.accounts.errors.bad_request"
handler403 = "judge.web.accounts.errors.forbidden"
handler404 = "judge.web.accounts.errors.not_found"
handler500 = "judge.web.accounts.errors.server_error"
