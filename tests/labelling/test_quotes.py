import json

import pytest

from labelling.models import Label

QUOTE = {"start": 0, "end": 9, "text": "Agreement"}


def test_quotes_reach_the_labels_export(cast):
    cast.expert.label(cast.only(cast.expert)[0], reason="Quoted.", quotes=json.dumps([QUOTE]))
    cast.advance_to("frozen")
    rows = map(json.loads, cast.run("export", "--what", "labels", "--format", "jsonl").out.splitlines())
    assert [row["quotes"] for row in rows if row["reason"] == "Quoted."] == [[QUOTE]]


def test_bad_quotes_are_refused_and_the_reason_is_handed_back(cast):
    mistakes = [{"text": "Agreemenx"}, {"start": 1}, {"start": -200}, {"end": 10**30}, {"start": False}, {"end": "9"}]
    sent = [*(json.dumps([QUOTE | mistake]) for mistake in mistakes), json.dumps([QUOTE] * 21)]
    for quotes in [*sent, "[1]", "[{}]", "7", "{", "[" * 100_000]:
        page = cast.expert.label(cast.expert.keys[0], reason="Keep this", quotes=quotes)
        assert page.status_code in (400, 409), quotes
        assert "Keep this</textarea>" in page.text and 'class="notice error" role="alert"' in page.text
    assert not Label.objects.exists()


@pytest.mark.parametrize(("start", "status"), [(2, 302), (3, 409)])
def test_offsets_count_code_points(cast, start, status):
    cast.study.documents.update(text="😀 cap applies")
    quotes = json.dumps([{"start": start, "end": start + 3, "text": "cap"}])
    assert cast.expert.label(cast.expert.keys[0], quotes=quotes).status_code == status
