"""A submission of several files: sent apart or as a zip, to the API and by `labjudge submit`."""

import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from judge.cli import main
from judge.web import limits
from judge.web.course import labs_on_disk
from judge.web.models import Submission
from judge.web.submitting import Refused, receive
from judge.web.tokens import issue_token
from tests.grading.test_supplied import SEVERAL
from tests.support import TWICE, write
from tests.web.site import logged_in, main_course, opened, person
from tests.web.test_api import api

PARTS = {"width.py": b"def of(n):\n    return n + 1\n", "height.py": b"of = lambda n: n + n\n"}
HELPED = {
    "work.py": b"from tools.sums import add\ndef twice(n):\n    return add(n, n)\n",
    "tools/__init__.py": b"",
    "tools/sums.py": b"def add(a, b):\n    return a + b if a < 3 else 1 / 0\n",
}


@pytest.fixture(autouse=True)
def _course(db, use_course, tmp_path):
    use_course(write(tmp_path / "course", SEVERAL | TWICE))


def zipped(files, inside=""):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(inside + name, content)
    return buffer.getvalue()


def test_parts_are_one_submission_however_they_are_sent(grade_queued):
    assert "area" in labs_on_disk(main_course())[0]
    ann, opening = person("ann"), opened("area")
    client, address = api(ann), f"/api/v1/labs/{opening.pk}/submissions"
    clutter = {"__MACOSX/._width.py": b"\0", ".DS_Store": b"\0"}
    for files in (PARTS, dict(reversed(PARTS.items())), {"A.ZIP": zipped(PARTS | clutter, "a/")}):
        form = {"file": [SimpleUploadedFile(*each) for each in files.items()]}
        assert client.post(address, form).json()["file"] == "area.zip"
    grade_queued()
    sent = Submission.objects.get()
    assert (sent.score, sent.files) == (3, PARTS)


def test_helpers_are_used_shown_and_exported_and_an_unused_file_is_named(grade_queued):
    ann, teacher, opening = person("ann"), logged_in(person("t", "instructor")), opened("twice")
    files = HELPED | {"plan.pdf": b"%PDF\0\0\0\xff"}
    sent = receive(ann, opening, "lab.zip", zipped(files, "งาน/src/"))
    grade_queued()
    sent.refresh_from_db()
    assert (sent.score, sent.files) == (2, files)
    page = teacher.get(f"/staff/submissions/{sent.pk}/").text
    assert (
        "were not run: plan.pdf" in page and page.count('"line placed" data-n="2">    <span') == 1
    )
    export = teacher.get(f"/staff/labs/{opening.pk}/download/submissions.zip").getvalue()
    names = zipfile.ZipFile(io.BytesIO(export)).namelist()
    assert sorted(names) == sorted(f"ann/{name}" for name in files)


def test_a_zip_of_one_file_is_that_file():
    sent = receive(person("ann"), opened("twice"), "a.zip", zipped({"x/y.py": b"twice = 1"}))
    assert (sent.file_name, sent.content) == ("y.py", b"twice = 1")


def test_what_cannot_be_graded_costs_no_attempt():
    ann, area = person("ann"), opened("area")
    starter = b"# Write here what the statement asks for.\n"
    for files, told in [
        ({"width.py": PARTS["width.py"]}, "also needs height.py"),
        ({"width.py": PARTS["width.py"], "shape.py": b"x = 1"}, "also needs height.py"),
        ({"width.py": starter, "height.py": b"def of(n): ...\r\n"}, "still the starter"),
        ({"a.txt": b"1", "b.txt": b"2"}, "None of these files"),
        ({"a.zip": zipped({})}, "None of these files"),
        ({"a.zip": zipped(PARTS)[:-30]}, "a.zip: The zip is damaged"),
        ({"a.zip": zipped(PARTS | {"../up.py": b""})}, "leads out of the archive"),
        ({"a.zip": zipped(PARTS), "WIDTH.py": b"1"}, "Two files are named"),
        ({"a.zip": zipped(PARTS | {"x/y": b""}), "x": b"1"}, "Two files are named `x`"),
        ({"a.zip": zipped(PARTS | {"d" * 250 + "/a.txt": b""})}, "is too long"),
        ({"a.zip": zipped(PARTS | {"big": bytes(limits.FILE_BYTES)})}, "2 MB together"),
        ({"a.zip": zipped({f"{n}.py": b"" for n in range(51)})}, "more than 50 files"),
    ]:
        first, *more = files.items()
        with pytest.raises(Refused, match=told):
            receive(ann, area, *first, more=more)
    assert not Submission.objects.exists()


def test_submit_sends_files_or_a_folder(site_url, tmp_path, capsys, monkeypatch, grade_queued):
    opened("twice"), opened("area")
    flags = ["--url", site_url, "--token", issue_token(person("ann").account)]
    monkeypatch.setattr("judge.web.client.time.sleep", lambda _seconds: grade_queued())
    parts = write(tmp_path / "parts", PARTS)
    assert main(["submit", *(str(parts / name) for name in PARTS), *flags]) == 0
    extra = {".env": b"SECRET=1", "a.out": b"\x7fELF\0\0\0\1", "__pycache__/a.pyc": b"\0"}
    assert main(["submit", str(write(tmp_path / "twice", HELPED | extra)), *flags]) == 1
    assert "Left out: .env\nLeft out: a.out\n" in capsys.readouterr().err
    assert [each.files for each in Submission.objects.order_by("pk")] == [PARTS, HELPED]
