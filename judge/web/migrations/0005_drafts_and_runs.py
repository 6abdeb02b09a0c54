"""Drafts on the server, and runs on a student's own input."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("labjudge", "0004_members"),)

    operations = (
        migrations.AlterField(
            model_name="submission",
            name="kind",
            field=models.CharField(
                choices=[("scored", "Scored"), ("trial", "Trial"), ("run", "Run")],
                default="scored",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="RunInput",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("typed", models.TextField()),
                (
                    "submission",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="run_input",
                        to="labjudge.submission",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=20)),
                ("revision", models.PositiveIntegerField()),
                ("writer", models.CharField(max_length=100)),
                ("saved_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("files", models.TextField()),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drafts",
                        to="labjudge.member",
                    ),
                ),
                (
                    "opening",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drafts",
                        to="labjudge.opening",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("member", "opening", "language"), name="one_draft"
                    )
                ],
            },
        ),
    )
