"""A lock that no thread holds while the process forks."""

import os
import threading
import weakref
from collections.abc import Callable

_locks: "weakref.WeakSet[ForkLock]" = weakref.WeakSet()
_registry = threading.Lock()
_held: list["ForkLock"] = []


class ForkLock:
    """A child would inherit a plain lock held for ever, and the data under it half changed."""

    def __init__(self, before_fork: Callable[[], None] | None = None) -> None:
        """`before_fork` is a method, called with the lock held."""
        self.lock = threading.Lock()
        self.before_fork = weakref.WeakMethod(before_fork) if before_fork else lambda: None
        with _registry:
            _locks.add(self)


def _take_all() -> None:
    _registry.acquire()
    for guard in list(_locks):
        guard.lock.acquire()
        _held.append(guard)
        if prepare := guard.before_fork():
            prepare()


def _release_all() -> None:
    while _held:
        _held.pop().lock.release()
    _registry.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_take_all, after_in_parent=_release_all, after_in_child=_release_all)
