"""Turns errors in a study's storage into messages for the user."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from optuna.exceptions import StorageInternalError
from sqlalchemy.exc import OperationalError

from groundwork.files import WriteError, check_writable


@contextmanager
def keeping_study(folder: Path) -> Iterator[None]:
    """Check that the folder is writable, and turn SQLite's errors into messages that name the file."""
    file = folder / "study.db"
    check_writable(folder, folder=True)
    check_writable(file)
    try:
        yield
    except (OperationalError, StorageInternalError) as error:
        cause = error if isinstance(error, OperationalError) else error.__cause__
        said = getattr(cause, "orig", error)
        raise WriteError(f"{file}: cannot be written: {said}. The same command resumes the study.") from None
