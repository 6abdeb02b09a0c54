"""Accounts, and the ways into them."""

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone


class User(AbstractBaseUser):
    """A login. What its owner is in each course is a `Member`."""

    username = models.CharField(max_length=254, unique=True)
    email = models.TextField(blank=True)
    language = models.CharField(max_length=10, blank=True)
    must_change_password = models.BooleanField(default=False)

    objects = BaseUserManager["User"]()
    USERNAME_FIELD = "username"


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


class SentForm(models.Model):
    """How a form was answered, so that `once.py` can answer it again."""

    key = models.CharField(max_length=64, primary_key=True)
    location = models.TextField(blank=True)
    """Empty while it is being carried out."""
    messages = models.JSONField(default=list)
    at = models.DateTimeField(default=timezone.now, db_index=True)
