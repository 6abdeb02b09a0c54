"""`labjudge submit FILE`."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from judge.errors import UsageError
from judge.i18n import _
from judge.intake.files import readable_name
from judge.text import visible
from judge.web import limits
from judge.web.client import Client, Lab
from judge.web.site import origin_of


def run(options: Namespace) -> int:
    content, client = _read(options.file), _client(options)
    lab = _choose(client.labs(), options.lab, options.file)
    kind = "trial" if options.examples else "scored"
    sent = client.send(lab, readable_name(options.file.name), content, kind)
    message = _("Received for {lab} as submission {number}. Waiting for the result.")
    print(visible(message.format(lab=lab.lab, number=sent.id)), file=sys.stderr, flush=True)
    sent = client.wait(sent)
    text = client.last_answer.decode() if options.json else sent.report or ""
    print(*(text.split("\n") if options.json else map(visible, text.split("\n"))), sep="\n")
    result = sent.result or {}
    if result.get("status") != "graded":
        return 3
    if options.examples:
        return int(any(case["verdict"] != "accepted" for case in result["cases"]))
    return int(result["score"] != result["max_score"])


def _read(file: Path) -> bytes:
    if not file.is_file():
        raise UsageError(_("{file}: no such file. Give the file that you wrote.").format(file=file))
    try:
        with file.open("rb") as stream:
            return stream.read(limits.FILE_BYTES + 1)  # Enough for the website to refuse it.
    except OSError as error:
        raise UsageError(f"{file}: {error.strerror}") from error


def _client(options: Namespace) -> Client:
    url = (options.url or os.environ.get("LABJUDGE_URL", "")).strip()
    token = (options.token or os.environ.get("LABJUDGE_TOKEN", "")).strip()
    if not (url and token and token.isascii() and token.isprintable()):
        raise UsageError(
            _(
                "Give --url the website's address and --token a token from its API tokens page, "
                "or set LABJUDGE_URL and LABJUDGE_TOKEN."
            )
        )
    # An address is often copied from the browser, with the page's path.
    scheme, _slashes, rest = url.partition("://")
    return Client(origin_of(f"{scheme}://{rest.partition('/')[0]}" if rest else url), token)


def _choose(labs: Sequence[Lab], wanted: str | None, file: Path) -> Lab:
    """A closed lab is chosen only by name, and then the website says that it has ended."""
    running = [lab for lab in labs if lab.state in ("open", "late")]
    stem = file.stem.casefold()
    named = [lab for lab in labs if stem in (lab.file.casefold(), lab.lab.casefold())]
    if wanted:
        named = [lab for lab in labs if wanted in (lab.lab, str(lab.id))]
    # A file named for a lab that has ended must not use an attempt at another.
    choices = [lab for lab in named if lab in running] or named[:1] or ([] if wanted else running)
    if len(choices) == 1:
        return choices[0]
    if not running:
        raise UsageError(_("No lab is open to you now."))
    names = ", ".join(f"{lab.lab} ({lab.id})" for lab in running)
    message = _("Give --lab the name or number of an open lab: {names}.")
    raise UsageError(message.format(names=names))
