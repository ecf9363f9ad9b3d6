"""Nobody can shop for a seed, and nobody learns more of another study than its outcome."""

import json

import pytest

from evaluation.answers import Answer
from evaluation.services import add_arm
from studies.models import Study
from tests.evaluation.actions import cautions_of, report_of, sign, upload, words, write_comparison
from tests.support.cast import NO, YES
from tests.support.commands import blindgold


def test_a_sister_study_lists_the_first_and_says_that_it_inherited_labels(decided):
    assert decided.run("redraw", "--seed", "8", "--name", "again").status == 0
    assert report_of(decided)["other_studies"] == [{"name": "again", "seed": None, "deleted": False, "outcomes": []}]
    decided.name = "again"
    sign(decided.lead, decided.analyst)
    assert decided.run("close", "--force").status == decided.run("freeze", "--force").status == 0
    sister = Study.objects.get(name="again")
    add_arm(study=sister, name="new", answers={case.pk: [Answer(YES)] for case in sister.cases.all()}, by=None)
    report = json.loads(blindgold("report", "again", "--json").out)
    assert report["other_studies"] == [
        {"name": "trial", "seed": 7, "deleted": False, "outcomes": [{"outcome": "keep", "same_rule": True}]}
    ]
    assert report["comparison"]["standing"] == "before_scores"
    assert "came from an earlier study" in cautions_of(report)["inherited"]


@pytest.fixture
def strangers(make_cast):
    """Other people's study on the same archive, in which `new` loses."""

    def make():
        cast = make_cast(name="theirs", domain="example.org")
        upload(cast, "new", "id,verdict\n" + "".join(f"ROW-{number:03},{NO}\n" for number in range(1, 41)))
        write_comparison(cast)
        return cast.advance_to("frozen")

    return make


def test_a_study_that_was_deleted_before_the_next_was_drawn_is_still_listed(decided, strangers):
    decided.lead.send("delete-study", name=decided.name)
    page = words(strangers().lead.visit("report", 1))
    assert "trial (deleted), seed 7: keep, in the same comparison" in page
    assert "The study trial, on the same archive, applied the same rule with the outcome “keep”." in page


def test_a_study_deleted_while_its_labels_were_still_blind_leaves_nothing(cast, strangers):
    cast.lead.send("delete-study", name=cast.name)
    assert report_of(strangers())["other_studies"] == []


def test_strangers_learn_nothing_but_a_studys_name_seed_and_outcomes(decided, strangers):
    upload(decided, "secret-arm")
    write_comparison(decided, candidate="secret-arm", margin="77.7")
    decided.lead.send("withdraw-comparison", 2, reason="A secret reason.")
    theirs = strangers()
    for _ in ("before it is deleted", "after"):
        pages = [theirs.lead.visit(*route).text for route in (["report", 1], ["report-json", 1], ["audit"])]
        assert not any(tell in page for page in pages for tell in ("secret", "margin 77.7", "@example.com"))
        assert [each["same_rule"] for each in report_of(theirs)["other_studies"][0]["outcomes"]] == [True, False]
        decided.lead.send("delete-study", name=decided.name)
