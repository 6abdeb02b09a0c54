"""What was handed in, and what became of it."""

import io
import zipfile

from django.db import models
from django.utils import timezone

from judge.web.models.courses import Member
from judge.web.models.openings import Opening


class Kind(models.TextChoices):
    SCORED = "scored"
    TRIAL = "trial"
    RUN = "run"
    """On the sender's own input. It is in no list, and a later one deletes it."""


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"


class Submission(models.Model):
    class Lane(models.IntegerChoices):
        QUICK = 0
        SLOW = 1
        REJUDGE = 2
        FEEDBACK = 3
        """It is done and has its score, but not yet its hints."""

    member = models.ForeignKey(Member, models.PROTECT, related_name="submissions")
    opening = models.ForeignKey(Opening, models.PROTECT, related_name="submissions")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.SCORED)
    file_name = models.CharField(max_length=254)
    """Several files are kept as a zip. Read them through `files`."""
    language = models.CharField(max_length=20)
    digest = models.CharField(max_length=64)
    received_at = models.DateTimeField(default=timezone.now)
    key = models.CharField(max_length=100, blank=True)
    """The sender's own name for it, so that sending it again stores nothing."""

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    lane = models.SmallIntegerField(choices=Lane, default=Lane.QUICK)
    grader = models.CharField(max_length=100, blank=True)
    """The process that holds it, or that scored it."""
    held_at = models.DateTimeField(null=True, blank=True)
    crashes = models.SmallIntegerField(default=0)
    """How many graders were lost while they held it."""

    graded_at = models.DateTimeField(null=True, blank=True)
    score = models.FloatField(null=True, blank=True)
    """None until it is graded, and where the judge failed. A rejudge leaves it until replaced."""
    verdict = models.CharField(max_length=20, blank=True)
    """Of the first case that failed."""
    mistake = models.CharField(max_length=254, blank=True)
    fails_unscored = models.BooleanField(default=False)

    # These come last because SQLite reads a row from its start.
    result = models.TextField(blank=True)
    """One of a results document's `results`, with the scoring draw marked as hidden."""
    content = models.BinaryField()

    @property
    def awaits_hints(self) -> bool:
        return self.lane == self.Lane.FEEDBACK

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=("member", "opening", "key"), condition=~models.Q(key=""), name="sent_once"
            ),
            models.UniqueConstraint(
                fields=("member",), condition=models.Q(state="running"), name="one_grader_each"
            ),
        )
        indexes = (
            models.Index(fields=("state", "lane", "id"), name="in_line"),
            models.Index(fields=("member", "opening"), name="own_work"),
        )

    @property
    def files(self) -> dict[str, bytes]:
        """By name, with the main one first."""
        if not self.file_name.endswith(".zip"):
            return {self.file_name: bytes(self.content)}
        with zipfile.ZipFile(io.BytesIO(self.content)) as archive:
            return {name: archive.read(name) for name in archive.namelist()}


class Grouping(models.Model):
    """The `group` of a wrong program's result. It is apart, so that no result need be read."""

    submission = models.OneToOneField(
        Submission, models.CASCADE, primary_key=True, related_name="grouping"
    )
    number = models.PositiveIntegerField(db_index=True)
    patterns = models.TextField(default="[]")
    """The notes on what its failures share, as JSON."""
    brief = models.TextField(blank=True)
    """A failing input and its answer on one line, if students may see it."""


class RunInput(models.Model):
    """What was typed for a run. It is apart, so that no other submission's row grows."""

    submission = models.OneToOneField(Submission, models.CASCADE, related_name="run_input")
    typed = models.TextField()
    """An `OwnInput` as JSON."""


class Rejudge(models.Model):
    opening = models.ForeignKey(Opening, models.CASCADE, related_name="rejudges")
    author = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class Rejudged(models.Model):
    rejudge = models.ForeignKey(Rejudge, models.CASCADE, related_name="rows")
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="rejudged")
    before = models.FloatField(null=True)
    after = models.FloatField(null=True)
    done = models.BooleanField(default=False)


class Release(models.Model):
    """One row: the labjudge that the server runs. A worker with another takes no work."""

    version = models.CharField(max_length=50)
    fingerprint = models.CharField(max_length=64)
