"""The command that looks for copied work."""

from judge.cli.syntax.shared import Commands


def add(commands: Commands) -> None:
    pass
