"""A course in one term, and who is in it."""

from django.db import models
from django.http import HttpRequest
from django.utils import timezone

from judge.web.models.accounts import User

FIRST_COURSE = "main"


class Course(models.Model):
    slug = models.CharField(max_length=60, unique=True)
    title = models.CharField(max_length=254, blank=True)
    term = models.CharField(max_length=60, blank=True)
    folder = models.TextField(blank=True)
    """Empty for the one that `serve` is started on."""
    previous = models.OneToOneField("self", models.SET_NULL, null=True, related_name="following")
    ended = models.BooleanField(default=False)
    """Its term is over, so it can only be read."""

    @property
    def name(self) -> str:
        return " · ".join(filter(None, (self.title or self.slug, self.term)))

    @property
    def address(self) -> str:
        return f"/courses/{self.slug}/"


class Role(models.TextChoices):
    STUDENT = "student"
    ASSISTANT = "assistant"
    INSTRUCTOR = "instructor"


class Member(models.Model):
    """A person in one course, as its roster has them. Their work belongs to this."""

    course = models.ForeignKey(Course, models.PROTECT, related_name="members")
    account = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    username = models.CharField(max_length=254)
    """The id in this course's gradebook, which is usually their login."""
    name = models.TextField(blank=True)
    email = models.TextField(blank=True)
    role = models.CharField(max_length=20, choices=Role, default=Role.STUDENT)
    section = models.CharField(max_length=254, blank=True, db_index=True)
    sections = models.JSONField(default=list, blank=True)
    """Those that an assistant is limited to, if any."""
    aliases = models.JSONField(default=list, blank=True)
    system = models.CharField(max_length=20, blank=True)
    """The course system whose roster named them."""
    is_active = models.BooleanField(default=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("account", "course"), name="one_role_each"),
            models.UniqueConstraint(fields=("course", "username"), name="one_id_each"),
        )

    @property
    def display_name(self) -> str:
        return self.name or self.username

    @property
    def is_staff(self) -> bool:
        return self.role in (Role.ASSISTANT, Role.INSTRUCTOR)

    @property
    def is_instructor(self) -> bool:
        return self.role == Role.INSTRUCTOR

    @property
    def place(self) -> str | None:
        """The section of a student who is in the class; None for anyone else."""
        return self.section if self.is_active and not self.is_staff else None

    @property
    def limited_to(self) -> list[str]:
        return self.sections if self.role == Role.ASSISTANT else []

    def people(self) -> "models.QuerySet[Member]":
        """The members whom this one of the staff may see."""
        everyone = Member.objects.filter(course=self.course_id)
        if not self.limited_to:
            return everyone
        return everyone.filter(models.Q(section__in=self.sections) | ~models.Q(role=Role.STUDENT))


class EnrolmentChange(models.Model):
    """A student joined, moved or left. `before` and `after` are their `place`."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="enrolment_changes")
    before = models.CharField(max_length=254, null=True)
    after = models.CharField(max_length=254, null=True)
    author = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)


class Request(HttpRequest):
    """The request of someone who is logged in, to a course that they are in."""

    user: User
    member: Member
