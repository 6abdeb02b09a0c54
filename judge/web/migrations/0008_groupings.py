from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("labjudge", "0007_rooms_and_hints"),)

    operations = (
        migrations.CreateModel(
            "Grouping",
            [
                (
                    "submission",
                    models.OneToOneField(
                        "labjudge.submission",
                        models.CASCADE,
                        primary_key=True,
                        related_name="grouping",
                        serialize=False,
                    ),
                ),
                ("number", models.PositiveIntegerField(db_index=True)),
                ("patterns", models.TextField(default="[]")),
                ("brief", models.TextField(blank=True)),
            ],
        ),
    )
