"""The record of what a conversation has been sent. Several threads or tasks may add to it at once."""

import base64
import os
import threading
from collections.abc import Iterable

# It is held for a moment, and never over a request, so all conversations share it and a fork can wait for it.
_LOCK = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release)


class Marks:
    def __init__(self, seen: Iterable[str], compacted: Iterable[str]) -> None:
        # A dictionary is a set that keeps its order.
        self._seen: dict[str, None] = dict.fromkeys(seen)
        self._compacted: dict[str, None] = dict.fromkeys(compacted)

    def as_options(self) -> dict[str, list[str]]:
        with _LOCK:
            return {"seen": list(self._seen), "compacted": list(self._compacted)}

    def add(self, delivered: list[str], known: list[str]) -> bool:
        """Adds an answer's marks, unless one of its texts has been sent since `known` were the marks."""
        with _LOCK:
            since = self._seen.keys() - known if delivered else set()
            if since and not set(map(_text_of, since)).isdisjoint(map(_text_of, delivered)):
                return False
            _move_to_end(self._seen, delivered)
            return True

    def compact(self) -> None:
        with _LOCK:
            _move_to_end(self._compacted, self._seen)
            self._seen = {}


def _text_of(mark: str) -> tuple[bytes, ...]:
    """A mark starts with its kind, its subject and the digest of what was sent."""
    return tuple(base64.urlsafe_b64decode(mark + "==").split(b"\0")[:3])


def _move_to_end(marks: dict[str, None], latest: Iterable[str]) -> None:
    """A compaction keeps what was used last, so the order of the marks matters."""
    for mark in latest:
        marks.pop(mark, None)
        marks[mark] = None
