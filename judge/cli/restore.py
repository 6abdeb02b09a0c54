"""`labjudge restore FILE`."""

from argparse import Namespace

from judge.cli.website import site_of
from judge.i18n import _


def run(options: Namespace) -> int:
    site = site_of(options)
    from judge.web import backups, setup

    with backups.opened(options.file) as backup, setup.own_folder(site):
        setup.open_database(site)
        counts = backups.restore(backup)
    message = _("Restored {file}. Accounts: {user}. Submissions: {submission}.")
    print(message.format(file=options.file, **counts))
    return 0
