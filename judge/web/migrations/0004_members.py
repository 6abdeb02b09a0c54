"""Work belongs to a member of a course, who has the id that their account had."""

from typing import Any

from django.db import migrations, models

_WORK = (
    ("extratime", models.CASCADE, "extra_times"),
    ("override", models.CASCADE, "overrides"),
    ("submission", models.PROTECT, "submissions"),
)
_MOVED = ("name", "role", "section", "aliases", "system", "is_active")


def _member(on_delete: Any = models.SET_NULL, name: str = "+", **options: Any) -> Any:
    return models.ForeignKey("labjudge.member", on_delete, related_name=name, **options)


class Migration(migrations.Migration):
    dependencies = (("labjudge", "0003_first_course"),)
    operations = (
        migrations.RemoveConstraint("extratime", "one_extra_time"),
        migrations.RemoveConstraint("submission", "sent_once"),
        migrations.RemoveConstraint("submission", "one_grader_each"),
        migrations.RemoveIndex("submission", "own_work"),
        *(migrations.RenameField(table, "user", "member") for table, *_rest in _WORK),
        *(migrations.AlterField(table, "member", _member(how, name)) for table, how, name in _WORK),
        migrations.AlterField("override", "author", _member(null=True)),
        migrations.AlterField("rejudge", "author", _member(null=True)),
        migrations.AlterField("opening", "created_by", _member(null=True, blank=True)),
        migrations.AlterField(
            "opening",
            "course",
            models.ForeignKey("labjudge.course", models.PROTECT, related_name="openings"),
        ),
        *(migrations.RemoveField("user", name) for name in _MOVED),
        # SQLite reads a row from its start. This has it put the two long columns last again.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveField("submission", "result"),
                migrations.RemoveField("submission", "content"),
                migrations.AddField("submission", "result", models.TextField(blank=True)),
                migrations.AddField("submission", "content", models.BinaryField(null=True)),
            ]
        ),
        migrations.AlterField("submission", "content", models.BinaryField()),
        migrations.AddConstraint(
            "extratime",
            models.UniqueConstraint(fields=("opening", "member"), name="one_extra_time"),
        ),
        migrations.AddConstraint(
            "submission",
            models.UniqueConstraint(
                fields=("member", "opening", "key"), condition=~models.Q(key=""), name="sent_once"
            ),
        ),
        migrations.AddConstraint(
            "submission",
            models.UniqueConstraint(
                fields=("member",), condition=models.Q(state="running"), name="one_grader_each"
            ),
        ),
        migrations.AddIndex(
            "submission", models.Index(fields=("member", "opening"), name="own_work")
        ),
    )
