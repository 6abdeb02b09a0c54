"""The record of a site. The queue holds nothing that is not here."""

from judge.web.models.openings import Draw, ExtraTime, LabVersion, Opening, Override
from judge.web.models.people import LoginFailure, Role, Token, User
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
    "Role",
    "State",
    "Submission",
    "Token",
    "User",
]
