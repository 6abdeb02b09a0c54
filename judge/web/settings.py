"""For `django-admin`, with the site in the environment. The commands use `configure`."""

from judge.web.configuration import settings_of
from judge.web.site import read_site

globals().update(settings_of(read_site({})))
