"""What an operator chooses, from flags or the environment. It needs no Django."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from msgspec import Struct

from judge.errors import UsageError
from judge.i18n import _

VARIABLES = {
    "data": "LABJUDGE_DATA",
    "course": "LABJUDGE_COURSE",
    "database": "LABJUDGE_DATABASE_URL",
    "queue": "LABJUDGE_QUEUE_URL",
    "url": "LABJUDGE_URL",
    "time_zone": "LABJUDGE_TIME_ZONE",
}
DEFAULT_DATA = "labjudge-data"
LOOPBACK = ("127.0.0.1", "localhost", "::1")


class Provider(Struct, frozen=True, kw_only=True):
    """The university's OpenID Connect login. Each field is a variable LABJUDGE_OIDC_..."""

    issuer: str
    client_id: str
    client_secret: str
    name: str = ""
    claim: str = "email"
    domains: tuple[str, ...] = ()
    """In these, what comes before the @ is a person's id."""
    scopes: tuple[str, ...] = ()


class Site(Struct, frozen=True, kw_only=True):
    data: Path
    course: Path | None = None
    database: str = ""
    """A PostgreSQL URL. Without one, the database is a file in `data`."""
    queue: str = ""
    """A Redis URL. Without one, the queue is a file in `data`."""
    url: str = ""
    """The address that students type, where that is not the one listened on."""
    host: str = LOOPBACK[0]
    time_zone: str = "UTC"
    grades: bool = True
    """False where only other machines grade, so that this one needs no compilers."""
    provider: Provider | None = None

    @property
    def database_file(self) -> Path:
        return self.data / "labjudge.sqlite3"

    @property
    def secret_file(self) -> Path:
        return self.data / "secret"

    @property
    def https(self) -> bool:
        return self.url.startswith("https:")


def read_site(flags: Mapping[str, object]) -> Site:
    """The site that the flags give, or else the environment."""
    given = {
        name: str(flags.get(name) or os.environ.get(variable, "")).strip()
        for name, variable in VARIABLES.items()
    }
    return Site(
        data=Path(given["data"] or DEFAULT_DATA).resolve(),
        course=Path(given["course"]) if given["course"] else None,
        database=_service(given["database"], "--database", "postgresql", "postgres"),
        queue=_service(given["queue"], "--queue", "redis", "rediss", "unix"),
        url=origin_of(given["url"]),
        host=str(flags.get("host") or LOOPBACK[0]),
        time_zone=_zone(given["time_zone"] or "UTC"),
        grades=not flags.get("no_worker"),
        provider=_provider(),
    )


def _provider() -> Provider | None:
    variables = {name: f"LABJUDGE_OIDC_{name.upper()}" for name in Provider.__struct_fields__}
    given: dict[str, Any] = {
        name: text for name, each in variables.items() if (text := os.environ.get(each, "").strip())
    }
    if not given:
        return None
    for name in ("issuer", "client_id", "client_secret"):
        if name not in given:
            raise UsageError(_("The university's login needs {name}.").format(name=variables[name]))
    # Only TLS shows that an answer is the provider's.
    if not re.match(r"https://|http://(127\.0\.0\.1|localhost)(:\d+)?(/|$)", given["issuer"]):
        raise UsageError(_("{name} must begin with https://.").format(name=variables["issuer"]))
    given["issuer"] = given["issuer"].rstrip("/")
    given["domains"] = tuple(re.findall(r"[^\s,;@]+", given.get("domains", "").lower()))
    given["scopes"] = tuple(re.findall(r"[^\s,;]+", given.get("scopes", "")))
    return Provider(**given)


def _service(url: str, flag: str, *schemes: str) -> str:
    """The message leaves the URL out, as it may hold a password."""
    try:
        parts = urlsplit(url)
        if not url or (parts.scheme in schemes and parts.port != 0):
            return url
    except ValueError:
        pass
    message = _("{flag} needs a URL such as {scheme}://user:password@host:port/{name}.")
    name = "labjudge" if flag == "--database" else "0"
    raise UsageError(message.format(flag=flag, scheme=schemes[0], name=name))


def origin_of(url: str) -> str:
    if not url:
        return ""
    try:
        parts = urlsplit(url)
        usual = {"http": 80, "https": 443}[parts.scheme]
        if parts.hostname and parts.path in ("", "/") and not parts.username and parts.port != 0:
            # As a browser sends it in `Origin`.
            return f"{parts.scheme}://{parts.netloc.lower().removesuffix(f':{usual}')}"
    except (KeyError, ValueError):
        pass
    message = _("{url}: give the site's address with no path, such as https://judge.example.edu.")
    raise UsageError(message.format(url=url))


def _zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        message = _("`{name}` is not a time zone. Give --time-zone a name such as Asia/Bangkok.")
        raise UsageError(message.format(name=name)) from None
