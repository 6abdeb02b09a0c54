"""How passwords are stored, and the random first ones that are replaced at the first login."""

import secrets
import textwrap

from django.contrib.auth.hashers import Argon2PasswordHasher, PBKDF2PasswordHasher

# Without the letters and digits that look alike on paper.
_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
_GROUPS, _GROUP_LENGTH = 4, 4


class ChosenPasswordHasher(Argon2PasswordHasher):
    """Argon2 in little memory: at Django's 100 MB each, a class logging in would swamp a server."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1


class FirstPasswordHasher(PBKDF2PasswordHasher):
    """One round of PBKDF2, which is enough for 79 random bits.

    Only chosen passwords need a slow hash. So a class of thousands gets its slips at once.
    """

    algorithm = "labjudge_first"
    iterations = 1


def first_password(secret: bytes | None = None) -> str:
    """A random password, or the one that 32 secret bytes give."""
    number = int.from_bytes(secret or secrets.token_bytes(32), "big")
    base, length = len(_ALPHABET), _GROUPS * _GROUP_LENGTH
    letters = "".join(_ALPHABET[number // base**place % base] for place in range(length))
    return "-".join(textwrap.wrap(letters, _GROUP_LENGTH))


def hash_first_password(password: str) -> str:
    hasher = FirstPasswordHasher()
    return hasher.encode(password, hasher.salt())
