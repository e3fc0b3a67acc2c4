"""Theorem 3 of the dynamic paper is false.

It says: if a new object has the row and class of an old one, and their block leaves the positive
region, then the old function is the new function AND the block's old row of the matrix.
"""

import logicred as lr

BETA = 0.6


def theorem_3(table):
    """The last object is the new one."""
    *old, new = zip(table.rows, table.decisions, strict=True)
    if new not in old:
        return True
    before, after = lr.voted_table(table.take(range(len(old))), BETA), lr.voted_table(table, BETA)
    block = table.rows.index(new[0])
    if block not in lr.positive_region(before) or block in lr.positive_region(after):
        return True
    matrix = lr.positive_region_matrix(before)
    row = [entry for entry in matrix.row(matrix.rows.index(block)) if entry]
    claimed = lr.DiscernibilityFunction.from_clauses(
        [*lr.discernibility_function(after).clauses, *row]
    )
    return lr.discernibility_function(before) == claimed


print(lr.theory.find_counterexample(theorem_3, max_objects=6, max_attributes=2))
