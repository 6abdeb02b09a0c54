"""Accounts, and the ways into them."""

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.http import HttpRequest
from django.utils import timezone


class Role(models.TextChoices):
    STUDENT = "student"
    ASSISTANT = "assistant"
    INSTRUCTOR = "instructor"


class User(AbstractBaseUser):
    username = models.CharField(max_length=254, unique=True)
    """A student's id, as the roster has it."""
    name = models.TextField(blank=True)
    email = models.TextField(blank=True)
    role = models.CharField(max_length=20, choices=Role, default=Role.STUDENT)
    section = models.CharField(max_length=254, blank=True, db_index=True)
    aliases = models.JSONField(default=list, blank=True)
    system = models.CharField(max_length=20, blank=True)
    """The course system whose roster named them."""
    language = models.CharField(max_length=10, blank=True)
    must_change_password = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)

    objects = BaseUserManager["User"]()
    USERNAME_FIELD = "username"

    @property
    def display_name(self) -> str:
        return self.name or self.username

    @property
    def is_staff(self) -> bool:
        return self.role in (Role.ASSISTANT, Role.INSTRUCTOR)

    @property
    def is_instructor(self) -> bool:
        return self.role == Role.INSTRUCTOR


class Request(HttpRequest):
    """The request of someone who is logged in."""

    user: User


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    last_used_at = models.DateTimeField(null=True, blank=True)


class LoginFailure(models.Model):
    username = models.CharField(max_length=254, db_index=True)
    source = models.CharField(max_length=64)
    at = models.DateTimeField(default=timezone.now, db_index=True)
