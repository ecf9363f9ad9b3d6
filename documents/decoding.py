import math

import charset_normalizer
from charset_normalizer.utils import any_specified_encoding

from studies.errors import Refused

# Left free to choose, the library misreads Western text as other code pages without a word.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Browsers read these as Windows-1252.
WESTERN = ("ascii", "latin_1")
# The library's usual limit on how unlike prose a text may look.
MAX_CHAOS = 0.2


def first_fit(data: bytes, encodings: list[str] = ENCODINGS) -> charset_normalizer.CharsetMatch | None:
    """The library ranks by likeness to prose, and so misreads tables of codes and symbols. Our order stands instead."""
    fits = charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=math.inf)
    return min(fits, key=lambda fit: encodings.index(fit.encoding), default=None)


def decode(data: bytes, *, name: str, is_html: bool = False) -> str:
    """Return a file's text. `name` is what a refusal calls the file. A web page may declare its own encoding."""
    declared = any_specified_encoding(data) if is_html else None
    best = first_fit(data, ["utf_8", declared, *ENCODINGS] if declared and declared not in WESTERN else ENCODINGS)
    # Valid Unicode is right however many symbols it holds. Nearly any bytes fit a code page, so those must be prose.
    if best is not None and (best.chaos < MAX_CHAOS or (best.encoding.startswith("utf") and "\0" not in str(best))):
        return str(best)
    raise Refused(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
