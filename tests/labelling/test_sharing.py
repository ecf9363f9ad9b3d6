from collections import Counter

import pytest

from labelling.models import Assignment


def piles(cast):
    return [list(expert.pile.values_list("case__archive_id", flat=True)) for expert in cast.experts]


@pytest.mark.parametrize(("experts", "overlap"), [(1, 0), (2, 0), (2, 5), (2, 12), (3, 4), (5, 7)])
def test_cases_are_shared_evenly_with_the_overlap_spread_over_the_cells(make_cast, experts, overlap):
    cast = make_cast(experts=experts, overlap=overlap, join=False)
    sizes = [len(pile) for pile in piles(cast)]
    assert sum(sizes) == 12 + overlap
    assert max(sizes) - min(sizes) <= 1

    readings = Counter(Assignment.objects.values_list("case", "case__cell"))
    assert len(readings) == 12
    twice = Counter(cell for (_, cell), count in readings.items() if count == 2)
    by_cell = [twice[cell.pk] for cell in cast.study.cells.all()]
    assert sum(by_cell) == overlap
    assert max(by_cell) - min(by_cell) <= 1


def test_the_same_seed_gives_the_same_piles_in_the_same_order(make_cast):
    assert piles(make_cast(join=False)) == piles(make_cast(name="again", join=False))


def test_each_expert_has_an_order_of_their_own(make_cast):
    first, second = piles(make_cast(overlap=12, join=False))
    assert sorted(first) == sorted(second)
    assert first != second != sorted(second)


def test_an_experts_order_owes_nothing_to_the_cells_or_the_overlap(make_cast):
    everything = piles(make_cast(experts=1, overlap=0, join=False))[0]
    for overlap in (0, 4, 12):
        pile = piles(make_cast(name=f"overlap-{overlap}", overlap=overlap, join=False))[0]
        assert pile == [case for case in everything if case in pile]


def test_every_pair_of_experts_meets(make_cast):
    held = [set(pile) for pile in piles(make_cast(experts=4, overlap=6, join=False))]
    assert [len(one & other) for index, one in enumerate(held) for other in held[:index]] == [1] * 6


def test_one_expert_reaches_a_gold_set_alone(make_cast):
    cast = make_cast(experts=1, overlap=0)
    cast.label_all(disagreements=0)
    cast.run("close")
    assert "nobody can say how noisy" in cast.lead.visit("agreement").text
    cast.run("freeze")
    assert [row["source"] for row in cast.export("gold")] == ["single"] * 12
