"""How one decided case scores under each metric: from 0 to 1, or None when the metric does not concern it."""

from collections.abc import Callable, Sequence

from evaluation.answers import Answer
from evaluation.scoring.gold import Answers, GoldCase

Metric = Callable[[str, Sequence[Answer], str], float | None]
Score = Callable[[GoldCase], float | None]


def accuracy(label: str, repeats: Sequence[Answer], positive: str) -> float:
    return [answer.verdict for answer in repeats].count(label) / len(repeats)


def recall(label: str, repeats: Sequence[Answer], positive: str) -> float | None:
    return accuracy(label, repeats, positive) if label == positive else None


def precision(label: str, repeats: Sequence[Answer], positive: str) -> float | None:
    return float(label == positive) if flags(label, repeats[0], positive) else None


def false_positive_rate(label: str, repeats: Sequence[Answer], positive: str) -> float | None:
    return None if label == positive else sum(flags(label, answer, positive) for answer in repeats) / len(repeats)


def flags(label: str, answer: Answer, positive: str) -> bool:
    """A failure is wrong whichever way that falls: a miss on a positive case, a false positive on any other."""
    return answer.verdict == positive if answer.verdict else label != positive


METRICS: dict[str, Metric] = {
    "accuracy": accuracy,
    "recall": recall,
    "precision": precision,
    "false_positive_rate": false_positive_rate,
}


def score(metric: str, answers: Answers, positive: str) -> Score:
    measure = METRICS[metric]
    return lambda case: measure(case.label, answers[case.id], positive)


def paired(first: Score, second: Score) -> Score:
    """The score whose mean, doubled and less one, is the first arm's lead over the second."""

    def lead(case: GoldCase) -> float | None:
        a, b = first(case), second(case)
        return None if a is None or b is None else (1 + a - b) / 2

    return lead
