import json
import re

from labelling.models import Label


def test_only_open_and_passed_cases_move_and_never_both_sides_of_an_overlap(cast):
    overlap, (labelled, *movable) = cast.overlap, cast.only(cast.expert)
    cast.expert.label(labelled)
    page = cast.lead.send("reassign", giver=cast.expert.member.pk, to=cast.colleague.member.pk)
    assert "Moved 3 cases. 4 cases could not move" in page.text
    assert set(cast.expert.keys) == {labelled, *overlap}
    assert set(cast.colleague.keys[-3:]) == set(movable)


def test_a_passed_case_moves_alone_and_never_comes_back(cast):
    key = cast.only(cast.expert)[0]
    cast.expert.send("pass", key, why="A conflict of interest.")
    cast.lead.send("reassign", giver=cast.expert.member.pk, position=cast.expert.pile.get(case__key=key).position)
    assert (len(cast.expert.keys), cast.colleague.keys[-1]) == (7, key)
    cast.run("reassign", "--from", cast.colleague.email)
    assert key not in cast.expert.keys


def test_a_double_click_moves_cases_once(cast):
    def form_on(page):
        return {"giver": cast.expert.member.pk, "most": 1, "seen": re.search(r'"seen" value="(\d+)"', page.text)[1]}

    form = form_on(cast.lead.visit("reassign"))
    cast.lead.send("reassign", **form)
    page = cast.lead.send("reassign", **form)
    assert (len(cast.expert.keys), "moved a moment ago" in page.text) == (7, True)
    cast.lead.send("reassign", **form_on(page))
    assert len(cast.expert.keys) == 6


def test_an_open_case_can_go_back(cast):
    before = set(cast.expert.keys)
    cast.run("reassign", "--from", cast.expert.email)
    cast.run("reassign", "--from", cast.colleague.email)
    assert before < set(cast.expert.keys)
    assert len(cast.expert.keys) == 12


def test_a_moved_case_is_closed_to_its_old_expert_who_gets_their_text_back(cast):
    key = cast.only(cast.expert)[0]
    cast.run("reassign", "--from", cast.expert.email)
    assert cast.expert.visit("desk", key).status_code == 404
    assert cast.expert.visit("text", key).status_code == 404
    response = cast.expert.label(key, reason="Ten minutes of work.")
    assert (response.status_code, "Ten minutes of work." in response.text) == (409, True)
    assert not Label.objects.exists()


def test_the_command_gives_a_newcomer_some_cases(cast):
    cast.add("expert3@example.com", "expert")
    assert cast.run("reassign", "--from", cast.expert.email, "--to", "expert3@example.com", "--at-most", 3).status == 0
    assert [pile["open"] for pile in json.loads(cast.run("status", "--json").out)["experts"]] == [5, 8, 3]


def test_the_command_names_the_experts_when_given_someone_else(cast):
    result = cast.run("reassign", "--from", cast.lead.email)
    assert (result.status, cast.expert.email in result.err) == (1, True)


def test_a_taker_who_is_the_giver_is_named_as_the_cause(cast):
    assert "already with" in cast.run("reassign", "--from", cast.expert.email, "--to", cast.expert.email).err
