"""`labjudge worker`."""

from argparse import Namespace
from contextlib import ExitStack, suppress

from msgspec.structs import replace

from judge.cli.console import require_sandbox
from judge.cli.website import site_of
from judge.course.folder import find_course
from judge.i18n import _
from judge.parallel import usable_cores
from judge.sandbox.cleanup import temporary_folder


def run(options: Namespace) -> int:
    site = site_of(options)
    from judge.web import setup
    from judge.web.workers.supervisor import Supervisor

    sandbox_name = require_sandbox(options)
    jobs = options.jobs or usable_cores()
    secrets = (site.data,)
    with ExitStack() as stack:
        # The course is only something to keep from students' code.
        site = replace(site, course=find_course(site.course).root)
        if site.database and not site.data.is_dir():
            site = replace(site, data=stack.enter_context(temporary_folder()))
        setup.join(site)
        supervisor = stack.enter_context(Supervisor(site, sandbox_name, secrets))
        supervisor.add_graders(jobs)
        print(_("Labs come from the website's database, as they were when it opened them."))
        print(_("Grading {jobs} at a time.").format(jobs=jobs))
        print(_("Press Ctrl-C to stop."), flush=True)
        with suppress(KeyboardInterrupt):
            supervisor.watch()
    return 0
