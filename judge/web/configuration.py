"""Django's settings for a site."""

import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import django
from django.conf import settings

from judge.web import limits
from judge.web.site import LOOPBACK, Site

_HERE = Path(__file__).parent
_YEAR = 365 * 24 * 3600


def configure(site: Site) -> None:
    """Set Django up, once in a process and before any model is imported."""
    if not settings.configured:
        settings.configure(**settings_of(site))
        django.setup()


def settings_of(site: Site) -> dict[str, Any]:
    made = _own_settings(site)
    if site.provider:
        made["INSTALLED_APPS"] += ["allauth", "allauth.account", "allauth.socialaccount"]
        made["INSTALLED_APPS"] += ["allauth.socialaccount.providers.openid_connect"]
        made["MIDDLEWARE"] += ["allauth.account.middleware.AccountMiddleware"]
        made |= _UNIVERSITY_LOGIN
    return made


def _own_settings(site: Site) -> dict[str, Any]:
    return {
        "SITE": site,
        "DEBUG": False,
        "SECRET_KEY": _secret(site),
        "DATABASES": {"default": _database(site)},
        "INSTALLED_APPS": [
            "django.contrib.auth",
            "django.contrib.contenttypes",
            "django.contrib.sessions",
            "django.contrib.messages",
            "django.contrib.staticfiles",
            "judge.web.apps.Web",
        ],
        "MIDDLEWARE": [
            "django.middleware.security.SecurityMiddleware",
            "whitenoise.middleware.WhiteNoiseMiddleware",
            "judge.web.middleware.content_policy",
            "judge.web.student.polling.answer_waiting_pages",
            "django.middleware.clickjacking.XFrameOptionsMiddleware",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.common.CommonMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "judge.web.membership.find_member",
            "judge.web.middleware.readers_language",
            "judge.web.middleware.request_size",
            "judge.web.middleware.require_own_password",
            "judge.web.addresses.keep_to_room",
            "judge.web.once.send_once",
            "judge.web.middleware.UnreadableLabPage",
        ],
        "ROOT_URLCONF": "judge.web.urls",
        "TEMPLATES": [
            {
                "BACKEND": "django.template.backends.jinja2.Jinja2",
                "DIRS": [_HERE / "templates"],
                "OPTIONS": {
                    "environment": "judge.web.jinja.environment",
                    "context_processors": ["judge.web.once.form_keys"],
                },
            }
        ],
        "STATIC_URL": "/static/",
        "STATICFILES_FINDERS": [
            "django.contrib.staticfiles.finders.AppDirectoriesFinder",
            "judge.web.jinja.ReportStylesheets",
        ],
        "WHITENOISE_USE_FINDERS": True,
        "MESSAGE_STORAGE": "django.contrib.messages.storage.cookie.CookieStorage",
        "DATA_UPLOAD_MAX_MEMORY_SIZE": limits.REQUEST_BYTES,
        "DATA_UPLOAD_MAX_NUMBER_FIELDS": 20_000,
        "TIME_ZONE": site.time_zone,
        "USE_TZ": True,
        "LANGUAGES": [("en", "English"), ("th", "ไทย")],
        "LANGUAGE_CODE": "en",
        "LANGUAGE_COOKIE_NAME": "labjudge_language",
        "LOGGING": _LOGGING,
        **_ACCOUNTS,
        **_addresses(site),
    }


_ACCOUNTS = {
    "AUTH_USER_MODEL": "labjudge.User",
    "LOGIN_URL": "login",
    "PASSWORD_HASHERS": [
        "judge.web.accounts.passwords.ChosenPasswordHasher",
        "judge.web.accounts.passwords.FirstPasswordHasher",
    ],
    "AUTH_PASSWORD_VALIDATORS": [
        {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
        for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword")
    ],
    "SESSION_COOKIE_NAME": "labjudge_session",
    "SESSION_COOKIE_AGE": 12 * 3600,
    # The next class sits down at the same computers.
    "SESSION_EXPIRE_AT_BROWSER_CLOSE": True,
    "CSRF_FAILURE_VIEW": "judge.web.errors.csrf_failure",
}

_UNIVERSITY_LOGIN = {
    "SOCIALACCOUNT_ADAPTER": "judge.web.accounts.university.Adapter",
    "SOCIALACCOUNT_LOGIN_ON_GET": True,
    # allauth only speaks the protocol. It stores nothing, so a database is the same without it.
    "MIGRATION_MODULES": {"account": None, "socialaccount": None},
}

_LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "loggers": {
        "django": {"handlers": ["stderr"], "level": "ERROR"},
        "judge": {"handlers": ["stderr"], "level": "INFO"},
    },
}


def _secret(site: Site) -> str:
    """The site's secret key. A worker signs nothing, so it gets a random one."""
    if site.secret_file.is_file():
        return site.secret_file.read_text(encoding="ascii").strip()
    return secrets.token_urlsafe(50)


def _database(site: Site) -> dict[str, Any]:
    if site.database:
        parsed = dj_database_url.parse(site.database, conn_max_age=600, conn_health_checks=True)
        return {**parsed, "OPTIONS": {"connect_timeout": 10, **parsed.get("OPTIONS", {})}}
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": site.database_file,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A reader that turns writer cannot wait for the lock, so take it at the start.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            # FULL: what was acknowledged outlives a power cut.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }


def _addresses(site: Site) -> dict[str, Any]:
    names = [*LOOPBACK, site.host, urlsplit(site.url).hostname]
    hosts = [f"[{name}]" if ":" in name else name for name in names if name]
    if site.host in ("0.0.0.0", "::") and not site.url:
        hosts = ["*"]  # Open to the room, under whichever name reaches this machine.
    plain = {"ALLOWED_HOSTS": hosts, "CSRF_TRUSTED_ORIGINS": [site.url] if site.url else []}
    if not site.https:
        return plain
    return plain | {
        "SECURE_PROXY_SSL_HEADER": ("HTTP_X_FORWARDED_PROTO", "https"),
        "SECURE_SSL_REDIRECT": True,
        "SECURE_SSL_HOST": urlsplit(site.url).netloc,
        "SECURE_HSTS_SECONDS": _YEAR,
        "SECURE_HSTS_INCLUDE_SUBDOMAINS": True,
        "SECURE_HSTS_PRELOAD": True,
        "SESSION_COOKIE_SECURE": True,
        "CSRF_COOKIE_SECURE": True,
    }
