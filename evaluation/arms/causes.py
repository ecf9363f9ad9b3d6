"""Why a call can end without an answer, and how often it is then tried."""

from typing import NamedTuple


class Cause(NamedTuple):
    """`pause` is the seconds before the second try, and doubles after that."""

    words: str
    tries: int
    pause: float = 0


CAUSES = {
    "rate_limit": Cause("rate limit", tries=6, pause=0.5),
    "server_error": Cause("server error", tries=3, pause=0.5),
    "timeout": Cause("time-out", tries=2),
    "invalid": Cause("invalid reply", tries=3),
    "cut_off": Cause("reply cut off", tries=2),
    "command_failed": Cause("command failed", tries=2, pause=0.5),
    "refusal": Cause("the model refused", tries=1),
    "too_long": Cause("document too long for the model", tries=1),
    "rejected": Cause("request rejected", tries=1),
}
