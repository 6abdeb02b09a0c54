"""The commands of the online judge."""

from judge.cli.syntax.shared import Commands


def add(commands: Commands) -> None:
    pass
