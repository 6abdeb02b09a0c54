"""Put a lab's data files where a program looks for them: beside its code and where it runs."""

import shutil
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from judge.sandbox.base import Box


class Data(Struct, frozen=True):
    folder: Path
    names: tuple[str, ...]
    """Paths from `folder`, with forward slashes."""
    megabytes: int
    linked: bool
    """A link is enough where the sandbox keeps its target from being changed."""

    def install(self, box: Box) -> None:
        """These replace any that the student handed in."""
        self._copy(box.files)

    def furnish(self, box: Box) -> None:
        """For each input, as a scratch folder is emptied between them."""
        if not self.linked:
            self._copy(box.scratch)
            return
        for top in {name.partition("/")[0] for name in self.names}:
            with suppress(FileExistsError):
                (box.scratch / top).symlink_to(box.files / top)

    def _copy(self, target: Path) -> None:
        for name in self.names:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.folder / name, target / name)
