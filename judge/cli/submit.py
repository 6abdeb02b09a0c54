"""`labjudge submit FILE...`."""

import io
import os
import sys
import zipfile
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from judge.errors import UsageError
from judge.i18n import _
from judge.intake.files import list_files, on_disk, readable_name
from judge.intake.students import unnamed
from judge.text import visible
from judge.web import limits
from judge.web.client import Client, Lab
from judge.web.site import origin_of


def run(options: Namespace) -> int:
    files, client = _read_all(options.files), _client(options)
    lab = _choose(client.labs(), options.lab, [*options.files, *map(Path, files)])
    kind = "trial" if options.examples else "scored"
    name, content = ("files.zip", _zipped(files)) if len(files) > 1 else next(iter(files.items()))
    sent = client.send(lab, name, content, kind)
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


def _read_all(paths: Sequence[Path]) -> dict[str, bytes]:
    """By their names from the folder that holds them all."""
    files: dict[Path, bytes] = {}
    for path in paths:
        found = _text_in(path) if path.is_dir() else {path: _read(path)}
        files |= {Path(os.path.abspath(file)): content for file, content in found.items()}
    top = os.path.commonpath([file.parent for file in files])
    return {readable_name(file.relative_to(top).as_posix()): files[file] for file in files}


def _text_in(folder: Path) -> dict[Path, bytes]:
    """A folder's text files. What is hidden, such as `.env`, or was compiled is left out."""
    found, _never_opened = list_files([unnamed(on_disk(folder.resolve()))])
    files = {}
    for file in found:
        if file.text and not any(part.startswith(".") for part in file.name.parts):
            files[Path(file.item.path)] = file.item.read()
        elif file.item.size == 0 and file.language:
            files[Path(file.item.path)] = b""
        else:
            print(visible(_("Left out: {file}").format(file=file.name)), file=sys.stderr)
    if not 0 < len(files) <= limits.FILES:
        message = _("{folder} has {count} text files, and 1 to {most} may be sent. Name the files.")
        raise UsageError(message.format(folder=folder, count=len(files), most=limits.FILES))
    return files


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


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


def _choose(labs: Sequence[Lab], wanted: str | None, files: Sequence[Path]) -> Lab:
    """A closed lab is chosen only by name, and then the website says that it has ended."""
    running = [lab for lab in labs if lab.state in ("open", "late")]
    stems = {file.stem.casefold() for file in files}
    named = [lab for lab in labs if stems & {lab.file.casefold(), lab.lab.casefold()}]
    names = {file.name.casefold() for file in files}
    named = named or [lab for lab in running if names & {*map(str.casefold, lab.hand_in)}]
    if wanted:
        named = [lab for lab in labs if wanted in (lab.lab, str(lab.id))]
    # A file named for a lab that has ended must not use an attempt at another.
    choices = [lab for lab in named if lab in running] or named[:1] or ([] if wanted else running)
    if len(choices) == 1:
        return choices[0]
    if not running:
        raise UsageError(_("No lab is open to you now."))
    listed = ", ".join(f"{lab.lab} ({lab.id})" for lab in running)
    message = _("Give --lab the name or number of an open lab: {names}.")
    raise UsageError(message.format(names=listed))
