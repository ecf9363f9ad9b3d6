"""Issuing one-time links, and mailing them."""

import hashlib
import logging
import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.utils import timezone

from studies.models import Invitation, Member, Purpose, User

LIFETIME = timedelta(days=14)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Link:
    email: str
    role: str
    url: str

    @property
    def is_local(self) -> bool:
        return settings.ADDRESS.is_local


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def issue_link(purpose: Purpose, *, by: User | None, user: User | None = None, member: Member | None = None) -> Link:
    """A new link, which ends any earlier one for the same thing."""
    now, token = timezone.now(), secrets.token_urlsafe(32)
    same_thing = {"purpose": purpose, "user": user, "member": member}
    Invitation.objects.filter(**same_thing, expires_at__gt=now).update(expires_at=now)
    Invitation.objects.create(**same_thing, token_sha256=token_hash(token), issued_by=by, expires_at=now + LIFETIME)
    return Link(user.email if user else "", member.role if member else "", f"{settings.PUBLIC_URL}/invite/{token}/")


def mail_links(links: list[Link], *, study: str | None) -> list[str]:
    """Mail invitations if SMTP is set up, and say what happened. Call it after the commit."""
    if not settings.EMAIL_HOST:
        return []
    subject = f"Your invitation to {study or 'blindgold'}"
    for link in links:
        body = render_to_string("studies/invitation_mail.txt", {"link": link, "study": study, "days": LIFETIME.days})
        try:
            send_mail(subject, body, None, [link.email])
        except OSError as error:
            logger.warning("Mail failed: %s", type(error).__name__)
            return [f"Mailing stopped at {link.email} ({error}). Send that link and those after it yourself."]
    return ["Each link was also mailed."]
