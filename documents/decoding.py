import math

import charset_normalizer

from studies.errors import Refused

# Left free to choose, the library misreads Western text as other code pages without a word.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def best_fit(data: bytes) -> charset_normalizer.CharsetMatch | None:
    """Ranked by likeness to prose, codes and symbols are misread. Given one byte to rank by, valid Unicode wins."""
    return charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, steps=1, chunk_size=1, threshold=math.inf, preemptive_behaviour=False
    ).best()


def decode(data: bytes, *, name: str) -> str:
    """Return a file's text. `name` is what a refusal calls the file."""
    if (fit := best_fit(data)) is None:
        raise Refused(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(fit)
