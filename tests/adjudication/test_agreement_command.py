import csv
import json
import random

import pytest
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

from adjudication.noise import implied_accuracy
from tests.support.commands import blindgold
from tests.support.shared import shared


def ratings_file(folder, items):
    path = folder / "ratings.csv"
    rows = [f"{n},r{rater},{label}" for n, item in enumerate(items) for rater, label in enumerate(item) if label]
    path.write_text("\n".join(["item,rater,label", *rows]))
    return path


def measured(path, *options):
    result = blindgold("agreement", path, "--json", *options)
    assert result.status == 0, result.err
    return json.loads(result.out)


def assert_holds(actual, expected, tolerance):
    if isinstance(expected, dict):
        for key in expected:
            assert_holds(actual[key], expected[key], tolerance)
    else:
        assert actual == pytest.approx(expected, abs=tolerance)


def test_the_reference_cases_are_reproduced(tmp_path):
    reference = json.loads(shared("reference/statistics.json").read_text())
    cases = [case for case in reference["cases"] if case["kind"] == "agreement"]
    assert len(cases) == 4
    for case in cases:
        path = ratings_file(tmp_path, case["input"]["ratings"])
        found = measured(path, "--labels", ",".join(case["input"]["labels"]))
        assert_holds(found, case["expected"], reference["tolerance"])


@pytest.mark.parametrize(
    ("statistic", "pick"),
    [
        ("fleiss_kappa", lambda found: found["fleiss"]["kappa"]),
        ("krippendorff_alpha_nominal", lambda found: found["krippendorff_alpha"]),
        ("cohen_kappa", lambda found: found["cohen"]["kappa"]),
    ],
)
def test_published_figures_are_reproduced(statistic, pick):
    with shared("data/raters/expected.csv").open() as file:
        row = next(row for row in csv.DictReader(file) if row["statistic"] == statistic)
    value = pick(measured(shared(f"data/raters/{row['file']}")))
    assert (f"{value:.3f}", f"{value:.6f}") == (row["published"], row["recomputed"])


@pytest.mark.parametrize("seed", range(10))
def test_kappa_and_the_raw_interval_match_other_libraries(tmp_path, seed):
    chance = random.Random(seed)
    items = [chance.choices("abc", [5, 3, 1], k=2) for _ in range(40)]
    cohen = measured(ratings_file(tmp_path, items))["cohen"]
    assert cohen["kappa"] == pytest.approx(cohen_kappa_score(*zip(*items, strict=True)))
    wilson = binomtest(sum(first == second for first, second in items), 40).proportion_ci(method="wilson")
    assert cohen["agreement_interval"] == pytest.approx(list(wilson))


def test_an_undefined_coefficient_says_why(tmp_path):
    said = blindgold("agreement", ratings_file(tmp_path, [("a", "a")] * 3)).out
    assert "Cohen's kappa: undefined, because every answer was the same class" in said
    said = blindgold("agreement", ratings_file(tmp_path, [("a", None), (None, "b")])).out
    assert "Krippendorff's alpha: undefined, because no case was labelled twice" in said


def test_spellings_of_one_class_are_one_class(tmp_path):
    found = measured(ratings_file(tmp_path, [("Non-compliant", "non_compliant"), ("compliant", " COMPLIANT")]))
    assert (len(found["labels"]), found["cohen"]["kappa"]) == (2, 1)


def test_bad_rows_are_all_named(tmp_path):
    path = tmp_path / "ratings.csv"
    path.write_text("item,rater,label\n1,x,a\n1,x,b\n1,y,c\n,y,a\n")
    result = blindgold("agreement", path, "--labels", "a,b")
    assert result.status == 1
    assert [f"row {number}" in result.err for number in (2, 3, 4, 5)] == [False, True, True, True]


@pytest.mark.parametrize(("accuracy", "classes"), [(0.89, 2), (0.7, 3), (1.0, 5)])
def test_the_implied_accuracy_would_give_that_agreement(accuracy, classes):
    agreement = accuracy**2 + (1 - accuracy) ** 2 / (classes - 1)
    assert implied_accuracy(agreement, classes) == pytest.approx(accuracy)
