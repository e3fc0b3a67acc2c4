"""Algorithm 1 of the multi-scale paper does not always return an optimal combination."""

import logicred as lr
from logicred import multiscale as ms


def algorithm_1_is_optimal(scaled):
    return not lr.is_consistent(scaled.finest) or ms.algorithm_1(scaled).optimal


# Ties make this claim depend on column order. Skipping reordered tables could only hide a failure,
# so for finding one it is safe, and much quicker.
search = lr.theory.find_counterexample(algorithm_1_is_optimal, values=3, levels=3, symmetric=True)
print(search)
print(ms.check_scale(search.table, ms.algorithm_1(search.table).levels))
