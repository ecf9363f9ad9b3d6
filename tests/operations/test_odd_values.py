"""Over every route: no value in a field, a query or the address makes the server fail."""

from urllib.parse import quote

import pytest

from tests.access.table import PHASES, routes
from tests.access.world import address, attempt, build
from tests.support.visitor import Forms

# PostgreSQL stores no NUL, no column holds the number, and `isdigit` accepts a superscript that `int` does not.
ODD = ["a\0b", "9" * 30, "²"]
QUERIES = ["page", "q", "version", "next"]


def odd_requests(cast, person, route, url, phase):
    """Each route is tried in the first phase in which it is open."""

    def opens_now(who):
        return phase == next((each for each in PHASES if who[each]), None)

    if opens_now(route.get):
        yield from (("get", url, dict.fromkeys(QUERIES, value)) for value in ODD)
        for argument in route.args(cast):
            yield from (("get", quote(value).join(url.rsplit(str(argument), 1)), {}) for value in ODD)
    if opens_now(route.post):
        shown = attempt(person, "get", url).body.decode()
        names = {name for _, names, _ in Forms(shown).found for name in names} | set(route.data(cast))
        for name in sorted(names - {"csrfmiddlewaretoken"}):
            yield from (("post", url, route.data(cast) | {name: value}) for value in ODD)


@pytest.mark.parametrize("phase", PHASES)
def test_no_odd_value_causes_a_server_error(make_cast, phase):
    cast, faults, tried = build(make_cast, phase), [], 0
    for name, route in routes().items():
        if roles := route.post[phase] or route.get[phase]:
            person, url = getattr(cast, min(roles)), address(cast, name, route)
            person.raise_request_exception = False
            for method, target, data in odd_requests(cast, person, route, url, phase):
                tried += 1
                if (response := attempt(person, method, target, data)).status_code >= 500:
                    faults.append(f"{method} {target} {data}: {response.exc_info and response.exc_info[1]!r}")
    assert tried > 20
    assert faults == []


@pytest.mark.parametrize("value", [*ODD, "x" * 300])
def test_an_odd_sign_in_is_only_a_wrong_one(db, client, value):
    for fields in ({"username": value}, {"password": value}, {"next": value}, {value: value}):
        response = client.post("/sign-in/", {"username": "nobody@example.com", "password": "wrong", **fields})
        assert response.status_code == 200
