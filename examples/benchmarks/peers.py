"""The programs that ours is measured beside."""

import numpy as np
from numba import njit
from pysat.examples.hitman import Hitman


def hpivalid(path):
    """Desbordante's HPIValid with a CSV file loaded."""
    import desbordante

    algorithm = desbordante.ucc.algorithms.HPIValid()
    algorithm.load_data(table=(str(path), ",", True))
    return algorithm


def run_hpivalid(algorithm):
    algorithm.execute()
    return algorithm


def hitman(clauses):
    """The number of minimal hitting sets, by PySAT's Hitman in its quickest mode."""
    with Hitman(bootstrap_with=clauses, htype="sat", solver="mgh") as solver:
        return sum(1 for _ in solver.enumerate())


@njit
def pair_by_pair(rows, labels):
    """The number of absorbed clauses, by a plain compiled loop with move-to-front absorption."""
    objects, width = rows.shape
    words = (width + 63) // 64
    kept = np.zeros((objects * objects // 2, words), np.uint64)
    clause = np.zeros(words, np.uint64)
    count = 0
    for x in range(objects):
        for y in range(x):
            if labels[x] == labels[y]:
                continue
            clause[:] = 0
            for a in range(width):
                clause[a >> 6] |= np.uint64(rows[x, a] != rows[y, a]) << np.uint64(a & 63)
            at, absorbed = 0, False
            while at < count and not absorbed:
                spare = lacking = np.uint64(0)
                for word in range(words):
                    spare |= kept[at, word] & ~clause[word]
                    lacking |= clause[word] & ~kept[at, word]
                if not spare:
                    absorbed = True
                    for word in range(words):
                        kept[at, word], kept[at // 2, word] = kept[at // 2, word], kept[at, word]
                elif not lacking:
                    count -= 1
                    kept[at] = kept[count]
                else:
                    at += 1
            if not absorbed:
                kept[count] = clause
                count += 1
    return count


def dense_algorithm_1(scaled):
    """The multi-scale paper's Algorithm 1 on Boolean arrays, with each meet built anew."""
    same = [[column.codes[:, None] == column.codes for column in scale] for scale in scaled.scales]
    classes = scaled.finest.decision_column.codes
    different = classes[:, None] != classes

    def score(levels):
        conflicts = different.copy()
        for matrices, level in zip(same, levels, strict=True):
            conflicts &= matrices[level - 1]
        return np.count_nonzero(conflicts)

    best, least = scaled.coarsest, score(scaled.coarsest)
    while least:
        current = best
        for at in np.flatnonzero(np.array(current) > 1):
            finer = (*current[:at], current[at] - 1, *current[at + 1 :])
            if (value := score(finer)) <= least:
                best, least = finer, value
            if not least:
                break
    return best
