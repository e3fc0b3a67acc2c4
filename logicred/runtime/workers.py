"""Run the pieces of a job: inline, on threads, or on any executor.

A piece is a pure function of its arguments that ends within a fraction of a second and returns what
it left undone. That one rule gives time limits, Ctrl-C, load balancing and safe retries.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from logicred.runtime.budget import Budget

Piece = TypeVar("Piece")
T = TypeVar("T")

MAX_COMPILED_WORDS = 32
"""Kernels are compiled for each width. Past 2,048 attributes, NumPy and PySAT do the work."""

_POLL_SECONDS = 0.05
_COMPILE_SECONDS = 15
_GRACE_SECONDS = 0.5  # for a solver that keeps its own clock to hand in what it has
_warm: set[tuple[str, int]] = set()


def is_warm(kernel: str, words: int) -> bool:
    """Whether this process has run the kernel at this width, so that calling it costs no wait."""
    return (kernel, words) in _warm


def wait_for(kernel: str, words: int, budget: Budget) -> float:
    """What starting the kernel would cost, as a share of the time to load Numba.

    Once Numba is loaded, a kernel is usually in its cache. But it may have to be compiled, which is
    too much to risk for a tiny job or near a deadline.
    """
    if words > MAX_COMPILED_WORDS:
        return math.inf
    if is_warm(kernel, words):
        return 0.001
    return 0.0125 if _warm and budget.seconds_left > _COMPILE_SECONDS else 1


def piece_scale(budget: Budget) -> int:
    """How much larger pieces should be, where each must travel to a worker and back."""
    return 8 if budget.executor else 1


def spread(
    queue: deque[Piece],
    prepare: Callable[[Piece], Callable[[], T]],
    budget: Budget,
    kernel: tuple[str, int],
) -> Iterator[T]:
    """Yield the result of each piece. The caller may add pieces to the queue between results.

    A kernel's first call runs on a thread, since it may have to compile and the caller must
    stay able to stop.
    """
    executor = budget.executor or ThreadPoolExecutor(budget.jobs)
    slots = 1 if budget.jobs == 1 else 2 * budget.jobs
    running: set[Future[T]] = set()
    try:
        while queue or running:
            budget.check()
            alone = not running and not budget.executor and (slots == 1 or len(queue) == 1)
            if alone and kernel in _warm:
                yield prepare(queue.popleft())()
                continue
            while queue and len(running) < slots:
                running.add(executor.submit(prepare(queue.popleft())))
            done, running = wait(running, _POLL_SECONDS, FIRST_COMPLETED)
            for future in done:
                result = future.result()
                if not budget.executor:
                    _warm.add(kernel)
                yield result
    finally:
        for future in running:
            future.cancel()
        if not budget.executor:
            executor.shutdown(wait=False)


def in_background(task: Callable[[], T], budget: Budget, stop: Callable[[], object]) -> T:
    """Wait for a solver call that ignores Ctrl-C, and tell it to stop when the wait ends."""
    executor = ThreadPoolExecutor(1)
    future = executor.submit(task)
    try:
        while not wait([future], _POLL_SECONDS).done:
            budget.check("solving", grace=_GRACE_SECONDS)
        return future.result()
    finally:
        stop()
        executor.shutdown(wait=False)
