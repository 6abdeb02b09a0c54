"""`labjudge serve`."""

import sys
from argparse import Namespace
from contextlib import ExitStack, suppress
from functools import partial

from msgspec.structs import replace

from judge.cli.console import require_sandbox
from judge.cli.website import show_login, site_of
from judge.course.folder import find_course
from judge.i18n import _
from judge.parallel import usable_cores
from judge.sandbox.model import SandboxName
from judge.web.site import LOOPBACK, Site


def run(options: Namespace) -> int:
    site = site_of(options)
    from judge.web import setup

    course = find_course(site.course)
    site = replace(site, course=course.root)
    if options.check:
        return setup.check_deployment(site)
    if options.reset_password:
        setup.connect(site)
        show_login(options.reset_password, setup.new_password(options.reset_password))
        return 0
    course.refuse_handout()
    for fault in course.read_each()[1].values():  # The other labs are served.
        print(fault, file=sys.stderr)
    sandbox_name = None if options.no_worker else require_sandbox(options)
    with ExitStack() as stack:
        _serve(site, options, sandbox_name, stack)
    return 0


def _serve(
    site: Site, options: Namespace, sandbox_name: SandboxName | None, stack: ExitStack
) -> None:
    from judge.web import server, setup
    from judge.web.workers.supervisor import Supervisor

    listener = stack.enter_context(server.listen(site.host, options.port))
    stack.enter_context(setup.own_folder(site))
    password = setup.start(site)
    server.load()
    supervisor = stack.enter_context(Supervisor(site, sandbox_name))
    for _each in range(server.processes()):
        supervisor.add(partial(server.answer, site, listener))
    if not options.no_worker:
        supervisor.add_graders(options.jobs or usable_cores())
    print(_("Course: {folder}").format(folder=site.course))
    print(_("Data: {folder}").format(folder=site.data))
    if password:
        show_login(setup.FIRST_INSTRUCTOR, password)
    if options.no_sandbox:
        warning = _("No sandbox: students' code can read and change all that you can.")
        print(warning, file=sys.stderr)
    if site.host not in LOOPBACK and not site.https:
        warning = _("No HTTPS: passwords cross the network as they are typed.")
        print(warning, file=sys.stderr)
    print(_("Listening on {address}").format(address=server.address(listener)))
    print(_("Press Ctrl-C to stop."), flush=True)
    with suppress(KeyboardInterrupt):
        supervisor.watch()
