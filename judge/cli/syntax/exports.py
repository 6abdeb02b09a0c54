"""The command that writes for a course system."""

from judge.cli.syntax.shared import Commands


def add(commands: Commands) -> None:
    pass
