"""A browser at a site that runs in this process, so that a test decides when work is graded."""

import os
import threading
from contextlib import contextmanager

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from playwright.sync_api import expect

from judge.web.models import Member
from tests.web.site import PASSWORD, logged_in

# Django takes Playwright's event loop for a sign of asynchronous code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
PATIENCE = 30_000
expect.set_options(timeout=PATIENCE)
_VIEW = """async (element, text) => {
  const { EditorView } = await import("/static/codemirror/codemirror.js");
  const view = EditorView.findFromDOM(element);
  const changes = { from: 0, to: view.state.doc.length, insert: text };
  if (text !== null) {
    view.focus();
    view.dispatch({ changes, selection: { anchor: text.length } });
  }
  return view.state.doc.toString();
}"""
_REPORT_BREACHES = """addEventListener("securitypolicyviolation", (event) => {
  console.error(`Content Security Policy: ${event.violatedDirective}`);
})"""
"""Firefox's own complaint does not reach Playwright."""


class _Quiet(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *_arguments):
        """Leave the test's output alone."""


class Room:
    def __init__(self, browser, url):
        self.url, self.faults = url, []
        self._browser, self._computers = browser, []

    def computer(self, **options):
        context = self._browser.new_context(base_url=self.url, **options)
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda error: self.faults.append(str(error.error)))
        context.add_init_script(_REPORT_BREACHES)
        context.on("console", self._note)
        self._computers.append(context)
        return context.new_page()

    def seat(self, opening=None, username="ann", **options):
        """Somebody's computer, logged in, and at the lab's page if one is given."""
        page, name = self.computer(**options), settings.SESSION_COOKIE_NAME
        session = logged_in(Member.objects.get(username=username)).cookies[name].value
        page.context.add_cookies([{"name": name, "value": session, "url": self.url}])
        if opening:
            page.goto(f"/labs/{opening.pk}/")
        return page

    def close(self):
        for context in self._computers:
            # A closing page saves its draft, which must not reach the next test's database.
            context.clear_cookies()
            context.close()

    def _note(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)


def log_in(page, username="ann"):
    page.fill("#id_username", username)
    page.fill("#id_password", PASSWORD)
    page.press("#id_password", "Enter")
    page.wait_for_selector(".menu")


def write_code(page, text):
    """Replace the text of the editor's open file, and put the caret at its end."""
    page.locator(".cm-content").evaluate(_VIEW, text)


def code_in(page):
    return page.locator(".cm-content").evaluate(_VIEW, None)


def expect_code(page, text):
    expect(page.locator(".cm-line")).to_have_text(text.split("\n"))
    assert code_in(page) == text


def come_back_to(page):
    """A tab that is looked at again asks for news at once, which spares a test the wait."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


@contextmanager
def serving():
    with ThreadedWSGIServer(("127.0.0.1", 0), _Quiet) as server:
        server.set_app(WSGIHandler())
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
