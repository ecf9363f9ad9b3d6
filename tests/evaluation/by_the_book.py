"""The formulas of docs/statistics.md, case by case, sharing no code with the product. Rows are the `cases` export's."""

from scipy.stats import beta


def mean_and_variance(cells):
    """Each cell is its size and its finished cases, each as (mass, d, s)."""
    cells = [(size, cases, sum(mass for mass, _, _ in cases)) for size, cases in cells]
    domain = sum(size / n * mass * d for size, cases, n in cells for mass, d, _ in cases)
    if not domain:
        return None, None
    mean = sum(size / n * mass * d * s for size, cases, n in cells for mass, d, s in cases) / domain
    variance = 0
    for size, cases, n in cells:
        centre = sum(mass * d * (s - mean) for mass, d, s in cases) / n
        spread = sum(mass * (d * (s - mean) - centre) ** 2 for mass, d, s in cases) / (n - 1) if n >= 2 else 1 / 4
        variance += size * max(size - n, 0) * spread / n / domain**2
    return mean, variance


def limit(cells, side):
    leverage = [size * (size - len(cases)) / len(cases) for size, cases in cells]
    padding = [0.5 * each / sum(leverage) if each else 0 for each in leverage]
    padded = [(size, [*cases, (mass, 1, side)]) for (size, cases), mass in zip(cells, padding, strict=True)]
    mean, variance = mean_and_variance(padded)
    if variance < 1e-18 or mean in (0, 1):
        return mean
    k = mean * (1 - mean) / variance - 1
    return beta.ppf(0.975 if side else 0.025, k * mean, k * (1 - mean)) if k > 0 else side


def figure(rows, score, *, with_ambiguous=False):
    """The estimate and its limits. `score` gives None for a row outside the metric's domain."""
    cells = {}
    for row in rows:
        if row["label"]:
            value = score(row) if with_ambiguous or row["label"] != "ambiguous" else None
            cells.setdefault(row["cell"], (int(row["cell_size"]), []))[1].append((1, value is not None, value or 0))
    cells = list(cells.values())
    mean, _ = mean_and_variance(cells)
    return None if mean is None else [mean, min(mean, limit(cells, 0)), max(mean, limit(cells, 1))]


def metrics(verdicts, positive):
    """How a row scores for the arm that gave these verdicts by id. A missing verdict is wrong either way."""

    def right(row):
        return verdicts.get(row["id"]) == row["label"]

    def flagged(row):
        return verdicts[row["id"]] == positive if row["id"] in verdicts else row["label"] != positive

    return {
        "accuracy": right,
        "recall": lambda row: right(row) if row["label"] == positive else None,
        "precision": lambda row: row["label"] == positive if flagged(row) else None,
        "false_positive_rate": lambda row: flagged(row) if row["label"] != positive else None,
    }


def difference(rows, first, second):
    half = figure(rows, lambda row: None if first(row) is None else (1 + first(row) - second(row)) / 2)
    return half and [2 * value - 1 for value in half]
