"""The site's limits on sizes and rates. docs/site.md states them."""

import math
import threading
import time
from collections.abc import Hashable

from ..runtime.wording import counted
from .workers import Busy

MAX_HAND_IN_BYTES = 16 << 20
MAX_STORED_BYTES = 100 << 20  # of one student's hand-ins for one assignment
MAX_DOWNLOAD_BYTES = 500 << 20  # from an LMS, uploaded by staff


class Rate:
    """Lets each person do something `burst` times at once, and `a_minute` times a minute for as long as they like."""

    def __init__(self, what: str, burst: int, a_minute: int) -> None:
        self._what, self._burst, self._gap = what, burst, 60 / a_minute
        self._rested: dict[Hashable, float] = {}  # when each will have their whole burst again
        self._lock = threading.Lock()

    def spend(self, who: Hashable) -> None:
        with self._lock:
            now = time.monotonic()
            rested = max(self._rested.get(who, now), now) + self._gap
            if (wait := rested - now - self._burst * self._gap) > 1e-6:
                seconds = math.ceil(wait)
                raise Busy(f"That is too many {self._what}. Try again in {counted(seconds, 'second')}.")
            self._rested[who] = rested
