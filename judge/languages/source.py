"""Turn the bytes of a handed-in file into source text."""

from judge.languages.model import Source, Unusable
from judge.notes import Note
from judge.text import decode


def read_source(name: str, data: bytes) -> Source:
    """Raises Unusable for a file that is not text, or a damaged notebook."""
    text = decode(data)
    if text is None:
        raise Unusable(Note("not_text", {"file": name}))
    if name.lower().endswith(".ipynb"):
        from judge.languages.python.notebook import read_notebook

        return read_notebook(name, text)
    return Source(name, text)
