"""The shared ways to check and to write a file."""

import os
import tempfile
from pathlib import Path

import pytest

from groundwork.files import WriteError, check_writable, rescue, write_file, write_together
from tests.disks import disk_with_room

FULL = Path("/dev/full")


def test_the_check_makes_and_changes_nothing(tmp_path):
    (tmp_path / "old").write_text("kept")
    for path in (tmp_path / "old", tmp_path / "a/b/new", Path(os.devnull)):
        check_writable(path)
    check_writable(tmp_path / "a/b", folder=True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old": "kept"}


@pytest.mark.parametrize(
    ("name", "folder", "cause"),
    [
        ("", False, "Is a directory"),
        ("file", True, "file is not a folder"),
        ("file/a/b", False, "file is not a folder"),
        ("x" * 300, False, "too long"),
        ("loop", False, "symbolic links"),
        pytest.param(FULL, False, "No space left", marks=pytest.mark.skipif(not FULL.exists(), reason="Linux")),
    ],
)
def test_the_check_names_the_cause(tmp_path, name, folder, cause):
    (tmp_path / "file").touch()
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(WriteError, match=f"cannot be written: .*{cause}"):
        check_writable(tmp_path / name, folder=folder)


def test_the_check_finds_a_disk_without_room(tmp_path):
    with disk_with_room(0), pytest.raises(WriteError, match="new: cannot be written"):
        check_writable(tmp_path / "new")


def test_a_write_that_fails_leaves_every_file_as_it_was(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    write_together({first: "one", second: "two"})
    with disk_with_room(20_000), pytest.raises(WriteError, match="second: cannot be written"):
        write_together({first: "new", second: "x" * 30_000})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"first": "one", "second": "two"}


def test_a_write_keeps_a_link_and_a_private_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_file(link, "новый")
    assert link.is_symlink() and real.read_text("utf-8") == "новый" and real.stat().st_mode & 0o777 == 0o600


def test_what_a_file_would_not_take_is_kept_elsewhere_or_shown(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with disk_with_room(0):
        said = rescue(Path("out.jsonl"), "line\n")
    assert said.endswith("\nline") and not list(tmp_path.iterdir())
    said = rescue(Path("out.jsonl"), "line\n")
    (kept,) = tmp_path.glob("*/out.jsonl")
    assert str(kept) in said and kept.read_text() == "line\n"
