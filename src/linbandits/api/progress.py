"""How far a long job has come, on standard error. A short job prints nothing."""

import sys
import time


class Progress:
    def __init__(self, what: str, total: float) -> None:
        self.what, self.total, self.done = what, total, 0.0
        self.start = time.monotonic()
        self.due = self.start + 3

    def __call__(self, steps: float = 1) -> None:
        self.done += steps
        if (now := time.monotonic()) < self.due or not 0 < self.done < self.total:
            return
        self.due = now + min(max(now - self.start, 3) / 2, 30)
        left = (now - self.start) * (self.total / self.done - 1)
        span = f"{left:.0f} s" if left < 100 else f"{left / 60:,.0f} min"
        print(f"{self.what}: {self.done / self.total:.0%}, about {span} left", file=sys.stderr)
