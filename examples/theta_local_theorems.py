"""Two theorems of the θ-local paper hold on all small tables."""

import logicred as lr

THETAS = ("1/2", "2/3")


def the_core_is_the_union_of_the_local_cores(table):
    return all(
        set(lr.core(table, lr.VariablePrecision(theta)))
        == {name for k in table.classes for name in lr.core(table, lr.ThetaLocal(theta, [k]))}
        for theta in THETAS
    )


def the_matrix_is_the_union_of_the_local_ones(table):
    def entries(kind):
        rows = enumerate(lr.discernibility_matrix(table, kind).to_lists())
        return {(x, y, name) for x, row in rows for y, entry in enumerate(row) for name in entry}

    return all(
        entries(lr.VariablePrecision(theta))
        == set().union(*(entries(lr.ThetaLocal(theta, [k])) for k in table.classes))
        for theta in THETAS
    )


for claim in (the_core_is_the_union_of_the_local_cores, the_matrix_is_the_union_of_the_local_ones):
    search = lr.theory.find_counterexample(
        claim, max_objects=5, classes=3, symmetric=True, random_tables=100
    )
    print(f"{claim.__name__.replace('_', ' ')}: {search}")
