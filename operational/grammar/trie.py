"""Phrases by their words. A line meets few of them, so a branch is sorted out only when it is first entered."""

import threading
from collections import defaultdict
from typing import Generic, TypeVar

V = TypeVar("V")
_SORTING = threading.Lock()  # Staffs read lines on threads of their own.


class Trie(Generic[V]):
    def __init__(self) -> None:
        self.values: list[V] = []
        """Of the phrases that end here, in the order in which they were added."""
        self._unsorted: list[tuple[str, V]] = []
        self._next: dict[str, Trie[V]] = defaultdict(Trie)

    def add(self, phrase: str, value: V) -> None:
        if phrase:
            self._unsorted.append((phrase, value))
        else:
            self.values.append(value)

    @property
    def next(self) -> dict[str, "Trie[V]"]:
        if self._unsorted:
            with _SORTING:
                for phrase, value in self._unsorted:
                    word, _, rest = phrase.partition(" ")
                    self._next[word].add(rest.lstrip(), value)
                self._unsorted = []
        return self._next
