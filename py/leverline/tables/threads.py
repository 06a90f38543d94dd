"""Array work on several processors, where there are any. NumPy lets other threads run while it computes."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib import import_module
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_MOST_THREADS = 4  # Past this they mostly wait for Python's lock.


def ahead(
    work: Callable[[Item], Result], items: Iterable[Item], *, is_large: bool
) -> Iterator[tuple[Item, Callable[[], Result]]]:
    """Each item with the function that gives its result. Large work is started a few items early."""
    threads = min(os.cpu_count() or 1, _MOST_THREADS) if is_large and sys.platform != "emscripten" else 1
    if threads == 1:
        yield from ((item, partial(work, item)) for item in items)
        return
    # Imported by name, so that the page, which has no threads, does not download it.
    with import_module("concurrent.futures").ThreadPoolExecutor(threads) as pool:
        started: deque[tuple[Item, Callable[[], Result]]] = deque()
        for item in items:
            try:
                started.append((item, pool.submit(work, item).result))
            except RuntimeError as error:  # No room for the thread's stack.
                raise MemoryError from error
            if len(started) > threads:
                yield started.popleft()
        yield from started
