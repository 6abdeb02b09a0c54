from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("labjudge", "0005_drafts_and_runs"),)

    operations = (
        migrations.AddField("opening", "addresses", models.TextField(blank=True)),
        migrations.AlterField(
            "submission",
            "lane",
            models.SmallIntegerField(
                choices=[(0, "Quick"), (1, "Slow"), (2, "Rejudge"), (3, "Feedback")], default=0
            ),
        ),
    )
