"""The Django app. Its label starts the name of every table."""

from django.apps import AppConfig


class Web(AppConfig):
    name = "judge.web"
    label = "labjudge"
    default_auto_field = "django.db.models.BigAutoField"
