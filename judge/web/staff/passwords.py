"""First passwords: random, shown once, and replaced at the first login."""

import secrets

from django.contrib.auth.hashers import PBKDF2PasswordHasher

# Without the letters and digits that look alike on paper.
_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
_GROUPS, _GROUP_LENGTH = 4, 4


class FirstPasswordHasher(PBKDF2PasswordHasher):
    """A slow hash protects passwords that people choose. These hold 79 random bits.

    One round is then enough, and a class of thousands gets its slips at once.
    """

    algorithm = "labjudge_first"
    iterations = 1


def first_password() -> tuple[str, str]:
    """A new password, and its hash for `User.password`."""
    password = "-".join(
        "".join(secrets.choice(_ALPHABET) for _each in range(_GROUP_LENGTH))
        for _group in range(_GROUPS)
    )
    hasher = FirstPasswordHasher()
    return password, hasher.encode(password, hasher.salt())
