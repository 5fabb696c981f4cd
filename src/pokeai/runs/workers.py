"""Worker processes that stop, as if by Ctrl-C, when their parent stops or dies.

Each watches a pipe that only the parent holds open, so even a killed parent lets them know.
"""

import _thread
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import as_completed
from multiprocessing.connection import Connection
from typing import TypeVar

from joblib.externals.loky import ProcessPoolExecutor
from joblib.externals.loky.backend import resource_tracker
from tqdm import tqdm

_T = TypeVar("_T")
_POLL_SECONDS = 0.1

# A worker's own state
_busy, _stopping = threading.Lock(), threading.Event()


def run_all(tasks: Sequence[Callable[[], _T]], n_workers: int) -> list[_T]:
    """After Ctrl-C or an error in one task, waits for the others to put their work away."""
    if n_workers == 1:
        return [task() for task in tasks]
    _start_sweeper()
    watched, held = multiprocessing.Pipe(duplex=False)
    pool = ProcessPoolExecutor(n_workers, initializer=_begin, initargs=(watched, os.getpid()))
    with watched, pool, held:  # `held` closes first, and the pool then waits
        futures = [pool.submit(_run, task) for task in tasks]
        for future in as_completed(futures):
            future.result()
        return [future.result() for future in futures]


def _start_sweeper() -> None:
    """loky's process for removing the pool's semaphores after a kill would warn as it did so."""
    sys.warnoptions.append("ignore:resource_tracker:UserWarning")  # which it inherits
    try:
        resource_tracker.ensure_running()
    finally:
        sys.warnoptions.pop()


def _begin(pipe: Connection, parent: int) -> None:
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a stopped worker would leak
    # A terminal's Ctrl-C comes to us as well as to the parent, and a second would cut saving short.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGUSR1, _interrupt)
    threading.Thread(target=_watch, args=(pipe, parent), daemon=True).start()


def _watch(pipe: Connection, parent: int) -> None:
    pipe.poll(None)
    _stopping.set()
    _thread.interrupt_main(signal.SIGUSR1)
    while os.getppid() == parent:  # a living parent shuts the pool down itself
        time.sleep(_POLL_SECONDS)
    with _busy:
        os._exit(1)


def _interrupt(*_: object) -> None:
    if _busy.locked():
        raise KeyboardInterrupt


def _run(task: Callable[[], _T]) -> _T:
    with _busy:
        if _stopping.is_set():
            raise KeyboardInterrupt
        return task()
