from django.urls import path

from judge.web.student import submitting, views

urlpatterns = [
    path("", views.home, name="home"),
    path("labs/<int:pk>/", views.lab, name="lab"),
    path("labs/<int:pk>/submit/", submitting.submit, name="submit"),
    path("submissions/<int:pk>/", views.submission, name="submission"),
    path("submissions/<int:pk>/file/", views.download, name="submission_file"),
]
