import re

import pytest

from documents.search import MAX_MATCHES, find
from tests.support.shared import shared


@pytest.mark.parametrize(
    ("written", "query"),
    [
        ("CONFIDENTIAL", "Confidential"),
        ("conﬁdential oﬃce", "confidential office"),
        ("office", "oﬃce"),
        ("force\n   majeure", " force  majeure "),
        ("force\u00a0\fmajeure", "force majeure"),
        ("indemni-\nfication", "indemnification"),
        ("indemni\u00adfication", "indemnification"),
        ("non-\ndisclosure", "non-disclosure"),
        ("non\u2011disclosure", "non-disclosure"),
        ("supplier’s “cap”", 'supplier\'s "cap"'),
        ("Socie\u0301te\u0301 Straße", "société strasse"),
        ("秘密\n保持", "秘密保持"),
        ("12.3(a) [***]", "12.3(a) [***]"),
    ],
)
def test_a_match_covers_the_passage_as_it_is_written(written, query):
    before = "😀 ﬃ İ\u200b… "
    assert find(f"{before}{written} ﬁn", query) == [(len(before), len(before) + len(written))]


@pytest.mark.parametrize(("text", "query"), [("not\nice", "notice"), ("1x2", "1.2"), ("a b", " "), ("a", "\0")])
def test_what_is_not_there_is_not_found(text, query):
    assert find(text, query) == []


def test_matches_stop_at_the_limit():
    assert len(find("a " * (MAX_MATCHES + 5), "a")) == MAX_MATCHES


def test_a_real_contract_gives_the_matches_that_a_plain_scan_gives():
    text = shared("data/contracts/documents/doc-0126.txt").read_text()
    expected = [match.span() for match in re.finditer(r"(?i)the\s+part", text)]
    assert expected and find(text, "the part") == expected
