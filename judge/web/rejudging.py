"""Grade an opening's submissions again, with the lab as it is on disk now."""

from django.db import transaction

from judge.web.course import course
from judge.web.models import Kind, Opening, Rejudge, Rejudged, State, Submission, User
from judge.web.rehearsal import rehearse
from judge.web.versions import keep


def rejudge(opening: Opening, author: User) -> Rejudge:
    """The seed stays, so only the fix changes scores. A fault in the lab is a UsageError."""
    rehearse(opening.lab, opening.seed)
    opening.version_id = keep(course(), opening.lab)
    with transaction.atomic():
        # Nothing can be added to a locked opening, so no submission keeps the old version's score.
        Opening.objects.select_for_update().get(pk=opening.pk)
        opening.save(update_fields=["version"])
        scored = opening.submissions.filter(kind=Kind.SCORED)
        # A grader that is at work on one finds that it no longer holds it.
        scored.update(state=State.QUEUED, grader="", crashes=0)
        graded = scored.exclude(graded_at=None)
        graded.update(lane=Submission.Lane.REJUDGE)
        made = Rejudge.objects.create(opening=opening, author=author)
        Rejudged.objects.bulk_create(
            Rejudged(rejudge=made, submission_id=pk, before=score)
            for pk, score in graded.values_list("pk", "score")
        )
    return made
