"""Twenty experts with no pause, on a real server."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from threading import Event

from tests.durability.stage import assert_sound, start_study, stored_reasons
from tests.support.crowd import at_once
from tests.support.server import wait_until

CROWD = {"experts": 20, "per_cell": 18, "overlap": 40}
LABELS_EACH = 12


class Shift:
    """Each expert labels their four cases and revises them twice, by script and by plain form in turn."""

    def __init__(self, experts):
        self.experts = experts
        self.due = {seat.email: list(range(LABELS_EACH)) for seat in experts}
        self.acknowledged = []

    def work(self, seat):
        """A label stays due until it is acknowledged, so after a crash it is sent again."""
        due = self.due[seat.email]
        while due:
            reason = f"{seat.email} {due[0]:02}"
            turn, place = divmod(due[0], len(seat.keys))
            reply = seat.label(seat.keys[place], reason, version=turn, script=due[0] % 2)
            assert reply.accepted, reply
            self.acknowledged.append(reason)
            due.pop(0)

    def work_until_cut_off(self, seat):
        with suppress(ConnectionError, HTTPException):
            self.work(seat)

    def assert_complete(self, site, study):
        assert len(self.acknowledged) == len(self.experts) * LABELS_EACH
        assert stored_reasons(site, study) == sorted(self.acknowledged)
        last_turn = [reason for reason in sorted(self.acknowledged) if int(reason[-2:]) >= 8]
        assert stored_reasons(site, study, counting=True) == last_turn
        assert_sound(site, study)


def test_every_label_is_stored_once_and_no_request_fails(site):
    shift = Shift(start_study(site, "crowd", **CROWD)[0])
    site.start()
    at_once(shift.work, shift.experts)
    shift.assert_complete(site, "crowd")


def test_no_acknowledged_label_is_lost_or_doubled_when_the_server_is_killed(site):
    shift = Shift(start_study(site, "crash", **CROWD)[0])
    for labels in (10, 60, 120):
        server = site.start()
        with ThreadPoolExecutor() as thread:
            load = thread.submit(at_once, shift.work_until_cut_off, shift.experts)
            wait_until(lambda: len(shift.acknowledged) >= labels or load.done(), "labels")  # noqa: B023
            server.kill()
            load.result()
        stored = stored_reasons(site, "crash")
        assert any(shift.due.values()), "The work was over before the kill."
        assert set(stored) >= set(shift.acknowledged)
        assert len(stored) == len(set(stored))
    site.start()
    at_once(shift.work, shift.experts)
    shift.assert_complete(site, "crash")


def test_a_study_verifies_while_it_is_being_labelled(site):
    experts, _ = start_study(site, "busy", experts=3)
    site.start()
    verified = Event()

    def revise(seat):
        for number in range(2_000):
            assert seat.label(seat.keys[0], f"Revision {number}.").accepted
            if verified.is_set():
                break

    with ThreadPoolExecutor() as thread:
        load = thread.submit(at_once, revise, experts)
        result = site.run("verify", "busy", check=False)
        verified.set()
        load.result()
    assert result.status == 0, result.out
