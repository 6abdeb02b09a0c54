"""How chosen passwords are stored."""

from django.contrib.auth.hashers import Argon2PasswordHasher


class RoomHasher(Argon2PasswordHasher):
    """A room logs in within a minute. At Django's 100 MB each, that would swamp a small server."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1
