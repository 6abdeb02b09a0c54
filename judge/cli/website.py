"""What the website's commands do before they can import it."""

from argparse import Namespace
from importlib.util import find_spec

from judge.errors import UsageError
from judge.i18n import _
from judge.web.site import Site, read_site

_LIBRARIES = ("argon2", "dj_database_url", "django", "huey", "whitenoise")


def site_of(options: Namespace) -> Site:
    if not all(map(find_spec, _LIBRARIES)):
        message = _(
            "`labjudge {command}` needs the website's libraries. "
            'Install them with: pip install "labjudge[web]"'
        )
        raise UsageError(message.format(command=options.command))
    return read_site(vars(options))


def show_login(username: str, password: str) -> None:
    print(_("Log in with this password, which is shown only now, and choose your own."))
    print("  " + _("Username: {name}").format(name=username))
    print("  " + _("Password: {password}").format(password=password))
