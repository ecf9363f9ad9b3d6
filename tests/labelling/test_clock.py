from datetime import timedelta

import pytest
from django.utils import timezone


@pytest.fixture
def at(cast, monkeypatch):
    """The expert, this many seconds from now."""
    start = timezone.now()

    def move_to(seconds):
        monkeypatch.setattr("django.utils.timezone.now", lambda: start + timedelta(seconds=seconds))
        return cast.expert

    return move_to


def seconds(cast, *keys):
    return [cast.expert.pile.get(case__key=key).label.seconds for key in keys]


def test_time_runs_on_the_case_that_is_open_and_a_silence_is_capped(cast, at):
    first, second, third, *_ = cast.expert.keys
    at(0).visit("desk", first)
    at(60).visit("desk", first)
    at(100).visit("desk", second)
    at(130).label(second)
    at(130).visit("desk", first)
    at(150).label(first)
    at(150).visit("desk", third)
    at(50_000).label(third)
    assert seconds(cast, first, second, third) == [120, 30, 1800]


def test_long_work_counts_in_full_while_the_expert_types(cast, at):
    key = cast.expert.keys[0]
    at(0).visit("desk", key)
    for minute in range(5, 55, 5):
        assert at(minute * 60).send("desk-draft", key, reason="So far", stamp="a").status_code == 204
    at(3000).label(key)
    assert seconds(cast, key) == [3000]


def test_a_night_between_two_cases_counts_for_neither(cast, at):
    first, second, third, *_ = cast.expert.keys
    at(0).visit("desk", first)
    at(90).label(first)
    at(50_000).visit("desk", second)
    at(50_120).label(second)
    at(100_000).visit("desk", first)
    at(100_010).visit("desk", third)
    at(100_070).label(third)
    assert seconds(cast, first, second, third) == [90, 120, 60]
