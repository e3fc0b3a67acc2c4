"""Search for the smallest table on which a claim fails."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from logicred.errors import InputError, LimitError, require_count
from logicred.runtime import deadline, markup
from logicred.runtime.deadline import attempt
from logicred.solving.results import Result
from logicred.theory.sketches import Sketch, Space, smaller

MAX_COLUMNS_OF_A_SHAPE = 1_000_000


@dataclass(frozen=True)
class Coverage:
    """How many tables were tried, and the `shapes`, as (objects, attributes), tried in full."""

    small_tables: int = 0
    random_tables: int = 0
    shapes: tuple[tuple[int, int], ...] = ()
    within: str = ""

    def __str__(self) -> str:
        corners = [
            f"{objects} × {attributes}"
            for objects, attributes in sorted(self.shapes)
            if not {(objects + 1, attributes), (objects, attributes + 1)} & set(self.shapes)
        ]
        whole = (
            f", which is all up to {' and '.join(corners)} (objects × attributes)"
            if corners
            else ""
        )
        larger = f"; {self.random_tables:,} larger random ones" if self.random_tables else ""
        return f"{markup.counted(self.small_tables, 'small table')}{whole}, {self.within}{larger}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Search(Result):
    """The smallest failing `table` found, or None, and what was `covered`. None is not a proof."""

    table: Any
    covered: Coverage

    def summary(self) -> str:
        return ("No counterexample" if self.table is None else "A counterexample") + self.caveat

    def lines(self) -> list[str]:
        shown = [] if self.table is None else str(self.table).split("\n")
        return [*shown, f"Covered: {self.covered}"]

    def _repr_html_(self) -> str:
        heading = markup.html_grid("", [self.summary()], [[f"Covered: {self.covered}"]])
        return heading + ("" if self.table is None else str(self.table._repr_html_()))


def find_counterexample(
    claim: Callable[[Any], bool],
    *,
    max_objects: int = 4,
    max_attributes: int = 3,
    values: int = 2,
    classes: int = 2,
    levels: int | None = None,
    symmetric: bool = False,
    random_tables: int = 500,
    seed: int = 0,
    timeout: float | None = None,
) -> Search:
    """Call ``claim(table)`` on all small tables in order of size, and then on random ones.

    Cells run from 0 to `values` − 1 and decisions from 0 to `classes` − 1. With `levels`, the
    tables are multi-scale, with up to that many. The random tables have up to three times the
    objects and two more attributes; one that fails is shrunk for as long as it still fails.

    Pass ``symmetric=True`` only if the claim cares nothing for the order of rows and columns or the
    names of values. Tables that differ only so are then mostly skipped.

    >>> from logicred import reducts
    >>> find_counterexample(lambda table: len(reducts(table)) == 1).table.rows
    [(0, 0), (1, 1)]
    """
    sizes = {"max_objects": max_objects, "max_attributes": max_attributes, "levels": levels}
    for name, value in {**sizes, "values": values, "classes": classes}.items():
        require_count(name, value, least=1)
    require_count("random_tables", random_tables)
    space = Space(values, classes, levels)
    within = f"with {values} values and {classes} classes"
    within += f", {levels} levels" * bool(levels) + ", up to order and renaming" * symmetric
    covered, tried, drawn = Coverage(within=within), 0, 0
    failing: Sketch | None = None

    def fails(sketch: Sketch) -> bool:
        deadline.check(f"{tried + drawn:,} tables tried")
        return not _holds(claim, space.table(sketch))

    shapes = product(range(1, max_objects + 1), range(1, max_attributes + 1))
    with attempt(timeout) as ending:
        for shape in sorted(shapes, key=lambda each: (each[0] * (each[1] + 1), each[0])):
            _require_enumerable(space, shape[0])
            for sketch in space.all_of(*shape, symmetric=symmetric):
                failing = sketch if fails(sketch) else None
                tried += 1
                if failing:
                    break
            if failing:
                break
            covered = replace(covered, shapes=(*covered.shapes, shape))
        rng = random.Random(seed)
        while failing is None and drawn < random_tables:
            objects = rng.randint(max_objects, 3 * max_objects)
            sketch = space.random(objects, rng.randint(1, max_attributes + 2), rng)
            failing = sketch if fails(sketch) else None
            drawn += 1
        while failing and drawn and (shrunk := next(filter(fails, smaller(failing)), None)):
            failing = shrunk
    result = Search(
        table=failing and space.table(failing),
        covered=replace(covered, small_tables=tried, random_tables=drawn),
        kind=None,
        missing=None,
        stopped=ending.stopped,
    )
    return ending.deliver(result)


def _holds(claim: Callable[[Any], bool], table: object) -> bool:
    try:
        verdict = claim(table)
    except Exception as error:
        error.add_note(f"The claim raised this on the table\n{table}")
        raise
    if not isinstance(verdict, bool | np.bool_):
        raise InputError(f"A claim must return True or False, but it returned {verdict!r}.")
    return bool(verdict)


def _require_enumerable(space: Space, objects: int) -> None:
    coarser = (space.values ** min(space.values, objects)) ** ((space.levels or 1) - 1)
    if max(space.values**objects * coarser, space.classes**objects) > MAX_COLUMNS_OF_A_SHAPE:
        raise LimitError(
            f"With {objects} objects, one attribute alone can be filled in more than "
            f"{MAX_COLUMNS_OF_A_SHAPE:,} ways, which is the limit. Lower `max_objects` or `values`."
        )
