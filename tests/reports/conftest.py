import shutil

import pytest
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, f"Install one of {names}."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-background-networking"]
        )


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if a page asks for anything, or the browser complains of it."""
    page, trouble = browser.new_page(offline=True), []
    page.set_default_timeout(20_000)
    expect.set_options(timeout=20_000)

    def requested(request):
        if not (request.is_navigation_request() and request.url.startswith("file:")):
            trouble.append(request.url)

    page.on("request", requested)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))

    def open_file(file, width=1100):
        page.set_viewport_size({"width": width, "height": 700})
        page.goto(file.as_uri())
        return page

    yield open_file
    page.close()
    assert trouble == []


@pytest.fixture
def phone_width(visit):
    """How wide a page is on a 360 px phone, with everything unfolded."""

    def measure(file):
        return visit(file, 360).evaluate(
            """() => {
                document.querySelectorAll("details").forEach(each => each.open = true);
                return document.documentElement.scrollWidth;
            }"""
        )

    return measure
