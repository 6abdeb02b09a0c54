"""Make a site ready for a command: its folder, secret, database and first login.

Models are imported inside the functions, as Django has to be configured first.
"""

import os
import secrets
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.contrib.auth.hashers import make_password
from django.core import checks
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from judge.errors import UsageError
from judge.i18n import _
from judge.web.configuration import configure
from judge.web.site import Site

FIRST_INSTRUCTOR = "instructor"


@contextmanager
def own_folder(site: Site) -> Iterator[None]:
    """Create the data folder with its secret, and keep a second server out of it."""
    try:
        if not site.data.exists():
            site.data.mkdir(mode=0o700, parents=True)
            (site.data / ".gitignore").write_text("*\n", encoding="ascii")
        for name in ("lock", *([] if site.database else [site.database_file.name])):
            (site.data / name).touch(mode=0o600)
    except OSError as error:
        message = _("{folder}: {reason}. Give --data a folder that you can write in.")
        raise UsageError(message.format(folder=site.data, reason=error.strerror)) from error
    # SQLite's lock works on every system, and ends with the process that took it.
    with closing(sqlite3.connect(site.data / "lock", timeout=1)) as lock:
        try:
            lock.execute("PRAGMA journal_mode=OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            message = _(
                "A website is already running on {folder}. Stop it, or give another --data."
            )
            raise UsageError(message.format(folder=site.data)) from None
        if not (site.secret_file.is_file() and site.secret_file.read_bytes().strip()):
            aside = site.secret_file.with_suffix(".new")
            aside.touch(mode=0o600)
            aside.write_text(secrets.token_urlsafe(50), encoding="ascii")
            os.replace(aside, site.secret_file)
        yield


def start(site: Site) -> str | None:
    """Prepare the site for the server. Gives the first instructor's password, if it is new."""
    migrate(site)
    _check_queue(site)
    from judge.web.models import FIRST_COURSE, Course, Role
    from judge.web.workers import release

    call_command("clearsessions")
    with transaction.atomic():
        release.publish()
        title = site.course.name if site.course else ""
        Course.objects.filter(slug=FIRST_COURSE, title="").update(title=title)
        course, _new = Course.objects.get_or_create(slug=FIRST_COURSE, defaults={"title": title})
        if course.members.filter(role=Role.INSTRUCTOR).exists():
            return None
        return appoint(course.pk, FIRST_INSTRUCTOR)


def appoint(course: int, username: str) -> str | None:
    """Make someone an instructor of a course. Gives their first password, if they need one."""
    from judge.web.models import Member, Role, User

    account = User.objects.filter(username__iexact=username).first()
    account = account or User.objects.create(username=username, password=make_password(None))
    post = {"role": Role.INSTRUCTOR, "is_active": True}
    Member.objects.update_or_create(
        post, {**post, "username": account.username}, course_id=course, account=account
    )
    has_login = account.has_usable_password() or account.last_login
    return None if has_login else new_password(account.username)


def join(site: Site) -> None:
    """Connect a worker, which changes nothing in the database's shape."""
    connect(site)
    _check_queue(site)
    from judge.web.workers import release

    release.require_same()


def migrate(site: Site) -> None:
    executor = open_database(site)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0)


def connect(site: Site, upgraded: bool = True) -> None:
    """Connect to a site that `serve` has set up, and that it has `upgraded` to this release."""
    if site.database or site.database_file.is_file():
        executor = open_database(site)
        behind = executor.migration_plan(executor.loader.graph.leaf_nodes())
        begun = any(app == "labjudge" for app, _name in executor.loader.applied_migrations)
        if begun and not (upgraded and behind):
            return
    message = _(
        "{place} has no website of this version. Start `labjudge serve` on it first, "
        "or give the --data or --database that it uses."
    )
    raise UsageError(message.format(place="--database" if site.database else site.data))


def new_password(username: str) -> str:
    from judge.web.accounts.passwords import first_password, hash_first_password
    from judge.web.accounts.throttle import forgive
    from judge.web.models import User

    user = User.objects.filter(username=username).first()
    if user is None:
        message = _("No account is named `{name}`. The first one is `{first}`.")
        raise UsageError(message.format(name=username, first=FIRST_INSTRUCTOR))
    user.password = hash_first_password(password := first_password())
    user.must_change_password = True
    user.save()
    if not user.memberships.filter(is_active=True).exists():
        user.memberships.update(is_active=True)
    user.tokens.all().delete()
    forgive(username)
    return password


def check_deployment(site: Site) -> int:
    configure(site)
    found = checks.run_checks(include_deployment_checks=True)
    for each in found:
        print(f"{each.id}: {each.msg}", file=sys.stderr)
    if found and not site.https:
        print(_("Give --url the site's https address to turn on the HTTPS settings."))
    if not found:
        print(_("Django's deployment check found nothing."))
    return 1 if found else 0


def open_database(site: Site) -> MigrationExecutor:
    try:
        configure(site)
        executor = MigrationExecutor(connection)
    except (DatabaseError, ImproperlyConfigured) as error:
        message = _("{place}: cannot open the database ({reason}).")
        place = "--database" if site.database else site.database_file
        raise UsageError(message.format(place=place, reason=_first_line(error))) from error
    if set(executor.loader.applied_migrations) - set(executor.loader.disk_migrations):
        raise UsageError(
            _("The database belongs to a later labjudge, or to another program. Upgrade labjudge.")
        )
    return executor


def _check_queue(site: Site) -> None:
    """Warn of a queue that is down, which must not keep a lab from running."""
    from judge.web import queue

    if problem := queue.problem(site):
        message = _("The queue does not answer ({reason}). Until it does, results come later.")
        print(message.format(reason=_first_line(problem)), file=sys.stderr)


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")
