"""Referee the forward search by dependency on numeric tables, and draw the minimum by radius.

python examples/numeric_referee.py [FIGURE.png]
"""

import sys
from pathlib import Path

from matplotlib.figure import Figure

import logicred as lr

RADII = [0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3]

figure = Figure(layout="constrained")
axes = figure.subplots()
for name in ("iris", "wine"):
    table = lr.read_table(Path(__file__).parent / "tables" / f"{name}.csv")
    judged = {}
    for kind in (*map(lr.Neighbourhood, RADII), lr.FuzzyRough()):
        judged[kind] = each = lr.verify(table, lr.quick_reduct(table, kind).attributes, kind)
        print(f"{name}, {kind}: {each.verdict} of {len(each.attributes)}, gap {each.gap}")
    by_radius = [judged[lr.Neighbourhood(radius)] for radius in RADII]
    (line,) = axes.plot(
        RADII, [each.minimum_size for each in by_radius], "o-", label=f"{name}, minimum"
    )
    found = [len(each.attributes) for each in by_radius]
    axes.plot(RADII, found, "x--", color=line.get_color(), label=f"{name}, forward search")
axes.set(xlabel="Euclidean radius", ylabel="Attributes")
axes.legend()
if sys.argv[1:] and sys.argv[-1].endswith((".png", ".pdf", ".svg")):
    figure.savefig(sys.argv[-1])
