import charset_normalizer
from charset_normalizer.utils import any_specified_encoding

from studies.errors import Refused

# Left free to choose, the library misreads Western text as other code pages without a word.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Browsers read these as Windows-1252.
WESTERN = ("ascii", "latin_1")


def decode(data: bytes, *, name: str, is_html: bool = False) -> str:
    """Return a file's text. `name` is what a refusal calls the file. A web page may declare its own encoding."""
    declared = any_specified_encoding(data) if is_html else None
    allowed = [*ENCODINGS, declared] if declared and declared not in WESTERN else ENCODINGS
    best = charset_normalizer.from_bytes(data, cp_isolation=allowed).best()
    if best is None:
        raise Refused(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(best)
