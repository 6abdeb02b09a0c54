"""Bring the Thai catalogue up to date with the code, and compile it."""

from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

PACKAGE = Path(__file__).resolve().parents[1] / "judge"
CATALOGUE = PACKAGE / "locale" / "th" / "LC_MESSAGES" / "labjudge.po"


def messages_in_code() -> Catalog:
    template = Catalog()
    methods = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]
    options = {"**.html": {"silent": "false"}}
    keywords = {**DEFAULT_KEYWORDS, "student_note": None, "staff_note": None}
    for file, _line, message, *_rest in extract_from_dir(PACKAGE, methods, options, keywords):
        template.add(message, locations=[(file, 0)])
    return template


def main() -> None:
    with CATALOGUE.open("rb") as file:
        catalogue = read_po(file)
    catalogue.update(messages_in_code(), no_fuzzy_matching=True, update_creation_date=False)
    with CATALOGUE.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, sort_by_file=True)
    with CATALOGUE.with_suffix(".mo").open("wb") as file:
        write_mo(file, catalogue)
    for message in catalogue:
        if not any(message.string or ()):
            print("To translate:", message.id)


if __name__ == "__main__":
    main()
