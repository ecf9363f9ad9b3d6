import numpy as np

from sampling.estimates import Sums


def sums_of(population, cases):
    """Each finished case is its cell's index and its score, which is None outside the domain."""
    cells, scores = np.array(list(cases), dtype=float).reshape(-1, 2).T
    return Sums.of_scores(population, cells.astype(int), scores)
