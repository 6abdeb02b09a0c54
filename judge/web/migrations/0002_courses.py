"""The tables of courses, their members and the history."""

from typing import Any

from django.conf import settings
from django.db import migrations, models
from django.utils import timezone

ROLES = [("student", "Student"), ("assistant", "Assistant"), ("instructor", "Instructor")]


def _table(table: str, /, **fields: Any) -> migrations.CreateModel:
    key: Any = models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )
    return migrations.CreateModel(table, [("id", key), *fields.items()])


def _to(table: str, on_delete: Any, related_name: str = "+", null: bool = False) -> Any:
    return models.ForeignKey(f"labjudge.{table}", on_delete, related_name=related_name, null=null)


class Migration(migrations.Migration):
    dependencies = (("labjudge", "0001_initial"),)
    operations = (
        _table(
            "Course",
            slug=models.CharField(max_length=60, unique=True),
            title=models.CharField(max_length=254, blank=True),
            term=models.CharField(max_length=60, blank=True),
            folder=models.TextField(blank=True),
            previous=models.OneToOneField(
                "labjudge.course", models.SET_NULL, null=True, related_name="following"
            ),
            ended=models.BooleanField(default=False),
        ),
        _table(
            "Member",
            course=_to("course", models.PROTECT, "members"),
            account=models.ForeignKey(
                settings.AUTH_USER_MODEL, models.PROTECT, related_name="memberships"
            ),
            username=models.CharField(max_length=254),
            name=models.TextField(blank=True),
            email=models.TextField(blank=True),
            role=models.CharField(max_length=20, choices=ROLES, default="student"),
            section=models.CharField(max_length=254, blank=True, db_index=True),
            sections=models.JSONField(default=list, blank=True),
            aliases=models.JSONField(default=list, blank=True),
            system=models.CharField(max_length=20, blank=True),
            is_active=models.BooleanField(default=True),
        ),
        migrations.AddConstraint(
            "member", models.UniqueConstraint(fields=("account", "course"), name="one_role_each")
        ),
        migrations.AddConstraint(
            "member", models.UniqueConstraint(fields=("course", "username"), name="one_id_each")
        ),
        migrations.AddField("opening", "course", _to("course", models.PROTECT, "openings", True)),
        _table(
            "EnrolmentChange",
            member=_to("member", models.CASCADE, "enrolment_changes"),
            before=models.CharField(max_length=254, null=True),
            after=models.CharField(max_length=254, null=True),
            author=_to("member", models.SET_NULL, null=True),
            at=models.DateTimeField(default=timezone.now),
        ),
        _table(
            "Change",
            opening=_to("opening", models.CASCADE, "changes"),
            student=_to("member", models.CASCADE, null=True),
            fields=models.JSONField(default=dict),
            rejudge=models.OneToOneField(
                "labjudge.rejudge", models.CASCADE, null=True, related_name="change"
            ),
            reason=models.TextField(blank=True),
            author=_to("member", models.SET_NULL, null=True),
            at=models.DateTimeField(default=timezone.now),
        ),
        _table(
            "ScoreChange",
            change=_to("change", models.CASCADE, "scores"),
            member=_to("member", models.CASCADE),
            before=models.FloatField(null=True),
            after=models.FloatField(null=True),
        ),
        migrations.CreateModel(
            "SentForm",
            [
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("location", models.TextField(blank=True)),
                ("messages", models.JSONField(default=list)),
                ("at", models.DateTimeField(db_index=True, default=timezone.now)),
            ],
        ),
    )
