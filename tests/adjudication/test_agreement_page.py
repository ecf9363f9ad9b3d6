from tests.support.cast import NO, YES


def test_it_shows_the_figures_and_hides_the_names_until_the_freeze(cast):
    for key, mine, theirs in zip(cast.overlap, [YES, YES, NO, NO], [YES, YES, NO, YES], strict=True):
        cast.expert.label(key, NO)
        cast.expert.label(key, mine, reason="Revised while still blind.")
        cast.colleague.label(key, theirs)
    cast.run("close", "--force")
    cast.colleague.send("review", cast.overlap[3], stance=NO)

    page = cast.analyst.visit("agreement").text
    for said in ("agreed 75% of the time", "0.50", "0.53", "right about 85%", "No system can be expected"):
        assert said in page
    assert cast.expert.email not in page
    cast.run("freeze", "--force")
    assert cast.expert.email in cast.analyst.visit("agreement").text


def test_one_class_throughout_is_undefined_not_perfect(cast):
    cast.label_all(disagreements=0)
    cast.run("close")
    assert cast.lead.visit("agreement").text.count("because every answer was the same class") == 2
