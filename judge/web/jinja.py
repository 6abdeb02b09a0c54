"""The website's templates, which can use all that the reports' can."""

from typing import Any

from django.contrib.messages import get_messages
from django.templatetags.static import static
from django.urls import reverse
from jinja2 import BaseLoader, ChoiceLoader, Environment

from judge.reports import pages


def environment(loader: BaseLoader, **_options: Any) -> Environment:
    shared = pages.environment()
    assert shared.loader is not None
    made = shared.overlay(loader=ChoiceLoader([loader, shared.loader]), cache_size=400)
    made.globals = {**shared.globals, "static": static, "url": _url, "get_messages": get_messages}
    return made


def _url(name: str, *args: object, **kwargs: object) -> str:
    return reverse(name, args=args, kwargs=kwargs)
