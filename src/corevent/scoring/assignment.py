"""The best one-to-one assignment of clusters, which CEAF needs."""

from collections.abc import Mapping

_DENSE_CELLS = 250_000


def best_total(weights: Mapping[tuple[int, int], float]) -> float:
    """Return the largest sum of positive weights, using each row and each column at most once."""
    for side in (0, 1):
        # Where no two rows (or columns) want the same partner, each can have its favourite.
        favourites: dict[int, tuple[float, int]] = {}
        for cell, weight in weights.items():
            if cell[side] not in favourites or weight > favourites[cell[side]][0]:
                favourites[cell[side]] = weight, cell[1 - side]
        if len({partner for _, partner in favourites.values()}) == len(favourites):
            return sum(weight for weight, _ in favourites.values())
    return _solve(weights)


def _solve(weights: Mapping[tuple[int, int], float]) -> float:
    import numpy as np
    from scipy.optimize import linear_sum_assignment

    rows, columns = zip(*weights, strict=True)
    height, width = max(rows) + 1, max(columns) + 1
    if height * width > _DENSE_CELLS:
        return _solve_sparse(weights, height, width)
    matrix = np.zeros((height, width))
    matrix[rows, columns] = list(weights.values())
    return float(matrix[linear_sum_assignment(matrix, maximize=True)].sum())


def _solve_sparse(weights: Mapping[tuple[int, int], float], height: int, width: int) -> float:
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    # The solver matches every row, so each gets a spare column. It reads 0 as no edge, so all gain 1.
    cells = {**weights, **{(row, width + row): 0.0 for row in range(height)}}
    matrix = csr_matrix(([weight + 1 for weight in cells.values()], tuple(zip(*cells, strict=True))))
    rows, columns = min_weight_full_bipartite_matching(matrix, maximize=True)
    return sum(cells[cell] for cell in zip(rows.tolist(), columns.tolist(), strict=True))
