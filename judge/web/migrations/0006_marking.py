"""Rubrics, marks by hand, second looks and assignments."""

from typing import Any

import django.utils.timezone
from django.db import migrations, models


def _id() -> tuple[str, Any]:
    key: dict[str, Any] = {
        "auto_created": True,
        "primary_key": True,
        "serialize": False,
        "verbose_name": "ID",
    }
    return "id", models.BigAutoField(**key)


class Migration(migrations.Migration):
    dependencies = (("labjudge", "0005_drafts_and_runs"),)

    operations = (
        migrations.CreateModel(
            name="Assignment",
            fields=[
                _id(),
                ("name", models.CharField(max_length=254)),
                ("title", models.CharField(max_length=254)),
            ],
        ),
        migrations.AddField(
            model_name="opening",
            name="marks_changed_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="opening", name="marks_released", field=models.BooleanField(default=False)
        ),
        migrations.AddField(
            model_name="opening", name="rubric_points", field=models.FloatField(default=0)
        ),
        migrations.AddField(
            model_name="opening",
            name="assignment",
            field=models.ForeignKey(
                null=True,
                on_delete=models.PROTECT,
                related_name="openings",
                to="labjudge.assignment",
            ),
        ),
        migrations.CreateModel(
            name="Criterion",
            fields=[
                _id(),
                ("lab", models.CharField(max_length=254)),
                ("name", models.CharField(max_length=254)),
                ("points", models.FloatField()),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="criteria", to="labjudge.course"
                    ),
                ),
            ],
            options={"ordering": ("pk",)},
        ),
        migrations.CreateModel(
            name="Deduction",
            fields=[
                _id(),
                ("text", models.CharField(max_length=254)),
                ("points", models.FloatField()),
                (
                    "criterion",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="deductions", to="labjudge.criterion"
                    ),
                ),
            ],
            options={"ordering": ("pk",)},
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                _id(),
                ("ticked", models.JSONField(default=list)),
                ("other", models.JSONField(default=dict)),
                ("comments", models.JSONField(default=list)),
                ("remark", models.TextField(blank=True)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("marked_at", models.DateTimeField(null=True)),
                ("claimed_at", models.DateTimeField(null=True)),
                (
                    "claimed_by",
                    models.ForeignKey(
                        null=True, on_delete=models.SET_NULL, related_name="+", to="labjudge.member"
                    ),
                ),
                (
                    "marker",
                    models.ForeignKey(
                        null=True, on_delete=models.SET_NULL, related_name="+", to="labjudge.member"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="marks", to="labjudge.member"
                    ),
                ),
                (
                    "opening",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="marks", to="labjudge.opening"
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        null=True,
                        on_delete=models.CASCADE,
                        related_name="+",
                        to="labjudge.submission",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SecondLook",
            fields=[
                _id(),
                ("question", models.TextField()),
                ("asked_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("answer", models.TextField(blank=True)),
                ("answered_at", models.DateTimeField(null=True)),
                (
                    "answered_by",
                    models.ForeignKey(
                        null=True, on_delete=models.SET_NULL, related_name="+", to="labjudge.member"
                    ),
                ),
                (
                    "mark",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="second_looks", to="labjudge.mark"
                    ),
                ),
            ],
            options={"ordering": ("pk",)},
        ),
        migrations.AddConstraint(
            model_name="mark",
            constraint=models.UniqueConstraint(fields=("opening", "member"), name="one_mark"),
        ),
    )
