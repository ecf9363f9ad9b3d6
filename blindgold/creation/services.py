"""Creating a study: the one path for `blindgold create`, the browser and a sister study."""

import re
import uuid
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from django.db import transaction

from blindgold.creation.contents import policy_named
from blindgold.creation.plan import store_plan
from blindgold.creation.preparation import Prepared, Progress, prepared
from blindgold.creation.sources import tidy
from blindgold.creation.spec import StudySpec, settings_of
from blindgold.creation.storage import keep_inputs, remove_folder
from blindgold.creation.study_file import spec_from_settings
from documents.services import store_document, store_policy
from evaluation.answers import Answer
from evaluation.models import ARCHIVE
from evaluation.rules import make_rule
from evaluation.services import add_archive_arm, add_arm, add_comparison
from labelling.sharing import share_out
from sampling.models import Case, Cell
from sampling.spelling import match_name
from studies.errors import Refused
from studies.links import Link, mail_links
from studies.models import Member, Role, Study, User
from studies.people import account_for, add_person
from studies.services import start_study

Inherited = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Created:
    study: Study
    invitations: list[Link]
    notices: list[str]


def create_study(
    *, spec: StudySpec, by: User | None, progress: Progress | None = None, inherited: Inherited | None = None
) -> Created:
    """Create the whole study, or refuse and leave nothing. `inherited` holds settled labels by archive id."""
    spec = spec_from_settings(settings_of(with_creator(spec, by)), files=spec.files)
    progress = progress or (lambda step, done, total: None)
    uid = uuid.uuid4()
    folder = Study(uid=uid).folder
    with prepared(spec, progress=progress) as ready:
        progress("Saving the study", 0, 1)
        try:
            keep_inputs(folder, ready)
            study, links = store_study(spec, ready, uid=uid, by=by, inherited=inherited or {})
        except BaseException:
            remove_folder(folder)
            raise
    progress("Saving the study", 1, 1)
    notices = [
        *ready.notices,
        *people_notices(spec),
        *earlier_roles(spec.people.experts, archive_sha256=ready.archive.sha256),
        *mail_links([link for link in links if not by or link.email != by.email], study=study.name),
    ]
    return Created(study, links, notices)


def with_creator(spec: StudySpec, by: User | None) -> StudySpec:
    people = spec.people
    if by is None or by.email in map(str.lower, (*people.leads, *people.analysts)):
        return spec
    if by.email in map(str.lower, people.experts):
        raise Refused("You set this study up and so are not blind to it. Name somebody else as the expert.")
    return replace(spec, people=replace(people, leads=(by.email, *people.leads)))


@transaction.atomic
def store_study(
    spec: StudySpec, ready: Prepared, *, uid: uuid.UUID, by: User | None, inherited: Inherited
) -> tuple[Study, list[Link]]:
    study = start_study(
        name=spec.name, labels=spec.labels, positive=spec.positive, by=by, uid=uid, simulated=spec.simulated
    )
    store_cases(study, spec, ready, inherited)
    store_plan(study=study, spec=spec, ready=ready, by=by)
    roles = {Role.EXPERT: spec.people.experts, Role.LEAD: spec.people.leads, Role.ANALYST: spec.people.analysts}
    links = [add_person(study=study, email=email, role=role, by=by) for role in roles for email in roles[role]]
    share_out(study=study, overlap=spec.overlap, seed=spec.design.seed)
    add_archive_arm(study, by=by)
    if spec.arm and ready.arm_verdicts:
        answers = {case.pk: [Answer(ready.arm_verdicts[case.archive_id])] for case in study.cases.all()}
        add_arm(study=study, name=arm_name(spec.arm), answers=answers, by=by, drawn_with=True, simulated=spec.simulated)
    for comparison in spec.comparisons:
        add_comparison(
            study=study,
            candidate=comparison.candidate,
            baseline=comparison.baseline,
            rule=make_rule(comparison.rule, comparison.metric, comparison.thresholds),
            signers=[account_for(email) for email in comparison.signers],
            by=by,
        )
    return study, links


def store_cases(study: Study, spec: StudySpec, ready: Prepared, inherited: Inherited) -> None:
    """Rows are written in an order that owes nothing to the draw, so that their numbers give no cell away."""
    columns = spec.archive.columns
    policies = {name: store_policy(study=study, name=name, text=text) for name, text in ready.policies.items()}
    documents = {
        source: store_document(study=study, source=source, extraction=ready.extractions[source])
        for source in sorted(ready.extractions, key=lambda _: uuid.uuid4())
    }
    cases = []
    for drawn in ready.sample.cells:
        cell = Cell.objects.create(
            study=study, name=drawn.cell.name, size=drawn.cell.size, arms_agree=drawn.cell.arms_agree
        )
        cases += [
            Case(
                study=study,
                cell=cell,
                archive_id=decision.id,
                document=documents[ready.sources[decision.id]],
                policy=policies[policy_named(decision.values.get(columns.policy or "", ""), policies) or ""],
                strata=[[column, decision.values[column]] for column in spec.design.strata],
                verdict=match_name(decision.values.get(columns.verdict or "", ""), spec.labels) or "",
                confidence=ready.details[decision.id].confidence,
                decided_at=ready.details[decision.id].decided_at,
                file_name=tidy(decision.document) if decision.document else "",
                inherited=inherited.get(decision.id),
            )
            for decision in drawn.drawn
        ]
    Case.objects.bulk_create(sorted(cases, key=lambda case: case.key))


def arm_name(path: str) -> str:
    """A disagreement sample's second arm is named after its file."""
    name = re.sub(r"[^A-Za-z0-9_.-]+", "_", PurePosixPath(tidy(path)).stem).strip("_.-")[:60]
    return name if name and name.lower() != ARCHIVE else "second"


def people_notices(spec: StudySpec) -> list[str]:
    notices = []
    if len(spec.people.experts) > 1 and not spec.overlap:
        notices.append("No case goes to two experts (the overlap is 0), so their agreement cannot be measured.")
    if not spec.people.leads:
        notices.append("The study has no lead, so nobody can rule on a case. Add one with blindgold invite.")
    return notices


def earlier_roles(experts: Collection[str], *, archive_sha256: str) -> list[str]:
    """A warning for each expert who, in another role on the same archive, may have seen its verdicts."""
    members = Member.objects.filter(user__email__in=experts, study__plan__archive_sha256=archive_sha256)
    roles = members.exclude(role=Role.EXPERT).order_by("user__email", "study__name")
    return [
        f"Warning: the expert {email} has been {role} of {study}, a study on the same archive, and may have seen its "
        "verdicts."
        for email, role, study in roles.values_list("user__email", "role", "study__name")
    ]
