from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("labjudge", "0006_marking"),)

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
