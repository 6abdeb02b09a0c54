from django.apps import AppConfig


class Web(AppConfig):
    name = "judge.web"
    label = "labjudge"
    default_auto_field = "django.db.models.BigAutoField"
