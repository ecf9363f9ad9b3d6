"""Prepared queries lean on the ORM's inner parts, so each kind of result is held against a plain queryset."""

from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db.models import UUIDField
from django.utils import timezone

from labelling.models import Assignment
from studies.prepared import First, Slot


def values(row):
    return row and {name: value for name, value in vars(row).items() if name != "_state"}


def test_a_prepared_query_gives_what_the_queryset_gives(cast, django_assert_num_queries):
    cast.expert.label(cast.expert.keys[0])
    pile = Assignment.objects.filter(expert=cast.expert.member).select_related("case__document", "label")
    by_key = First(lambda: pile.filter(case__key=Slot("key", UUIDField)))
    for plain in pile:
        with django_assert_num_queries(1):
            found = by_key(key=plain.case.key)
            rows = [values(row) for row in (found, found.case, found.case.document, found.label)]
        assert rows == [values(row) for row in (plain, plain.case, plain.case.document, plain.label)]
    assert by_key(key=cast.only(cast.colleague)[0]) is None


def test_an_expired_session_signs_nobody_in(cast):
    assert cast.expert.visit("study").status_code == 200
    Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    assert cast.expert.get(cast.url("study")).url.startswith("/sign-in/")
