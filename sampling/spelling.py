"""Names as people type them: `Non-compliant` for `non_compliant`, ` Policy Area` for `policy_area`."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

SEPARATORS = re.compile(r"(?<=\w) ?[-\u2010-\u2015] ?(?=[^\W\d])|(?<=[^\W\d])-(?=\d)|[\s_\u200b\ufeff]|(?<=\w)\.$")
SHOWN_CHARACTERS = 60
SHOWN_NAMES = 20


@lru_cache(maxsize=4096)
def loose(text: str) -> str:
    """What is left without case, spaces, underscores, a full stop and hyphens in words. `A-` and `1-2` keep theirs."""
    return SEPARATORS.sub("", unicodedata.normalize("NFKC", text).casefold())


def match_name(text: str, names: Iterable[str]) -> str | None:
    """The one name that `text` spells, if there is one."""
    matches = [name for name in names if loose(name) == loose(text)]
    if text in matches:
        return text
    return matches[0] if len(matches) == 1 else None


def suggestion(text: str, names: Iterable[str]) -> str:
    """A question to append to a refusal, or nothing if no name is close."""
    spellings = {loose(name): name for name in names}
    close = difflib.get_close_matches(loose(text), spellings, n=1)
    return f" Did you mean {quoted(spellings[close[0]])}?" if close else ""


def quoted(text: str) -> str:
    """A user's value, made short and printable for a message."""
    shown = "".join(character if character.isprintable() else " " for character in text[:SHOWN_CHARACTERS])
    return f'"{shown}…"' if len(text) > SHOWN_CHARACTERS else f'"{shown}"'


def listed(names: Iterable[str]) -> str:
    names = list(names)
    more = f" and {len(names) - SHOWN_NAMES:,} more" if len(names) > SHOWN_NAMES else ""
    return ", ".join(map(quoted, names[:SHOWN_NAMES])) + more
