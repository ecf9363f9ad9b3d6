from django.db import transaction

from studies.links import Link, mail_links
from studies.models import Phase, Role, Study, User
from studies.people import add_person
from studies.permissions import require_role
from studies.services import lock


def invite(*, study: Study, email: str, role: Role, by: User | None) -> tuple[Link, list[str]]:
    """Invite a person to a study that has begun, or invite them again. Return their link and any notices."""
    from blindgold.creation.services import earlier_roles  # It brings the table readers, which start-up can spare.

    with transaction.atomic():
        require_role(by, lock(study), Role.LEAD)
        link = add_person(study=study, email=email, role=role, by=by)
    notices = []
    if role == Role.EXPERT:
        notices += earlier_roles([link.email], archive_sha256=study.plan.archive_sha256)
        if study.phase == Phase.LABELLING and not study.members.filter(
            user__email=link.email, assignments__isnull=False
        ):
            notices.append(f"{link.email} has no cases yet. Reassign some to them.")
    return link, notices + mail_links([link], study=study.name)
