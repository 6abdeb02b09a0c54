"""Whose login the staff of a course may change. It must open nothing that they cannot see."""

from django.db.models import Q, QuerySet

from judge.web.models import Member, Role, User


def controlled_by(viewer: Member) -> QuerySet[User]:
    """The accounts whose every running course, and every post on a team, is under `viewer`."""
    everyone = Member.objects.filter(is_active=True)
    own = everyone.filter(account=viewer.account_id)
    teaches = own.filter(role=Role.INSTRUCTOR).values("course")
    assists = own.filter(role=Role.ASSISTANT).values("course")
    beyond = everyone.exclude(course__in=teaches).exclude(
        Q(role=Role.STUDENT) & (Q(course__in=assists) | Q(course__ended=True))
    )
    return User.objects.exclude(pk__in=beyond.values("account"))


def resettable_by(viewer: Member) -> QuerySet[User]:
    """Also students who never logged in: some course must hand out the first password."""
    staff = Member.objects.exclude(role=Role.STUDENT).values("account")
    new = Q(last_login=None) & ~Q(pk__in=staff)
    allowed = User.objects.filter(Q(pk__in=controlled_by(viewer)) | new)
    return allowed.exclude(pk=viewer.account_id)
