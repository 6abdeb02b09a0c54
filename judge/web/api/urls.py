from django.urls import path

from judge.web.api import views

app_name = "api"
urlpatterns = [
    path("labs", views.labs, name="labs"),
    path("labs/<int:pk>/submissions", views.submissions, name="submissions"),
    path("submissions/<int:pk>", views.submission, name="submission"),
]
