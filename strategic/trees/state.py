"""Typed state that is kept when the trees are recompiled."""

from typing import Any, TypeVar

Notes = TypeVar("Notes")


class HasNotes:
    def notes(self, kind: type[Notes]) -> Notes:
        """State that is kept from step to step: one instance of this class, made on first use."""
        book: dict[type, Any] = vars(self).setdefault("_notes", {})
        if kind not in book:
            book[kind] = kind()
        notes: Notes = book[kind]
        return notes

    def share_notes(self, other: "HasNotes") -> None:
        """Use the same notes as another from now on."""
        vars(self)["_notes"] = vars(other).setdefault("_notes", {})
