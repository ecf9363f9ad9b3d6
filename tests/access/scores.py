from django.core.files.uploadedfile import SimpleUploadedFile

from tests.access.table import STAFF, Route, always, during
from tests.evaluation.actions import arm_file, rule_fields, upload, write_comparison

ALWAYS, FROZEN = always(STAFF), during(frozen=STAFF)
# The first comparison has both its arms, and so a report. The second lacks one, and so can still be changed.
REPORTED, WAITING = (lambda cast: [1]), (lambda cast: [2])


def prepare(cast):
    upload(cast, "uploaded")
    write_comparison(cast, candidate="uploaded")
    write_comparison(cast, candidate="awaited")


def new_arm(cast):
    return {"name": "another", "file": SimpleUploadedFile("arm.csv", arm_file(cast).encode())}


def signature(cast):
    return {"seen": cast.study.comparisons.get(number=1).sha256}


ROUTES = {
    "arms": Route(get=ALWAYS),
    "add-arm": Route(ALWAYS, ALWAYS, new_arm),
    "arm": Route(get=FROZEN, args=lambda cast: ["uploaded"]),
    "comparisons": Route(get=ALWAYS),
    "add-comparison": Route(ALWAYS, ALWAYS, rule_fields),
    "comparison": Route(get=ALWAYS, args=REPORTED),
    "revise-comparison": Route(ALWAYS, ALWAYS, rule_fields, WAITING),
    "sign-comparison": Route(post=ALWAYS, data=signature, args=REPORTED),
    "withdraw-comparison": Route(post=ALWAYS, data=lambda cast: {"reason": "Wrong baseline."}, args=REPORTED),
    "report": Route(get=FROZEN, args=REPORTED),
    "report-html": Route(get=FROZEN, args=REPORTED),
    "report-json": Route(get=FROZEN, args=REPORTED),
}
