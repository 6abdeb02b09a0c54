"""`labjudge backup FILE`."""

from argparse import Namespace

from judge.cli.website import site_of
from judge.i18n import _


def run(options: Namespace) -> int:
    site = site_of(options)
    from judge.web import backups, setup

    setup.connect(site, upgraded=False)
    counts = backups.write(options.file)
    message = _("Wrote {file}. Accounts: {user}. Submissions: {submission}.")
    print(message.format(file=options.file, **counts))
    return 0
