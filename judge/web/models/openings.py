"""A lab as it is given to a class."""

import secrets
from datetime import datetime, timedelta

from django.db import models
from django.utils import timezone

from judge.policy import Rules
from judge.web.models.courses import Course, EnrolmentChange, Member, Role


def secret_seed() -> int:
    """One of too many seeds to try, for a student who has the generators."""
    return secrets.randbits(63)


class LabVersion(models.Model):
    """A lab's files as they were when it was opened, which is what every worker grades with."""

    digest = models.CharField(max_length=64, primary_key=True)
    archive = models.BinaryField()


class Draw(models.Model):
    """The scoring inputs that a seed gave."""

    version = models.ForeignKey(LabVersion, models.CASCADE, related_name="+")
    seed = models.BigIntegerField()
    inputs = models.TextField()
    """JSON: for each case, its inputs as [function, args]. See `workers.grading`."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=("version", "seed"), name="one_draw"),)


class Assignment(models.Model):
    """Labs that were opened together. They keep the same times and rules, and have one total."""

    name = models.CharField(max_length=254)
    """Of its column. Each section that is given the same labs has the same."""
    title = models.CharField(max_length=254)


class Opening(models.Model):
    """One lab, open to a section or to everyone for a time."""

    class Counts(models.TextChoices):
        BEST = "best"
        LAST = "last"

    course = models.ForeignKey(Course, models.PROTECT, related_name="openings")
    lab = models.CharField(max_length=254)
    version = models.ForeignKey(LabVersion, models.PROTECT, related_name="+")
    seed = models.BigIntegerField(default=secret_seed)
    section = models.CharField(max_length=254, blank=True)
    """Empty for everyone."""
    start = models.DateTimeField()
    minutes = models.PositiveIntegerField()
    time_zone = models.CharField(max_length=64, default="UTC")
    """The one that `start` was typed in."""
    closed_at = models.DateTimeField(null=True, blank=True)
    """It was ended by hand, for those with extra time too."""
    attempt_limit = models.PositiveIntegerField(null=True, blank=True)
    counts = models.CharField(max_length=10, choices=Counts, default=Counts.BEST)
    late_minutes = models.PositiveIntegerField(default=0)
    """For this long after the end, work is still taken, and loses `late_percent`."""
    late_percent = models.FloatField(default=0)
    addresses = models.TextField(blank=True)
    """Those of the room, if students may use no others. See `addresses.networks`."""
    created_by = models.ForeignKey(Member, models.SET_NULL, null=True, blank=True, related_name="+")
    assignment = models.ForeignKey(Assignment, models.PROTECT, null=True, related_name="openings")
    rubric_points = models.FloatField(default=0)
    """The sum of the lab's criteria, kept here so that a student's pages need not read them."""
    marks_released = models.BooleanField(default=False)
    marks_changed_at = models.DateTimeField(null=True, blank=True)
    """When students last had other marks to see, which is how their open pages find out."""

    @property
    def end(self) -> datetime:
        return self.start + timedelta(minutes=self.minutes)

    @property
    def rules(self) -> Rules:
        return Rules(deadline=self.end, flat_percent=self.late_percent)

    def with_siblings(self) -> list["Opening"]:
        """The openings of its assignment, or else it alone."""
        if not self.assignment_id:
            return [self]
        others = Opening.objects.filter(assignment=self.assignment_id).order_by("pk")
        return [self if each == self else each for each in others]

    def most_extra_minutes(self) -> int:
        return self.extra_times.aggregate(most=models.Max("minutes"))["most"] or 0

    def students(self) -> models.QuerySet[Member]:
        """Those of the class who are in its section, or were when it ended."""
        ended = self.closed_at or self.end + timedelta(minutes=self.late_minutes)
        since = EnrolmentChange.objects.filter(member=models.OuterRef("pk"), at__gt=ended)
        then = models.Subquery(since.order_by("at", "pk").values("before")[:1])
        place = models.Case(models.When(models.Exists(since), then=then), default="section")
        everyone = Member.objects.filter(course=self.course_id, role=Role.STUDENT, is_active=True)
        everyone = everyone.alias(then=place)
        return everyone.filter(then=self.section) if self.section else everyone.exclude(then=None)


class ExtraTime(models.Model):
    opening = models.ForeignKey(Opening, models.CASCADE, related_name="extra_times")
    member = models.ForeignKey(Member, models.CASCADE, related_name="extra_times")
    minutes = models.PositiveIntegerField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("opening", "member"), name="one_extra_time"),
        )


class Override(models.Model):
    """A score set by hand. A student's latest row counts, and the earlier ones are the history."""

    opening = models.ForeignKey(Opening, models.CASCADE, related_name="overrides")
    member = models.ForeignKey(Member, models.CASCADE, related_name="overrides")
    score = models.FloatField(null=True, blank=True)
    """None withdraws the override."""
    reason = models.TextField()
    author = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
