"""Notices when a config folder's files have been saved."""

import logging
import time
from pathlib import Path

from groundwork.problems import InputError
from stavka.config.model import Config

_LOOK_SECONDS = 0.2

log = logging.getLogger(__name__)


class ConfigWatch:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.config: Config | None = None
        """The last valid config that was saved, if any."""
        self.error = ""
        self._loaded = self._seen = self._stamp()
        self._looked = time.monotonic()

    def look(self) -> None:
        """Check for changes.

        Files are read only once they are the same at two checks, since an editor may save in several steps.
        """
        if time.monotonic() - self._looked < _LOOK_SECONDS:
            return
        self._looked, before, self._seen = time.monotonic(), self._seen, self._stamp()
        if self._seen != before or self._seen == self._loaded:
            return
        self._loaded = self._seen
        try:
            self.config, self.error = Config.load(self._folder), ""
        except (InputError, OSError) as error:
            self.error = str(error)
            log.warning("%s\nThe old settings stay in force.", error)

    def _stamp(self) -> set[tuple[str, int, int]] | None:
        try:
            files = [file for file in self._folder.iterdir() if file.suffix.casefold() == ".toml" and file.is_file()]
            return {(file.name, file.stat().st_mtime_ns, file.stat().st_size) for file in files}
        except OSError:
            return None
