"""What staff type in, checked."""

from django.utils.functional import lazy

from judge import i18n


def later(message: str) -> str:
    """A form's words are defined once, and put in each reader's language when they are shown."""
    return lazy(i18n._, str)(message)
