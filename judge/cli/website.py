"""What the website's commands do before they can import it."""

from argparse import Namespace
from importlib.util import find_spec

from judge.errors import UsageError
from judge.i18n import _
from judge.sandbox.support import obstacle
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


def require_sandbox(declined: bool) -> bool:
    if not declined and (reason := obstacle()):
        message = _(
            "Other people's code needs the sandbox, and there is none here: {reason}. "
            "To run it anyway, with your own rights, add --no-sandbox."
        )
        raise UsageError(message.format(reason=reason))
    return not declined
