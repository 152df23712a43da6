"""A progress bar that appears only once the wait has become long."""

import time
from collections.abc import Iterator

PATIENCE_SECONDS = 2.0
WIDTH = 30


def counted(total: int) -> Iterator[int]:
    """Like `range(total)`. The bar is plain text, so it works in a terminal and in a notebook."""
    start, bar = time.monotonic(), ""
    try:
        for done in range(total):
            if time.monotonic() - start >= PATIENCE_SECONDS:
                latest = f"[{'#' * (WIDTH * done // total):.<{WIDTH}}] {done / total:.0%}"
                if latest != bar:
                    bar = latest
                    print("\r" + bar, end="", flush=True)
            yield done
    finally:
        if bar:
            print("\r" + " " * len(bar) + "\r", end="", flush=True)
