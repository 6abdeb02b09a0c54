"""Marking by hand: a lab's rubric, each student's marks, and their appeals."""

from django.db import models
from django.utils import timezone

from judge.web.models.courses import Course, Member
from judge.web.models.openings import Opening
from judge.web.models.submissions import Submission


class Criterion(models.Model):
    """A part of a lab's rubric. Every opening of the lab in this course shares it."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="criteria")
    lab = models.CharField(max_length=254)
    name = models.CharField(max_length=254)
    points = models.FloatField()

    class Meta:
        ordering = ("pk",)


class Deduction(models.Model):
    """A fault that markers tick, and the points that it takes from its criterion."""

    criterion = models.ForeignKey(Criterion, models.CASCADE, related_name="deductions")
    text = models.CharField(max_length=254)
    points = models.FloatField()

    class Meta:
        ordering = ("pk",)


class Mark(models.Model):
    """What staff found in one student's work. Its points follow from the rubric as it is now."""

    opening = models.ForeignKey(Opening, models.CASCADE, related_name="marks")
    member = models.ForeignKey(Member, models.CASCADE, related_name="marks")
    submission = models.ForeignKey(Submission, models.CASCADE, null=True, related_name="+")
    """The one that was read. None while the row holds only a claim."""
    ticked = models.JSONField(default=list)
    """The ids of deductions."""
    other = models.JSONField(default=dict)
    """By the id of each criterion that was marked, the points taken beside those."""
    comments = models.JSONField(default=list)
    """Each as [file, line, text]."""
    remark = models.TextField(blank=True)
    """On the work as a whole."""
    revision = models.PositiveIntegerField(default=0)
    """Counts the saves. A form that was made before the last of them is not saved."""
    marker = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    marked_at = models.DateTimeField(null=True)
    claimed_by = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    """Who was last sent here, so that others are sent elsewhere."""
    claimed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("opening", "member"), name="one_mark"),)

    def is_of(self, submission: Submission) -> bool:
        """Whether this code is what was read."""
        return self.submission is not None and self.submission.digest == submission.digest


class SecondLook(models.Model):
    """A student's request to have their marks checked, and its answer."""

    mark = models.ForeignKey(Mark, models.CASCADE, related_name="second_looks")
    question = models.TextField()
    asked_at = models.DateTimeField(default=timezone.now)
    answer = models.TextField(blank=True)
    answered_by = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    answered_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("pk",)
