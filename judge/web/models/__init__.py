"""The database's tables. The queue holds nothing that is not here."""

from judge.web.models.accounts import LoginFailure, SentForm, Token, User
from judge.web.models.courses import FIRST_COURSE, Course, EnrolmentChange, Member, Request, Role
from judge.web.models.drafts import Draft
from judge.web.models.history import Change, ScoreChange
from judge.web.models.marks import Criterion, Deduction, Mark, SecondLook
from judge.web.models.openings import Assignment, Draw, ExtraTime, LabVersion, Opening, Override
from judge.web.models.submissions import (
    Grouping,
    Kind,
    Rejudge,
    Rejudged,
    Release,
    RunInput,
    State,
    Submission,
)

__all__ = [
    "FIRST_COURSE",
    "Assignment",
    "Change",
    "Course",
    "Criterion",
    "Deduction",
    "Draft",
    "Draw",
    "EnrolmentChange",
    "ExtraTime",
    "Grouping",
    "Kind",
    "LabVersion",
    "LoginFailure",
    "Mark",
    "Member",
    "Opening",
    "Override",
    "Rejudge",
    "Rejudged",
    "Release",
    "Request",
    "Role",
    "RunInput",
    "ScoreChange",
    "SecondLook",
    "SentForm",
    "State",
    "Submission",
    "Token",
    "User",
]
