import charset_normalizer

from studies.errors import Refused

# Left free to choose, the library misreads Western text as other code pages without a word.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes, *, name: str, encoding: str | None = None) -> str:
    """Return a file's text. `name` is what a refusal calls the file."""
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except (LookupError, ValueError) as error:
            raise Refused(f"{name} cannot be read as {encoding}. Check the encoding setting.") from error
    best = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS).best()
    if best is None:
        raise Refused(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8, or set its encoding.")
    return str(best)
