"""axe on every page that the walk of the routes reaches, in two very different settings."""

import pytest

from tests.web.axe import barriers
from tests.web.test_routes import walk, world

__all__ = ["world"]

SETTINGS = {
    "en": {"viewport": {"width": 1280, "height": 800}},
    "th": {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "color_scheme": "dark"},
}


def pages_of(world, language):
    """By address and status, each page as the first role that gets it sees it."""
    found = {}
    for role in ("student", "instructor", "visitor"):
        for _name, _visit, response in walk(world, role, headers={"Accept-Language": language}):
            if response.get("Content-Type", "").startswith("text/html") and response.getvalue():
                asked = response.wsgi_request
                key = (asked.method, asked.get_full_path()) if response.status_code == 200 else ()
                found.setdefault(key or ("status", f"/{response.status_code}/"), response.text)
    return found


@pytest.mark.parametrize("language", SETTINGS)
def test_no_page_has_a_serious_barrier_or_scrolls_sideways(world, room, language):
    pages, page, faults = pages_of(world, language), room.computer(**SETTINGS[language]), {}
    assert len(pages) > 30
    page.route(lambda url: "/static/" not in url, lambda route: route.fulfill(status=204))
    for (method, address), html in pages.items():
        answer = {"body": html, "content_type": "text/html; charset=utf-8"}
        page.route("**/*", lambda route, _request, own=answer: route.fulfill(**own), times=1)
        page.goto(address)
        if found := barriers(page):
            faults[method, address] = found
    assert faults == {}


def test_the_check_finds_a_barrier(room):
    page = room.computer()
    page.set_content("<html lang=en><title>t</title><input><p style='width: 200vw'>wide")
    assert [each.split()[0] for each in barriers(page)] == ["label", "sideways"]
