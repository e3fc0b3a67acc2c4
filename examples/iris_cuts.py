"""The fewest cuts that keep the species of Iris apart, beside three usual discretizations."""

from pathlib import Path

import logicred as lr

iris = lr.read_table(Path(__file__).parent / "tables" / "iris.csv")
fewest = lr.minimum_cuts(iris)
print(fewest)
print("dependency degree:", lr.dependency_degree(fewest.apply(iris)))
for method in ("width", "frequency", "fuzzy"):
    degree = lr.dependency_degree(lr.fit_cuts(iris, method, bins=3).apply(iris))
    print(f"{method}, 8 cuts: dependency degree {float(degree):.2f}")
