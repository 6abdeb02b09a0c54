"""The API from a student's side. It needs none of the website's libraries."""

import http.client
import secrets
import time
import urllib.error
import urllib.request
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from judge.errors import UsageError
from judge.i18n import _, language

Answer = TypeVar("Answer")
_TRIES = 5
_RESTARTING = (502, 503, 504)
"""What a proxy answers while the server behind it is away."""


class Lab(Struct, frozen=True):
    id: int
    lab: str
    file: str
    state: str
    hand_in: tuple[str, ...] = ()


class Sent(Struct, frozen=True):
    id: int
    state: str
    result: dict[str, Any] | None = None
    report: str | None = None


class _Labs(Struct, frozen=True):
    labs: list[Lab]


class _Refusal(Struct, frozen=True):
    message: str


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """The token goes to the address that its owner gave, and to no other."""

    def redirect_request(self, *_args: Any, **_more: Any) -> None:
        return None


class Client:
    def __init__(self, url: str, token: str) -> None:
        self._url = url
        self._headers = {"Authorization": f"Bearer {token}", "Accept-Language": language()}
        self._opener = urllib.request.build_opener(_NoRedirects)
        self._tries = 1
        self.last_answer = b""

    def labs(self) -> list[Lab]:
        return self._call("labs", _Labs).labs

    def send(self, lab: Lab, name: str, content: bytes, kind: str) -> Sent:
        """Submit a file, with a key that lets it be sent again at no cost in attempts."""
        name = name.translate(dict.fromkeys(map(ord, '"\\\r\n'), "_"))
        boundary = secrets.token_hex(16)
        parts = {
            'name="kind"': kind.encode(),
            'name="key"': secrets.token_hex(16).encode(),
            f'name="file"; filename="{name}"': content,
        }
        body = b"".join(
            f"--{boundary}\r\nContent-Disposition: form-data; {field}\r\n\r\n".encode()
            + value
            + b"\r\n"
            for field, value in parts.items()
        )
        form = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        path = f"labs/{lab.id}/submissions"
        return self._call(path, Sent, body + f"--{boundary}--\r\n".encode(), form)

    def wait(self, sent: Sent) -> Sent:
        pause = 0.05
        while sent.state != "done":
            time.sleep(pause)
            pause = min(1.5 * pause, 2)
            sent = self._call(f"submissions/{sent.id}", Sent)
        return sent

    def _call(
        self,
        path: str,
        answer_type: type[Answer],
        body: bytes | None = None,
        headers: dict[str, str] | None = None,
    ) -> Answer:
        address = f"{self._url}/api/v1/{path}"
        request = urllib.request.Request(address, body, self._headers | (headers or {}))
        status, self.last_answer = self._exchange(request)
        self._tries = _TRIES  # The address is right, so a silence from now on is worth waiting out.
        try:
            if status >= 300:
                raise UsageError(msgspec.json.decode(self.last_answer, type=_Refusal).message)
            return msgspec.json.decode(self.last_answer, type=answer_type)
        except msgspec.DecodeError:
            message = _("{url} does not answer as a labjudge website (HTTP {status}). Check --url.")
            raise UsageError(message.format(url=self._url, status=status)) from None

    def _exchange(self, request: urllib.request.Request) -> tuple[int, bytes]:
        reason: object = ""
        for number in range(self._tries):
            time.sleep(2**number - 1)
            try:
                with self._opener.open(request, timeout=60) as answer:
                    return answer.status, answer.read()
            except urllib.error.HTTPError as error:
                if error.code not in _RESTARTING:
                    return error.code, error.read()
                reason = error
            except (OSError, http.client.HTTPException) as error:
                reason = getattr(error, "reason", error)
        message = _("{url} cannot be reached ({reason}). Check --url and your connection.")
        raise UsageError(message.format(url=self._url, reason=reason))
