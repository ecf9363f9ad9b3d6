"""Which thread answers a request."""

import re
from typing import Any

from waitress.task import ThreadedTaskDispatcher

DESK = re.compile(r"/studies/[^/]+/cases/")


class Lanes:
    """Saves from the desk queue for one thread of their own, and everything else shares the others.

    No upload or report can then hold up a label. And saves come in turn: side by side they would poll for SQLite's
    lock, where an unlucky one waits for seconds.
    """

    def __init__(self, *, others: ThreadedTaskDispatcher) -> None:
        self.desk, self.others = ThreadedTaskDispatcher(), others
        self.desk.set_thread_count(1)

    def add_task(self, channel: Any) -> None:
        request = channel.requests[0]
        is_save = not request.error and request.command == "POST" and DESK.search(request.path)
        (self.desk if is_save else self.others).add_task(channel)

    def shutdown(self, timeout: float) -> None:
        for lane in (self.desk, self.others):
            lane.shutdown(timeout=timeout)
