"""axe on every page that the walk of the routes reaches, in two very different settings."""

from pprint import pformat

import pytest

from tests.web.axe import barriers
from tests.web.test_routes import walk, world

__all__ = ["world"]

SETTINGS = {
    "en": {"viewport": {"width": 1280, "height": 800}},
    "th": {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "color_scheme": "dark"},
}


def pages_of(world, language):
    """By method and address: one page for each route, and one for each kind of error."""
    found = {}
    for role in ("student", "instructor", "visitor"):
        for name, _visit, response in walk(world, role, headers={"Accept-Language": language}):
            if response.getvalue().startswith(b"<!doctype html>"):
                asked, status = response.wsgi_request, response.status_code
                page = (asked.method, asked.get_full_path()), response.text
                found.setdefault((name, asked.method) if status == 200 else status, page)
    return list(found.values())


@pytest.mark.parametrize("language", SETTINGS)
def test_no_page_has_a_serious_barrier_or_scrolls_sideways(world, room, language):
    pages, page, faults = pages_of(world, language), room.computer(**SETTINGS[language]), {}
    assert len(pages) > 25
    page.route(lambda url: "/static/" not in url, lambda route: route.fulfill(status=204))
    for (method, address), html in pages:
        answer = {"body": html, "content_type": "text/html; charset=utf-8"}
        page.route("**/*", lambda route, _request, own=answer: route.fulfill(**own), times=1)
        page.goto(address)
        if found := barriers(page):
            faults[method, address] = found
    assert not faults, pformat(faults)


def test_the_check_finds_a_barrier(room):
    page = room.computer()
    page.set_content("<html lang=en><title>t</title><input><p style='width: 200vw'>wide")
    assert [each.split()[0] for each in barriers(page)] == ["label", "sideways"]
