"""The database's tables. The queue holds nothing that is not here."""

from judge.web.models.openings import Draw, ExtraTime, LabVersion, Opening, Override
from judge.web.models.people import LoginFailure, Request, Role, Token, User
from judge.web.models.submissions import Kind, Rejudge, Rejudged, Release, State, Submission

__all__ = [
    "Draw",
    "ExtraTime",
    "Kind",
    "LabVersion",
    "LoginFailure",
    "Opening",
    "Override",
    "Rejudge",
    "Rejudged",
    "Release",
    "Request",
    "Role",
    "State",
    "Submission",
    "Token",
    "User",
]
