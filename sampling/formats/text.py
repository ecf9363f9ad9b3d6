"""A binary file as lines of text, read piece by piece so that its size does not matter."""

import io
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO, Any

from documents.decoding import best_fit
from studies.errors import Refused

BLOCK = 1 << 16
MAX_LINE_CHARACTERS = 20_000_000


class Cursor(io.RawIOBase):
    """A position of its own in a shared file, which it never closes."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.position = file, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.file.seek(self.position)
        data = self.file.read(len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)


class TextFile:
    def __init__(self, file: IO[bytes], *, name: str, encoding: str | None) -> None:
        self.file, self.name = file, name
        self.encoding = encoding or self.find_encoding()

    def find_encoding(self) -> str:
        best = best_fit(telling_block(self.file))
        if best is None:
            raise self.unreadable("text in UTF-8, UTF-16 or Windows-1252")
        return best.encoding

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(self.batches())

    def batches(self) -> Iterator[Iterator[str]]:
        """A block of whole lines at a time, since a table of contracts has millions of short ones."""
        try:
            with io.TextIOWrapper(io.BufferedReader(Cursor(self.file), BLOCK), self.encoding, newline="") as text:
                while block := text.read(BLOCK):
                    rest_of_line = text.readline(MAX_LINE_CHARACTERS)
                    if len(rest_of_line) == MAX_LINE_CHARACTERS:
                        raise Refused(f"{self.name} has a line of over {MAX_LINE_CHARACTERS:,} characters, the limit.")
                    yield io.StringIO(block + rest_of_line, newline="")
        except (LookupError, ValueError) as error:
            raise self.unreadable(f"{self.encoding} text throughout") from error

    def line_breaks(self) -> int:
        self.file.seek(0)
        blocks = iter(partial(self.file.read, BLOCK), b"")
        return sum(block.count(b"\n") or block.count(b"\r") for block in blocks)

    def unreadable(self, kind: str) -> Refused:
        return Refused(f"{self.name} is not {kind}. Save it as CSV UTF-8, or set its encoding (--encoding).")


def telling_block(file: IO[bytes]) -> bytes:
    """The first block that is not plain ASCII, up to the end of a character. It may lie deep in a large file."""
    file.seek(0)
    block = next((block for block in iter(partial(file.read, BLOCK), b"") if not block.isascii()), b"")
    while not block[-1:].isascii() and len(block) < 2 * BLOCK and (pair := file.read(2)):
        block += pair
    return block
