"""The best one-to-one assignment of clusters, which CEAF needs.

Clusters overlap so sparsely that nearly all of a document's table can be settled pair by pair. That keeps
a long document linear, and spares most runs SciPy's import, which takes longer than scoring a corpus.
Smaller solvers, such as `lap`, still import NumPy, which scoring otherwise does without.
"""

from collections import defaultdict
from collections.abc import Mapping

Weights = Mapping[tuple[int, int], float]

_FEW_CELLS = 20


def best_total(weights: Weights) -> float:
    """Return the largest sum of positive weights, using each row and each column at most once."""
    settled, rest = _peel(weights)
    if not rest:
        return settled
    if len(rest) > _FEW_CELLS:
        return settled + _solve(rest)
    (row, column), weight = rest.popitem()
    others = {cell: value for cell, value in rest.items() if cell[0] != row and cell[1] != column}
    return settled + max(best_total(rest), weight + best_total(others))


def _peel(weights: Weights) -> tuple[float, dict[tuple[int, int], float]]:
    """Settle each row or column that has one possible partner. Return their total, and the cells left.

    It gets that partner, whose other cells then count only for what they would gain over it.
    """
    # Rows are numbered from 0 upwards, and columns from -1 downwards.
    partners: dict[int, dict[int, float]] = defaultdict(dict)
    for (row, column), weight in weights.items():
        partners[row][~column] = partners[~column][row] = weight
    total = 0.0
    leaves = [node for node, own in partners.items() if len(own) == 1]
    for leaf in leaves:
        if not partners[leaf]:
            continue
        ((hub, taken),) = partners[leaf].items()
        total += taken
        for rival, weight in list(partners[hub].items()):
            if weight > taken:
                partners[hub][rival] = partners[rival][hub] = weight - taken
            else:
                del partners[hub][rival], partners[rival][hub]
                if len(partners[rival]) == 1:
                    leaves.append(rival)
        if len(partners[hub]) == 1:
            leaves.append(hub)
    return total, {(row, ~node): w for row, own in partners.items() if row >= 0 for node, w in own.items()}


def _solve(weights: Weights) -> float:
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    height, width = (max(places) + 1 for places in zip(*weights, strict=True))
    # The solver matches every row, so each gets a spare column. It reads 0 as no edge, so all gain 1.
    cells = {**weights, **{(row, width + row): 0.0 for row in range(height)}}
    # On whole numbers it cannot circle for ever among weights that differ only by rounding.
    whole = [float(round((weight + 1) * 2**36)) for weight in cells.values()]
    matrix = csr_matrix((whole, tuple(zip(*cells, strict=True))))
    rows, columns = min_weight_full_bipartite_matching(matrix, maximize=True)
    return sum(cells[cell] for cell in zip(rows.tolist(), columns.tolist(), strict=True))
