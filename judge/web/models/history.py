"""What staff changed in an opening, and what that did to final scores."""

from django.db import models
from django.utils import timezone

from judge.web.models.courses import Member
from judge.web.models.openings import Opening
from judge.web.models.submissions import Rejudge


class Change(models.Model):
    opening = models.ForeignKey(Opening, models.CASCADE, related_name="changes")
    student = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    """None for a change to the whole opening."""
    fields = models.JSONField(default=dict)
    """By name, the values before and after. A rejudge has none."""
    rejudge = models.OneToOneField(Rejudge, models.CASCADE, null=True, related_name="change")
    reason = models.TextField(blank=True)
    author = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)


class ScoreChange(models.Model):
    change = models.ForeignKey(Change, models.CASCADE, related_name="scores")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    before = models.FloatField(null=True)
    after = models.FloatField(null=True)
