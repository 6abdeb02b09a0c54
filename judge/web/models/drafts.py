"""Code that a person is still working on."""

from django.db import models
from django.utils import timezone

from judge.web.models.courses import Member
from judge.web.models.openings import Opening


class Draft(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="drafts")
    opening = models.ForeignKey(Opening, models.CASCADE, related_name="drafts")
    language = models.CharField(max_length=20)
    revision = models.PositiveIntegerField()
    writer = models.CharField(max_length=100)
    """The browser that saved this revision, by a name that it made up."""
    saved_at = models.DateTimeField(default=timezone.now)
    files = models.TextField()
    """JSON: each tab as [name, text]."""

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("member", "opening", "language"), name="one_draft"),
        )
