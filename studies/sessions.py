"""Django's own sessions and sign-in. Only their two look-ups, which precede every request, are prepared."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import CharField
from django.utils import timezone

from studies.models import User
from studies.prepared import First, Slot

BACKEND = "studies.sessions.Backend"

session_by_key = First(lambda: Session.objects.filter(pk=Slot("key", CharField)))
user_by_id = First(lambda: User.objects.filter(pk=Slot("pk")))


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        session = session_by_key(key=self.session_key)
        if session and session.expire_date > timezone.now():
            return self.decode(session.session_data)
        return super().load()


class Backend(ModelBackend):
    def get_user(self, user_id: Any) -> User | None:
        return user_by_id(pk=user_id)
