"""Search for the smallest table on which a claim fails."""

import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from logicred.errors import InputError, LimitError, require_count
from logicred.runtime import deadline, markup
from logicred.runtime.deadline import attempt
from logicred.runtime.docstrings import with_shared_parameters
from logicred.runtime.layout import Part, View
from logicred.solving.results import Result
from logicred.theory.sketches import Sketch, Space, smaller

MAX_COLUMNS_OF_A_SHAPE = 1_000_000

_QUICK_SECONDS = 10.0
_QUICK_SMALL_TABLES = 2500


@dataclass(frozen=True)
class Coverage:
    """What a search tried: the numbers of `small_tables`, in order of size, and of `random_tables`.

    `shapes` has the numbers of objects and attributes for which every table was tried. `within` and
    `random_within` give the values and classes of the small and the random tables, in words.
    """

    small_tables: int = 0
    random_tables: int = 0
    shapes: tuple[tuple[int, int], ...] = ()
    within: str = ""
    random_within: str = ""

    def __str__(self) -> str:
        if self.random_within and not self.within:
            return f"{markup.counted(self.random_tables, 'random table')} {self.random_within}"
        corners = [
            f"{objects} × {attributes}"
            for objects, attributes in sorted(self.shapes)
            if not {(objects + 1, attributes), (objects, attributes + 1)} & set(self.shapes)
        ]
        text = markup.counted(self.small_tables, "small table")
        if corners:
            text += f", which is all up to {' and '.join(corners)} (objects × attributes)"
        text += f", {self.within}"
        if self.random_tables:
            text += f"; {markup.counted(self.random_tables, 'random one')} {self.random_within}"
        return text


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Search(Result):
    """The counterexample that a search found, if any, and what it `covered`.

    `table` is the smallest failing one found, or None, which is no proof.
    """

    table: Any = field(compare=False)
    covered: Coverage

    def summary(self) -> str:
        return ("No counterexample" if self.table is None else "A counterexample") + self.caveat

    @property
    def _flat_table(self) -> Any:
        return self.table.flat() if hasattr(self.table, "flat") else self.table

    def _compared(self) -> list[object]:
        columns = () if self.table is None else self._flat_table.all_columns
        return [*super()._compared(), [(each.name, list(each.cells())) for each in columns]]

    def _layout(self, view: View) -> Iterator[Part]:
        if self.table is not None and view.form == "text":
            yield from str(self.table).split("\n")
        elif self.table is not None:
            yield self._flat_table._preview()
        yield f"Covered: {self.covered}"


@with_shared_parameters
def find_counterexample(
    claim: Callable[[Any], bool],
    *,
    max_objects: int | None = None,
    max_attributes: int | None = None,
    values: int | None = None,
    classes: int | None = None,
    levels: int | None = None,
    symmetric: bool = False,
    random_tables: int = 500,
    seed: int = 0,
    timeout: float | None = None,
) -> Search:
    """Seek the smallest table on which a claim fails.

    Small tables are tried in order of size, and random ones in between. A random failure is shrunk.
    Without `max_objects`, `max_attributes` or `timeout`, the search ends after 2,500 small tables
    or ten seconds.

    Parameters
    ----------
    claim : callable
        Takes a table and returns True or False.
    max_objects : int, optional
        Try all tables up to this many objects, by default 4. Random ones have up to three times as
        many.
    max_attributes : int, optional
        Try all tables up to this many attributes, by default 3. Random ones have up to two more.
    values : int, optional
        No table has more values. By default small ones have 2, and random ones up to 4.
    classes : int, optional
        No table has more classes. By default small ones have 2, and random ones up to 4.
    levels : int, optional
        Make the tables multi-scale, with up to this many levels.
    symmetric : bool, default False
        Skip most tables that differ only in the order of rows and columns or the names of values.
        The claim must not depend on those.
    random_tables : int, default 500
        How many random tables to try.

    Examples
    --------
    >>> from logicred import reducts
    >>> find_counterexample(lambda table: len(reducts(table)) == 1).table.rows
    [(0, 0), (1, 1)]
    """
    sizes = {"max_objects": max_objects, "max_attributes": max_attributes, "levels": levels}
    for name, value in {**sizes, "values": values, "classes": classes}.items():
        require_count(name, value, least=1)
    require_count("random_tables", random_tables)
    quick = max_objects is None and max_attributes is None and timeout is None
    objects, attributes = max_objects or 4, max_attributes or 3
    small = Space(values or 2, classes or 2, levels)
    wider = Space(values or 4, classes or 4, levels)
    rng, tried, drawn = random.Random(seed), 0, 0
    shapes: list[tuple[int, int]] = []
    failing: tuple[Space, Sketch] | None = None

    def fails(space: Space, sketch: Sketch) -> bool:
        deadline.check(f"{tried + drawn:,} tables tried")
        return not _holds(claim, space.table(sketch))

    def draw() -> None:
        nonlocal drawn, failing
        sketch = wider.random(rng.randint(2, 3 * objects), rng.randint(1, attributes + 2), rng)
        drawn += 1
        candidates: Iterable[Sketch] = [sketch]
        while smallest := next(filter(partial(fails, wider), candidates), None):
            failing, candidates = (wider, smallest), smaller(smallest)

    def passes_all(shape: tuple[int, int]) -> bool:
        nonlocal tried, failing
        _require_enumerable(small, shape[0])
        for sketch in small.all_of(*shape, symmetric=symmetric):
            if quick and tried == _QUICK_SMALL_TABLES:
                return False
            tried += 1
            if fails(small, sketch):
                failing = small, sketch
                return False
            if not failing and drawn < random_tables:
                draw()
        return True

    with attempt(_QUICK_SECONDS if quick else timeout) as ending:
        for shape in sorted(product(range(1, objects + 1), range(1, attributes + 1)), key=_size):
            # After a random failure, only a table that is no larger is still of interest.
            smallest = (len(failing[1].decisions), len(failing[1].scales)) if failing else shape
            if _size(shape) > _size(smallest) or not passes_all(shape):
                break
            shapes.append(shape)
        while not failing and drawn < random_tables:
            draw()
    within = f"with {small.values} values and {small.classes} classes"
    if levels:
        within += f", {levels} levels"
    if symmetric:
        within += ", up to order and renaming"
    at_random = f"with up to {wider.values} values and {wider.classes} classes"
    result = Search(
        table=failing and failing[0].table(failing[1]),
        covered=Coverage(tried, drawn, tuple(shapes), within, at_random),
        kind=None,
        missing=None,
        stopped=ending.stopped,
    )
    return ending.deliver(result)


def _size(shape: tuple[int, int]) -> tuple[int, int]:
    objects, attributes = shape
    return objects * (attributes + 1), objects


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
